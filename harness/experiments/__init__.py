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
    """Columns `ys` of a table against its column `x`, which has a logarithmic axis."""

    title: str
    x: str
    ys: tuple[str, ...]
    label: str
    scale: str = "log"

    def render(self, rows: list[dict[str, Any]], kind: str) -> bytes:
        """The content of an image file of this kind, such as "png"."""
        from matplotlib.figure import Figure

        figure = Figure(figsize=(7, 4.5), layout="constrained")
        axes = figure.subplots()
        for y in self.ys:
            points = [row[self.x] for row in rows], [row[y] for row in rows]
            axes.plot(*points, "o-", label=y.replace("_", " "))
        axes.set(
            title=self.title, xlabel=self.x, ylabel=self.label, xscale="log", yscale=self.scale
        )
        axes.grid(alpha=0.3)
        axes.legend()
        figure.savefig(image := io.BytesIO(), format=kind, dpi=150)
        return image.getvalue()
