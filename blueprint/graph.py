"""A chapter's dependency graph, drawn at build time. `static/graph.js` adds choosing and zoom."""

import textwrap
from typing import NamedTuple

from pygraphviz import AGraph

from blueprint.entries import Chapter, Entry

#: The characters to a line of a box. Long lines suit a graph that would otherwise be tall.
_LINE_WIDTHS = (20, 48)
#: The width of a usual window over its height.
_ASPECT = 1.4


class Drawing(NamedTuple):
    """An `<svg>` element, and the entries that the chapter uses directly but that have no box."""

    svg: str
    left_out: list[Entry]


def _look(entry: Entry, width: int) -> dict[str, object]:
    """The words and the shape of a box. They say all that its colour does."""
    lines = [f"{entry.heading}{' ✓' * (entry.status == 'proved')}"]
    lines += textwrap.wrap(entry.title, width)
    if entry.is_main and entry.paper:
        lines.append(f"[paper: {entry.paper}]")
    if entry.status in ("planned", "unproved"):
        lines.append(f"({entry.mark})")
    return {
        "label": "\\n".join(lines),
        "shape": {"counterexample": "octagon", "example": "note"}.get(entry.kind, "box"),
        "style": "solid" if entry.kind in ("definition", "counterexample") else "rounded",
        "fontname": "Helvetica-Bold" if entry.is_main else "Helvetica",
        "fontsize": 13 if entry.is_main else 11,
    }


def _laid_out(chapter: Chapter, boxes: list[Entry], width: int) -> AGraph:
    graph = AGraph(directed=True, rankdir="LR", bgcolor="transparent", nodesep=0.16, ranksep=0.4)
    graph.graph_attr.update(pack=24, packmode="array_c")  # Unjoined parts stand side by side.
    graph.node_attr.update(margin="0.1,0.05")
    graph.edge_attr.update(arrowsize=0.6)
    for entry in boxes:
        classes = [entry.status, entry.kind, "main" * entry.is_main]
        classes.append("outside" * (entry.chapter != chapter.label))
        graph.add_node(
            entry.label,
            href=entry.url,
            tooltip=f"{entry.heading}: {entry.title}",
            **_look(entry, width),
            **{"class": " ".join(filter(None, classes))},
        )
    graph.add_edges_from(
        (base.label, entry.label) for entry in boxes for base in boxes if base in entry.rests_on
    )
    graph.tred()
    graph.layout("dot")
    return graph


def _extent(graph: AGraph) -> float:
    """The height of the least window that holds a graph at its natural size."""
    _, _, width, height = map(float, graph.graph_attr["bb"].split(","))
    return max(width / _ASPECT, height)


def draw(chapter: Chapter) -> Drawing:
    """The chapter's entries, and the theorems of other chapters that they use directly or cite.

    If one box rests on another, a path joins them, even if it does so through entries with no box.
    An edge that a longer path implies is left out. The style sheet gives the colours.
    """
    used = dict.fromkeys(other for entry in chapter.entries for other in entry.uses)
    beneath = dict.fromkeys(other for entry in chapter.entries for other in entry.rests_on)
    boxes = chapter.entries + [
        entry
        for entry in beneath
        if entry.chapter != chapter.label
        and entry.kind != "definition"
        and (entry in used or entry.label in chapter.cites)
    ]
    graph = min((_laid_out(chapter, boxes, width) for width in _LINE_WIDTHS), key=_extent)
    document: str = graph.draw(format="svg").decode()
    return Drawing(document[document.index("<svg") :], [e for e in used if e not in boxes])
