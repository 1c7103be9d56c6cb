"""A chapter's dependency graph, drawn at build time so that a page needs no script for it."""

import textwrap
from typing import NamedTuple
from xml.etree import ElementTree

from pygraphviz import AGraph

from blueprint.entries import Chapter


class Drawing(NamedTuple):
    """An `<svg>` element, and its natural width in points."""

    svg: str
    width: int


def draw(chapter: Chapter) -> Drawing:
    """The chapter's entries, and the theorems of other chapters that it both uses and cites.

    Others, such as the laws of `exp`, lie under nearly every proof and would hide its shape. An
    edge that a longer path implies is left out. The style sheet gives the colours.
    """
    entries = chapter.entries
    edges = [
        (used, entry)
        for entry in entries
        for used in entry.uses
        if used in entries or (used.kind != "definition" and used.label in chapter.cites)
    ]
    graph = AGraph(directed=True, rankdir="LR", bgcolor="transparent", nodesep=0.22, ranksep=0.55)
    graph.node_attr.update(shape="box", fontname="Helvetica", fontsize=11, margin="0.14,0.06")
    graph.edge_attr.update(arrowsize=0.6)
    for entry in dict.fromkeys([*entries, *(used for used, _ in edges)]):
        graph.add_node(
            entry.label,
            label="\\n".join(textwrap.wrap(f"{entry.number} {entry.title}", 16)),
            style="solid" if entry.kind == "definition" else "rounded",
            href=entry.url,
            tooltip=f"{entry.label}: {entry.mark}",
            **{"class": entry.status + ("" if entry in entries else " outside")},
        )
    graph.add_edges_from((used.label, entry.label) for used, entry in edges)
    graph.tred()
    document: str = graph.draw(format="svg", prog="dot").decode()
    svg = document[document.index("<svg") :]
    return Drawing(svg, int(ElementTree.fromstring(svg).attrib["width"].removesuffix("pt")))
