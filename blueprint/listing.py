"""Lean code as HTML, in which each of the library's names links to its declaration."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from html import escape
from itertools import groupby
from typing import NamedTuple

from markupsafe import Markup
from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, Keyword, Literal, Operator, String, _TokenType

from blueprint.entries import Entry
from blueprint.library import Declaration, Library, Place

_LEXER = get_lexer_by_name("lean4")
#: The style sheet's class for each kind of token that has a colour.
_COLOURS = {Comment: "c", String.Doc: "c", Keyword: "k", Literal: "n", Operator: "o"}
_IMPORT = re.compile(r"^(?:public |meta )*import (?:all )?(\S+)", re.MULTILINE)
_TITLE = re.compile(r"/-!\s+# (.*?)(?:\s*-/)?$", re.MULTILINE)
#: In a printed term, a name or a symbol without the punctuation around it.
_WORD = re.compile(r"[^\s(),:.][^\s(),:]*")


class Link(NamedTuple):
    """The characters of some code from `start` up to `end`, and where they lead."""

    start: int
    end: int
    url: str


def _colour(kind: _TokenType) -> str:
    """The class of a kind of token, or else that of the nearest more general kind."""
    return _COLOURS.get(kind) or (_colour(kind.parent) if kind.parent else "")


def _runs(code: str, links: list[Link]) -> Iterator[tuple[str, str, str]]:
    """The code in runs of one colour and one link: `(text, colour, url)`."""
    tokens = [(start, _colour(kind)) for start, kind, _ in _LEXER.get_tokens_unprocessed(code)]
    colours = [next(group) for _, group in groupby(tokens, key=lambda token: token[1])]
    colour_starts = [start for start, _ in colours]
    urls = {link.end: "" for link in links} | {link.start: link.url for link in links}
    cuts, url = sorted({*colour_starts, *urls, len(code)}), ""
    for start, end in zip(cuts, cuts[1:], strict=False):
        url = urls.get(start, url)
        yield code[start:end], colours[bisect_right(colour_starts, start) - 1][1], url


def _lines(code: str, links: list[Link]) -> list[str]:
    """The HTML of each line of some code."""
    parts = []
    for text, colour, url in _runs(code, links):
        if url:
            before, after = f'<a href="{url}">', "</a>"
        else:
            before, after = (f'<span class="{colour}">', "</span>") if colour else ("", "")
        lines = escape(text, quote=False).split("\n")
        parts.append("\n".join(line and before + line + after for line in lines))
    return "".join(parts).split("\n")


def _block(code: list[str], html: list[str]) -> Markup:
    """Lines of HTML, each with the indent of its code, from which it hangs when it wraps."""
    return Markup(
        "".join(
            f'<span class="line" style="--indent:{len(text) - len(text.lstrip())}">{line}\n</span>'
            for text, line in zip(code, html, strict=True)
        )
    )


def _column(line: str, units: int) -> int:
    """How many characters of a line take that many units of UTF-16."""
    return len(line.encode("utf-16-le")[: 2 * units].decode("utf-16-le"))


class Listings:
    """The sources of a library, and the statements of its declarations, as HTML."""

    def __init__(self, library: Library, places: dict[str, Place], entries: list[Entry]) -> None:
        self.library, self.places = library, places
        self._code = {module: library.source(module) for module in library.modules}
        self._html = {module: self._render(module) for module in library.modules}
        self._entries: dict[str, dict[int, Entry]] = defaultdict(dict)
        for entry in entries:
            for place in filter(None, (self.place(d["name"]) for d in entry.declarations)):
                self._entries[place["module"]][place["line"]] = entry

    def place(self, name: str) -> Place | None:
        """Where a name is declared. One that Lean generates, as `T.rec`, has the place of `T`."""
        return self.places.get(name) or self.places.get(name.rpartition(".")[0])

    def url(self, name: str) -> str:
        """The address of a declaration; empty if it is not the library's."""
        place = self.place(name)
        return f"source-{place['module']}.html#L-{place['line']}" if place else ""

    def title(self, module: str) -> str:
        """The heading of a module's docstring; empty if there is none."""
        found = _TITLE.search(self._code[module])
        return found[1] if found else ""

    def _render(self, module: str) -> list[str]:
        code = self._code[module]
        lines, starts = code.split("\n"), [0, *(found.end() for found in re.finditer("\n", code))]
        links = [
            Link(*found.span(1), f"source-{found[1]}.html")
            for found in _IMPORT.finditer(code)
            if found[1] in self._code
        ]
        for line, start, end, name in self.library.usages(module):
            if url := self.url(name):
                span = (starts[line] + _column(lines[line], units) for units in (start, end))
                links.append(Link(next(span), next(span), url))
        return _lines(code, links)

    def source(self, module: str) -> list[tuple[Markup, Entry | None]]:
        """Each line of a module, with the entry that describes what is declared there."""
        lines = self._html[module][: len(self._code[module].rstrip("\n").split("\n"))]
        return [(Markup(line), self._entries[module].get(n)) for n, line in enumerate(lines, 1)]

    def statement(self, declaration: Declaration) -> Markup:
        """A theorem as Lean prints it, with every variable; a definition as it is written."""
        if not declaration["theorem"] and (place := self.places.get(declaration["name"])):
            module, span = place["module"], slice(place["first"] - 1, place["last"])
            return _block(self._code[module].split("\n")[span], self._html[module][span])
        code, links = "", []
        for text, name in declaration["statement"]:
            if url := self.url(name or ""):
                for word in _WORD.finditer(text):
                    links.append(Link(len(code) + word.start(), len(code) + word.end(), url))
            code += text
        return _block(code.split("\n"), _lines(code, links))
