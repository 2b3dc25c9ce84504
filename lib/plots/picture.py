"""A figure that has not been drawn yet, so that it can still be layered or put beside others."""

from base64 import b64encode
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from io import BytesIO
from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.legend_handler import HandlerTuple
from PIL import Image

from lib.plots.style import SETTINGS

Layer = Callable[[Any], object]
PIXELS_PER_INCH = 100  # on the page; the image has twice as many, for sharp screens
EXACT_COLORS = 64
SQUARE, WIDE, PAGE_WIDTH = (5.2, 5.0), (6.2, 3.7), 7.2


@dataclass(repr=False)
class Picture:
    """A figure, kept as the list of things to draw. In a sum, the left picture's size and settings win.

    Examples
    --------
    >>> from lib import datasets, plots
    >>> picture = plots.classes(*datasets.load("spherical")) + plots.query([1, 1])
    >>> picture.set(title="Which class?", xlim=(-2, 2), ylim=(-2, 2))
    <Picture: Which class?>
    """

    layers: list[Layer] = field(default_factory=list)
    backdrops: list[Layer] = field(default_factory=list)  # drawn last, to fill whatever the limits came to
    size: tuple[float, float] = WIDE
    equal: bool = False  # a picture of distances: one scale on both axes
    settings: dict[str, Any] = field(default_factory=dict)
    projection: str | None = None
    parts: list["Picture"] = field(default_factory=list)
    grid: dict[str, Any] = field(default_factory=dict)
    classes: frozenset[Any] = frozenset()  # of all its layers and panels, which must agree on their colors
    series: tuple[str, ...] = ()  # the names of its curves, histograms and so on; "" for one with no name

    def __add__(self, other: "Picture") -> "Picture":
        if self.parts or other.parts:
            raise ValueError("Panels cannot be layered. Add to each picture before passing them to panels.")
        layers, backdrops = self.layers + other.layers, self.backdrops + other.backdrops
        both = self.keyed_like([self, other])
        return replace(both, layers=layers, backdrops=backdrops, settings=other.settings | self.settings)

    def keyed_like(self, pictures: Collection["Picture"]) -> "Picture":
        """Return a copy that knows the classes and series of all the pictures, so that their colors agree."""
        classes = frozenset().union(*(picture.classes for picture in pictures))
        series = dict.fromkeys(name for picture in pictures for name in picture.series)
        return replace(self, classes=classes, series=tuple(series))

    def set(self, size: tuple[float, float] | None = None, **settings: Any) -> "Picture":
        """Return a copy with another size in inches, or a title, xlim or other Matplotlib axes setting.

        If the picture has panels, the title goes above them all, and the other settings apply to each.

        >>> Picture().set(title="Wide", size=(7, 2)).size
        (7, 2)
        """
        shared = {name: value for name, value in settings.items() if name != "title"}
        parts = [part.set(**shared) for part in self.parts]
        return replace(self, size=size or self.size, settings=self.settings | settings, parts=parts)

    def figure(self) -> Figure:
        """Draw the picture as a Matplotlib figure, to change or to `savefig`.

        >>> Picture().set(title="Empty").figure().axes[0].get_title()
        'Empty'
        """
        with mpl.rc_context(SETTINGS):
            figure = self._draw()
            figure.draw_without_rendering()  # ticks are made on demand, and must be made in our style
        return figure

    def _draw(self) -> Figure:
        figure, parts = Figure(self.size, layout="compressed"), self.parts or [self]
        columns, share = self.grid.get("columns", 1), self.grid.get("share", False)
        cells = figure.add_gridspec(-(-len(parts) // columns), columns, width_ratios=self.grid.get("widths"))
        axes = [figure.add_subplot(cells[i], projection=part.projection) for i, part in enumerate(parts)]
        for part, ax in zip(parts, axes):
            vars(ax).update(classes=self.classes, series=self.series)
            for layer in part.layers:
                layer(ax)
            ax.set(**part.settings)
        if share:
            _share_limits(axes)
        for i, (part, ax) in enumerate(zip(parts, axes)):
            _finish(part, ax)
            _drop_repeated_labels(ax, axes[i - 1] if i % columns else None, axes[i + columns :], share)
        if self.parts and "title" in self.settings:
            figure.suptitle(self.settings["title"])
        _legend(figure, axes)
        return figure

    def png(self) -> str:
        """The picture as a PNG file in base 64."""
        drawn, packed = BytesIO(), BytesIO()
        with mpl.rc_context(SETTINGS):
            self._draw().savefig(drawn, format="raw", dpi=2 * PIXELS_PER_INCH)
        width = int(self.size[0] * 2 * PIXELS_PER_INCH + 1e-8)
        image = Image.fromarray(np.frombuffer(drawn.getvalue(), np.uint8).reshape(-1, width, 4)[..., :3])
        _with_palette(image).save(packed, "png")
        return b64encode(packed.getvalue()).decode()

    def titles(self) -> list[str]:
        """The picture's own title, and those of its panels."""
        titles = [str(part.settings.get("title", "")) for part in (self, *self.parts)]
        return [title.replace("\n", " ") for title in titles if title]

    def __repr__(self) -> str:
        # Titles often hold results, and as text the notebook tests can compare them.
        return f"<Picture: {' | '.join(self.titles())}>" if self.titles() else "<Picture>"

    def _repr_mimebundle_(self, **_: object) -> tuple[dict[str, str], dict[str, Any]]:
        return {"image/png": self.png()}, {"image/png": {"width": round(self.size[0] * PIXELS_PER_INCH)}}


def panels(pictures: Mapping[Any, Picture], columns: int | None = None, share: bool = True) -> Picture:
    """Put pictures side by side under their titles. With `share`, all have the same limits.

    Examples
    --------
    >>> from lib import datasets, plots
    >>> plots.panels({name: plots.classes(*datasets.load(name)) for name in ["skewed", "mixture"]})
    <Picture: skewed | mixture>
    """
    if not isinstance(pictures, Mapping) or not pictures:
        raise ValueError("panels needs a dictionary of titles and pictures, and got no pictures by title.")
    if any(picture.parts for picture in pictures.values()):
        raise ValueError("A picture that has panels of its own cannot go in a panel. Use a slider.")
    parts = [picture.set(title=str(title)) for title, picture in pictures.items()]
    columns = columns or (2 if len(parts) == 4 else min(len(parts), 3))
    rows, width = -(-len(parts) // columns), PAGE_WIDTH / columns
    height = rows * (width - 0.12 if parts[0].equal else min(width + 0.1, 3.0)) + 0.55 + 0.6 * (rows - 1)
    height += 0.17 * rows * max(str(title).count("\n") for title in pictures)
    grid = {"columns": columns, "share": share}
    return Picture(size=(PAGE_WIDTH, round(height, 1)), parts=parts, grid=grid).keyed_like(parts)


def _with_palette(image: Image.Image) -> Image.Image:
    """Reduce an image to 256 colors, which makes its file a third of the size."""
    pixels = np.asarray(image).reshape(-1, 3)
    # The commonest colors get an entry each, or the pale bands of a shaded map would merge into gray.
    colors = pd.Index(pixels @ [256**2, 256, 1])
    rank = colors.value_counts().index[:EXACT_COLORS].get_indexer(colors)
    rest = image.quantize(256 - EXACT_COLORS, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
    entries = np.where(rank >= 0, rank, np.asarray(rest).ravel() + EXACT_COLORS)
    # Each entry takes the mean color of the pixels that it stands for.
    counts = np.bincount(entries).clip(min=1)
    means = [np.bincount(entries, channel) / counts for channel in pixels.T]
    small = Image.fromarray(entries.astype(np.uint8).reshape(image.height, image.width))
    small.putpalette(np.transpose(means).round().astype(np.uint8).tobytes())
    return small


def _share_limits(axes: list[Any]) -> None:
    for name in ("xlim", "ylim"):
        limits = [getattr(ax, f"get_{name}")() for ax in axes]
        ends = (np.min(limits), np.max(limits))
        for ax, (start, end) in zip(axes, limits):
            ax.set(**{name: ends if start < end else ends[::-1]})


def _finish(part: Picture, ax: Axes) -> None:
    # Columns in wildly different units, such as age and income, would flatten to a line on equal axes.
    comparable = 1 / 30 < np.ptp(ax.get_xlim()) / np.ptp(ax.get_ylim()) < 30 if part.equal else False
    if comparable and "aspect" not in part.settings:
        if not {"xlim", "ylim"} & set(part.settings):
            limits = np.array([ax.get_xlim(), ax.get_ylim()])
            xlim, ylim = limits.mean(axis=1)[:, None] + np.ptp(limits, axis=1).max() * np.array([-0.5, 0.5])
            ax.set(xlim=xlim, ylim=ylim)
        ax.set_aspect("equal")
        if "xticks" not in part.settings:
            ax.locator_params(steps=[1, 2, 5, 10])
        ax.spines[:].set_visible(True)
    for name, axis in (("x", ax.xaxis), ("y", ax.yaxis)):
        if axis.get_scale() == "log":
            low, high = axis.get_view_interval()
            if f"{name}ticks" not in part.settings:
                axis.set_major_locator(mpl.ticker.LogLocator(subs=(1,) if high > 150 * low else (1, 2, 5)))
            axis.set_major_formatter(lambda value, _: f"{value:,.10g}")
            axis.set_minor_formatter("")
    if part.backdrops:
        ax.set(xlim=ax.get_xlim(), ylim=ax.get_ylim())  # which stops the limits from moving
    for backdrop in part.backdrops:
        backdrop(ax)


def _drop_repeated_labels(ax: Axes, left: Axes | None, below: list[Any], share: bool) -> None:
    if left is not None and ax.get_ylabel() == left.get_ylabel():
        ax.yaxis.label.set_visible(False)
        ticks, ticks_on_left = (
            a.yaxis.get_major_formatter().format_ticks([*a.get_yticks()]) for a in (ax, left)
        )
        ax.tick_params(labelleft=not share or ticks != ticks_on_left)  # rows of a bar chart have names
    if below and ax.get_xlabel() == below[0].get_xlabel():
        ax.xaxis.label.set_visible(False)


def _legend(figure: Figure, axes: list[Any]) -> None:
    entries = {text: artist for ax in axes for text, artist in vars(ax).get("legend_entries", {}).items()}
    if entries:
        fitting = int(figure.get_figwidth() / (0.55 + 0.072 * max(map(len, entries))))
        in_a_row = sum(0.55 + 0.072 * len(text) for text in entries) < figure.get_figwidth()
        columns = len(entries) if in_a_row else max(fitting, 1)
        side_by_side = {tuple: HandlerTuple(ndivide=None, pad=0.5)}
        figure.legend(
            [*entries.values()],
            [*entries],
            loc="outside lower center",
            ncols=columns,
            handler_map=side_by_side,
        )
