"""The plots of the experiments. A colour and its marker mean the same in all of them."""

import io
from enum import Enum
from typing import Any, NamedTuple


class Role(Enum):
    """What a curve shows, with its colour and marker."""

    #: The one method that an experiment is about, and two bounds on it.
    SUBJECT = "tab:blue", "o"
    OUR_BOUND = "tab:green", "D"
    PAPER_BOUND = "tab:orange", "s"
    #: The simple method that it improves on.
    NAIVE = "tab:red", "X"
    #: A bound that holds for every method.
    LOWER_BOUND = "black", "^"
    TRIVIAL_BOUND = "tab:gray", "v"
    #: Methods that are compared with each other. A bound on one has its role too.
    PLANNING = "tab:cyan", "P"
    Q_LEARNING = "tab:purple", "p"
    HOEFFDING_BONUS = "tab:brown", "<"
    BERNSTEIN_BONUS = "tab:olive", ">"
    PRACTICAL_BONUS = "navy", "*"
    POSTERIOR_SAMPLING = "tab:pink", "h"


class Curve(NamedTuple):
    """A column of a table, and its words in the legend. A bound is dashed."""

    column: str
    label: str
    role: Role
    is_bound: bool = False
    #: Tells apart the curves of one plot that share a role.
    marker: str | None = None


OUR_BOUND = Curve("our_bound", "our bound", Role.OUR_BOUND, is_bound=True)
PAPER_BOUND = Curve("paper_bound", "the paper's bound", Role.PAPER_BOUND, is_bound=True)


class Plot(NamedTuple):
    """Curves against the column `x` of a table, which has a logarithmic axis."""

    title: str
    x: str
    x_label: str
    y_label: str
    curves: tuple[Curve, ...]
    y_scale: str = "log"

    def render(self, rows: list[dict[str, Any]], kind: str) -> bytes:
        """The content of an image file of this kind, such as "png"."""
        from matplotlib.figure import Figure

        figure = Figure(figsize=(6, 4.5), layout="constrained")
        axes = figure.subplots()
        for curve in self.curves:
            colour, marker = curve.role.value
            axes.plot(
                [row[self.x] for row in rows],
                [row[curve.column] for row in rows],
                label=curve.label,
                color=colour,
                linestyle="--" if curve.is_bound else "-",
                marker=curve.marker or marker,
                fillstyle="none" if curve.is_bound else "full",
            )
        axes.set(title=self.title, xlabel=self.x_label, ylabel=self.y_label)
        axes.set(xscale="log", yscale=self.y_scale)
        axes.grid(alpha=0.3)
        figure.legend(loc="outside lower center", ncols=2, frameon=False)
        figure.savefig(image := io.BytesIO(), format=kind, dpi=150)
        return image.getvalue()
