"""Parse the LaTeX sources with plasTeX and leanblueprint, check them, and render them as HTML.

Those two carry on past a missing file, a broken reference or an unknown command, and believe a
typed mark. Here each of these is an error.
"""

import contextlib
import logging
import re
from collections.abc import Iterator
from logging.handlers import BufferingHandler
from pathlib import Path
from typing import Any

import plasTeX
from plasTeX.Config import defaultConfig
from plasTeX.Renderers.HTML5 import Renderer
from plasTeX.Renderers.HTML5.Config import addConfig
from plasTeX.TeX import TeX

from blueprint.entries import Chapter, Entry, Passage, require_none

TEMPLATES = Path(__file__).with_name("plastex")
#: leanblueprint's commands for what this site computes.
COMPUTED = ("leanok", "mathlibok", "uses", "proves")
#: An inline formula and the punctuation after it, which a browser would move to the next line.
PUNCTUATED = re.compile(r"\\\((?:(?!\\\)).)*\\\)[-.,;:)]+", re.DOTALL)


def _commands() -> dict[str, type]:
    """The site's own commands and environments, which `docs/blueprint.md` explains."""
    signatures = [
        ("booktitle", plasTeX.Command, "self", True),
        ("progress", plasTeX.Command, "", True),
        ("resultcount", plasTeX.Command, "", False),
        ("main", plasTeX.Command, "", False),
        ("inpaper", plasTeX.Command, "place", False),
        ("experiment", plasTeX.Environment, "name:str", True),
        ("standing", plasTeX.Environment, "[ scope:str ]", True),
    ]
    return {
        name: type(name, (base,), {"args": args, "blockType": is_block})
        for name, base, args, is_block in signatures
    }


@contextlib.contextmanager
def _strictly(folder: Path) -> Iterator[None]:
    """Run plasTeX in `folder`, quietly, and raise the errors that it would only log."""
    errors = BufferingHandler(capacity=10**6)
    handlers = {logger: logger.handlers for logger in plasTeX.Logging._loggers.values()}
    for logger in handlers:
        logger.handlers = [errors]
    try:
        with contextlib.chdir(folder):
            yield
    finally:
        for logger, before in handlers.items():
            logger.handlers = before
    require_none([r.getMessage() for r in errors.buffer if r.levelno >= logging.ERROR])


def _faults(node: Any, labels: dict[str, Any]) -> Iterator[str]:
    """What is wrong under a node. Formulas are left to MathJax."""
    if node.nodeName in COMPUTED:
        yield f"\\{node.nodeName} is computed from the proofs; do not type it"
    elif isinstance(node, plasTeX.UnrecognizedMacro):
        yield f"unknown command \\{node.nodeName}"
    elif node.nodeName in ("ref", "eqref") and node.attributes["label"] not in labels:
        yield f"broken reference to {node.attributes['label']}"
    elif node.nodeName == "standing" and node.attributes["scope"] not in (None, "chapter"):
        yield f"standing takes [chapter] or nothing, not [{node.attributes['scope']}]"
    if not getattr(node, "mathMode", False):
        arguments = (getattr(node, "attributes", None) or {}).values()
        for child in [*node.childNodes, *(a for a in arguments if hasattr(a, "childNodes"))]:
            yield from _faults(child, labels)


def _outermost(node: Any, *names: str) -> list[Any]:
    """The outermost nodes of these names under a node, in their order."""
    if node.nodeName in names:
        return [node]
    return [found for child in node.childNodes for found in _outermost(child, *names)]


def _words(node: Any) -> str:
    """The text under a node, less its entries and proofs. Each formula is an ellipsis."""
    if node.nodeType == node.TEXT_NODE:
        return str(node)
    if node.nodeName in ("math", "displaymath"):
        return "…"
    if node.nodeName == "ref":
        return str(node.idref["label"].ref.textContent)
    inner = (child for child in node.childNodes if child.nodeName not in ("thmenv", "proof"))
    return "".join(map(_words, inner)) + " " * (node.nodeName in ("par", "active::~"))


def _standing(chapter: Any) -> dict[int, list[Passage]]:
    """By the `id` of each entry's node, the passages that hold there. Each gets its anchor."""
    holding: dict[int, list[Passage]] = {}
    passages: list[tuple[Passage, Any]] = []
    for node in _outermost(chapter, "standing", "thmenv"):
        section = node.currentSection
        if node.nodeName == "standing":
            node.userdata["anchor"] = anchor = f"standing-{len(passages) + 1}"
            scope = chapter if node.attributes["scope"] else section
            passages.append((Passage(anchor, str(section.title.textContent)), scope))
        else:
            holding[id(node)] = [p for p, scope in passages if scope is chapter or scope is section]
    return holding


