"""Build the site in `blueprint/web/` from `blueprint/src/` and the compiled library."""

import argparse
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import jinja2
from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name
from tqdm import tqdm

from blueprint import assets, graph
from blueprint.entries import BlueprintError, resolve
from blueprint.library import Declaration, Library
from blueprint.text import Text
from harness.errors import InputError
from harness.lean.audit import audit
from harness.lean.project import Lean, LeanError

HERE = Path(__file__).resolve().parent


def _highlight(code: str, numbered: bool = False) -> Markup:
    """Lean code as escaped HTML. Line `n` of numbered code has the anchor `L-n`."""
    formatter = HtmlFormatter(cssclass="lean", linespans="L" if numbered else "")
    return Markup(highlight(code, get_lexer_by_name("lean4", stripnl=False), formatter))


def _templates(library: Library, text: Text) -> jinja2.Environment:
    def shown(declaration: Declaration) -> Markup:
        """A theorem as Lean prints it, with every variable; a definition as it is written."""
        if declaration["theorem"] or not (span := declaration["lines"]):
            return _highlight(declaration["statement"])
        lines = library.source(declaration["module"]).split("\n")
        return _highlight("\n".join(lines[span[0] - 1 : span[1]]))

    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(HERE / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    templates.globals.update(chapters=text.chapters, shown=shown)
    return templates


def _pages(
    library: Library, text: Text, hunts: dict[str, assets.Hunted], plots: bool
) -> dict[str, str]:
    """The HTML of each page, by its name. `hunts` holds what was found for each result's id."""
    templates = _templates(library, text)

    def render(template: str, **values: object) -> str:
        return templates.get_template(f"{template}.html").render(values)

    parts = {
        entry: {
            "heading": render("heading", entry=entry),
            "formal": render("formal", entry=entry, hunt=hunts.get(entry.label)),
        }
        for entry in text.entries
    }
    bodies = text.render(parts, progress=render("progress"), plots=plots)
    pages = {"index": render("page", page="index", title="Overview", body=Markup(bodies["index"]))}
    for chapter in text.chapters:
        name = chapter.label
        shared = {"page": name, "title": chapter.title, "chapter": chapter}
        pages[name] = render("chapter", body=Markup(bodies[name]), **shared)
        pages[f"{name}-graph"] = render("graph", drawing=graph.draw(chapter), **shared)
    pages["sources"] = render("sources", page="sources", title="Sources", modules=library.modules)
    for module in library.modules:
        code = _highlight(library.source(module), numbered=True)
        pages[f"source-{module}"] = render("source", page="sources", title=module, code=code)
    return pages


def build(library: Library, source: Path, target: Path, measure: bool = True) -> None:
    """Replace `target` by the site, or raise `BlueprintError` and leave it as it is.

    Without `measure` the experiments and the hunts are left out.
    """
    with TemporaryDirectory(dir=target.parent) as folder:
        text = Text(shutil.copytree(source, Path(folder, "src").resolve()))
        resolve(text.entries, library)
        site = shutil.copytree(HERE / "static", Path(folder, "web"))
        assets.install_mathjax(site / "mathjax")
        assets.install_fonts(site / "fonts")
        hunts = {}
        if measure:
            for name in tqdm(text.experiments, desc="experiments", disable=None):
                shutil.copyfile(assets.plot(name), site / f"plot-{name}.svg")
            results = tqdm(library.results, desc="hunts", disable=None)
            hunts = {result["id"]: assets.hunted(result) for result in results}
        for name, page in _pages(library, text, hunts, plots=measure).items():
            (site / f"{name}.html").write_text(page, encoding="utf-8")
        if target.exists():
            target.rename(Path(folder, "old"))
        site.rename(target)


def audited(lean: Lean, name: str = "Formal") -> Library:
    """The library as it is now. Unfinished proofs pass; any other fault of the audit does not."""
    report = audit(lean, name)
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
