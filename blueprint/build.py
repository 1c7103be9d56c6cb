"""Build the site in `blueprint/web/` from `blueprint/src/` and the compiled library."""

import argparse
import shutil
import sys
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

import jinja2
from markupsafe import Markup

from blueprint import assets, graph, search
from blueprint.entries import BlueprintError, resolve
from blueprint.hunts import Hunted
from blueprint.library import Library
from blueprint.listing import Listings
from blueprint.text import Text
from harness.errors import InputError
from harness.hunt import notions
from harness.lean.audit import audit
from harness.lean.project import Lean, LeanError

HERE = Path(__file__).resolve().parent


def _folders(modules: list[str]) -> dict[str, list[str]]:
    """The modules of each folder."""
    folders = defaultdict(list)
    for module in modules:
        folders["/".join(module.split(".")[:-1]) or module].append(module)
    return dict(sorted(folders.items()))


def _pages(listings: Listings, text: Text, hunts: dict[str, Hunted], plots: bool) -> dict[str, str]:
    """The HTML of each page, by its name. `hunts` holds what was found for each result's id."""
    library = listings.library
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(HERE / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    templates.globals.update(chapters=text.chapters, listings=listings)

    def render(template: str, **values: object) -> str:
        return templates.get_template(f"{template}.html").render(values)

    parts = {
        entry: {
            "heading": render("heading", entry=entry),
            "formal": render("formal", entry=entry, hunt=hunts.get(entry.label)),
        }
        for entry in text.entries
    }
    progress = render("progress", entries=text.entries)
    proved = sum(entry.status == "proved" for entry in text.entries if entry.result)
    bodies = text.render(parts, progress=progress, result_count=proved, plots=plots)
    pages = {"index": render("page", page="index", title="Overview", body=Markup(bodies["index"]))}
    for chapter in text.chapters:
        name = chapter.label
        shared = {"page": name, "title": chapter.title, "chapter": chapter}
        pages[name] = render("chapter", body=Markup(bodies[name]), **shared)
        pages[f"{name}-graph"] = render("graph", drawing=graph.draw(chapter), **shared)
    pages["search"] = render("search", page="search", title="Search")
    folders = _folders(library.modules)
    pages["sources"] = render("sources", page="sources", title="Sources", folders=folders)
    for module in library.modules:
        pages[f"source-{module}"] = render("source", page="sources", title=module)
    return pages


def build(library: Library, source: Path, target: Path, measure: bool = True) -> None:
    """Replace `target` by the site, or raise `BlueprintError` and leave it as it is.

    Without `measure` the experiments and the hunts are left out.
    """
    with TemporaryDirectory(dir=target.parent) as folder:
        text = Text(shutil.copytree(source, Path(folder, "src").resolve()))
        listings = Listings(library, resolve(text.entries, library), text.entries)
        site = shutil.copytree(HERE / "static", Path(folder, "web"))
        assets.install_mathjax(site / "mathjax")
        assets.install_fonts(site / "fonts")
        plots, hunts = assets.measured(text.experiments, library.results) if measure else ({}, {})
        for name, plot in plots.items():
            shutil.copyfile(plot, site / f"plot-{name}.svg")
        index = search.index(text.chapters, listings)
        (site / "search-index.js").write_text(index, encoding="utf-8")
        for name, page in _pages(listings, text, hunts, plots=measure).items():
            (site / f"{name}.html").write_text(page, encoding="utf-8")
        if target.exists():
            target.rename(Path(folder, "old"))
        site.rename(target)


def audited(lean: Lean, name: str = "Formal") -> Library:
    """The library as it is now. Unfinished proofs pass; any other fault of the audit does not."""
    report = audit(lean, notions.primitives(), name)
    if faults := [problem for problem in report.problems if not problem.endswith("sorryAx")]:
        raise BlueprintError("\n".join(faults))
    return Library(lean, name, report.results)


def main() -> int:
    """Build the site. The exit status is 1 if it cannot be built."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="leave out experiments and hunts")
    args = parser.parse_args()
    try:
        build(audited(Lean.find()), HERE / "src", HERE / "web", measure=not args.quick)
    except (InputError, LeanError) as error:
        print(f"The site was not built:\n{error}", file=sys.stderr)
        return 1
    print("Built blueprint/web/. Open its index.html, or run `make serve`.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