def _require_chapters(folder: Path) -> None:
    """Every file that is input exists, and every file but `web.tex` is input."""
    texts = {file.stem: file.read_text(encoding="utf-8") for file in folder.glob("*.tex")}
    uncommented = re.sub(r"(?<!\\)%.*", "", "\n".join(texts.values()))
    named = {"web", *re.findall(r"\\input\{([^}]*?)(?:\.tex)?\}", uncommented)}
    require_none(
        [f"the chapter {name}.tex is missing" for name in sorted(named - texts.keys())]
        + [f"nothing inputs {name}.tex" for name in sorted(texts.keys() - named)]
    )


def _parse(folder: Path) -> Any:
    """The plasTeX document of `web.tex`, set to render one HTML fragment for each chapter."""
    config = defaultConfig()
    addConfig(config)
    config["general"]["plugins"] = ["plastexdepgraph", "leanblueprint"]
    config["general"]["extra-templates"] = [str(TEMPLATES)]
    config["general"]["theme"] = "fragment"
    config["files"]["split-level"] = 0
    config["files"]["filename"] = "index [$id]"
    config["images"]["imager"] = config["images"]["vector-imager"] = "none"
    with _strictly(folder):
        document = plasTeX.TeXDocument(config=config)
        document.context.importMacros(_commands())
        document.userdata.update({"jobname": "web", "working-dir": str(folder)})
        with (folder / "web.tex").open(encoding="utf-8") as file:
            TeX(document, file=file).parse()
    return document


class Text:
    """The parsed `web.tex` of a folder. plasTeX writes scratch files there and in its parent."""

    def __init__(self, folder: Path) -> None:
        _require_chapters(folder)
        self.folder = folder
        self.document = document = _parse(folder)
        require_none(list(_faults(document, document.context.labels)))
        self._problems: list[str] = []
        self._nodes: dict[Entry, Any] = {}
        self.chapters = [self._chapter(node) for node in document.getElementsByTagName("chapter")]
        self.entries = list(self._nodes)
        if len(self.entries) != len(_outermost(document, "thmenv")):
            self._problems.append("an entry stands outside every chapter")
        require_none(self._problems)
        figures = document.getElementsByTagName("experiment")
        self.experiments: list[str] = [figure.attributes["name"] for figure in figures]

    def _label(self, node: Any) -> str:
        if node.id not in self.document.context.labels or not node.title:
            self._problems.append(f"{node.ref.textContent} needs a title and a label")
        return str(node.id)

    def _chapter(self, chapter: Any) -> Chapter:
        label, entries, standing = self._label(chapter), [], _standing(chapter)
        for node in _outermost(chapter, "thmenv"):
            parts = [node, node.userdata["proved_by"]] if "proved_by" in node.userdata else [node]
            places = [found.attributes["place"] for found in _outermost(node, "inpaper")]
            entry = Entry(
                label=self._label(node),
                kind=node.thmName,
                number=str(node.ref.textContent),
                title=str(node.title.textContent) if node.title else "",
                chapter=label,
                names=list(map(str, node.userdata.get("leandecls", []))),
                planned=node.userdata.get("notready", False),
                has_proof="proved_by" in node.userdata,
                is_main=bool(_outermost(node, "main")),
                paper=", ".join(str(place.textContent) for place in places),
                words=" ".join(" ".join(map(_words, parts)).split()),
                standing=standing[id(node)],
            )
            self._nodes[entry] = node
            entries.append(entry)
        return Chapter(
            label=label,
            number=str(chapter.ref.textContent),
            title=str(chapter.title.textContent),
            entries=entries,
            cites={str(ref.attributes["label"]) for ref in chapter.getElementsByTagName("ref")},
            words=" ".join(_words(chapter).split()),
        )

    def render(self, parts: dict[Entry, dict[str, str]], **shared: Any) -> dict[str, str]:
        """The body of each page, by name.

        The templates in `plastex/` read the arguments. `parts` holds the HTML of each entry's
        `heading`, and of its `formal` statement, which follows the proof if there is one.
        """
        for entry, node in self._nodes.items():
            node.userdata.update(parts[entry], status=entry.status, is_main=entry.is_main)
            if entry.has_proof:
                node.userdata["proved_by"].userdata["formal"] = node.userdata.pop("formal")
        self.document.userdata.update(shared)
        self.document.userdata["dep_graph"]["graphs"] = {}  # `graph.py` draws them, with titles.
        (target := self.folder / "rendered").mkdir()
        with _strictly(target):
            Renderer().render(self.document)
        names = ["index", *(chapter.label for chapter in self.chapters)]
        bodies = {name: (target / f"{name}.html").read_text(encoding="utf-8") for name in names}
        unbroken = r'<span class="unbroken">\g<0></span>'
        return {name: PUNCTUATED.sub(unbroken, body) for name, body in bodies.items()}
