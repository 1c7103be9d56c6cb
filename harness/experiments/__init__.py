"""What `formal-rl reproduce` runs. Each module has a `PLOT` of the `rows` of `run(seed)`."""

import io
from collections.abc import Collection, Iterable
from typing import Any, NamedTuple, TypeVar

from tqdm import tqdm

_T = TypeVar("_T")


def progress(items: Collection[_T], name: str) -> Iterable[_T]:
    """The items, with a progress bar if standard error is a terminal."""
    return tqdm(items, desc=name, disable=None, leave=False)


class Plot(NamedTuple):
    """Columns `ys` of a table against its column `x`, which has a logarithmic axis.

    The columns `dashed` repeat the colours of `ys`, in order, as suits their bounds.
    """

    title: str
    x: str
    ys: tuple[str, ...]
    label: str
    scale: str = "log"
    dashed: tuple[str, ...] = ()

    def render(self, rows: list[dict[str, Any]], kind: str) -> bytes:
        """The content of an image file of this kind, such as "png"."""
        from matplotlib.figure import Figure

        figure = Figure(figsize=(7, 4.5), layout="constrained")
        axes = figure.subplots()
        for columns, style in ((self.ys, "o-"), (self.dashed, "--")):
            for colour, y in enumerate(columns):
                points = [row[self.x] for row in rows], [row[y] for row in rows]
                axes.plot(*points, style, color=f"C{colour}", label=y.replace("_", " "))
        axes.set(
            title=self.title, xlabel=self.x, ylabel=self.label, xscale="log", yscale=self.scale
        )
        axes.grid(alpha=0.3)
        axes.legend(ncols=2 if self.dashed else 1)
        figure.savefig(image := io.BytesIO(), format=kind, dpi=150)
        return image.getvalue()
