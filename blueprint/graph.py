"""A chapter's dependency graph, drawn at build time so that a page needs no script for it."""

import textwrap

from pygraphviz import AGraph

from blueprint.entries import Entry


def draw(entries: list[Entry]) -> str:
    """An SVG of the entries, and of the theorems of other chapters that they use directly.

    An edge that a longer path implies is left out. The style sheet gives the colours.
    """
    edges = [
        (used, entry)
        for entry in entries
        for used in entry.uses
        if used in entries or used.kind != "definition"
    ]
    graph = AGraph(directed=True, rankdir="LR", bgcolor="transparent", nodesep=0.16, ranksep=0.7)
    graph.node_attr.update(shape="box", fontname="Helvetica", fontsize=10, margin="0.12,0.06")
    graph.edge_attr.update(arrowsize=0.6)
    for entry in dict.fromkeys([*entries, *(used for used, _ in edges)]):
        graph.add_node(
            entry.label,
            label="\\n".join(textwrap.wrap(f"{entry.number} {entry.title}", 20)),
            style="solid" if entry.kind == "definition" else "rounded",
            href=entry.url,
            tooltip=f"{entry.label}: {entry.mark}",
            **{"class": entry.status + ("" if entry in entries else " outside")},
        )
    graph.add_edges_from((used.label, entry.label) for used, entry in edges)
    graph.tred()
    svg: str = graph.draw(format="svg", prog="dot").decode()
    return svg[svg.index("<svg") :]
