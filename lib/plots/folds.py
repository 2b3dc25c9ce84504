"""Diagrams of which rows are hidden, for validation or for a test."""

from collections.abc import Collection, Hashable, Mapping

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from lib.plots.picture import PAGE_WIDTH, Picture
from lib.plots.style import FAINT, GRAY, GREEN, INK, PURPLE, add_to_legend

Cells = list[tuple[str, str]]  # the text and the role of each
ROLES = {"train": (FAINT, INK), "validate": (PURPLE, "white"), "test": (GREEN, "white")}


def folds(count: int = 5) -> Picture:
    """Draw the rounds of cross-validation with this many folds.

    Examples
    --------
    >>> folds(5)
    <Picture: 5-fold cross-validation>
    """

    def draw(ax: Axes) -> None:
        for turn in range(count):
            _strip(ax, turn, f"round {turn + 1}", _round(count, turn, "validate"))
        ax.set(xlim=(-0.16, 1), ylim=(count, -0.2))

    return Picture(
        [draw], size=(6.2, 0.6 + 0.36 * count), settings={"title": f"{count}-fold cross-validation"}
    )


def nested_folds(outer: int = 5, inner: int = 4) -> Picture:
    """Draw the outer rounds of nested validation, with the inner rounds of the last spelled out.

    Examples
    --------
    >>> nested_folds(5, 4)
    <Picture: Nested validation>
    """
    width, top = 1 - 1 / outer, outer + 1

    def draw(ax: Axes) -> None:
        for turn in range(outer):
            _strip(ax, turn, f"outer {turn + 1}", _round(outer, turn, "test"))
        for turn in range(inner):
            _strip(ax, top + turn, f"inner {turn + 1}", _round(inner, turn, "validate"), width)
        for x in (0, width):
            ax.plot([x, x], [outer - 0.2, top], color=GRAY, linewidth=1, linestyle=":")
        ax.text(
            width / 2,
            top - 0.6,
            "each outer round chooses k on its training part alone",
            ha="center",
            va="center",
        )
        ax.set(xlim=(-0.16, 1), ylim=(top + inner, -0.2))

    return Picture([draw], size=(6.2, 0.6 + 0.33 * (top + inner)), settings={"title": "Nested validation"})


def held_out(rows: pd.Series, tests: Mapping[str, Collection[Hashable]]) -> Picture:
    """Draw a short Series once for each way of splitting it. `tests` gives the index of each test set.

    Examples
    --------
    >>> held_out(pd.Series(list("ABAB")), {"the latest": [3], "all of A": [0, 2]})
    <Picture>
    """
    strips = {
        name: [(str(text), "test" if row in test else "train") for row, text in rows.items()]
        for name, test in tests.items()
    }

    def draw(ax: Axes) -> None:
        for top, (name, cells) in enumerate(strips.items()):
            _strip(ax, top, name, cells)
        for role in ("train", "test"):
            add_to_legend(ax, Rectangle((0, 0), 1, 1, fc=ROLES[role][0]), role)
        ax.set(xlim=(-0.2, 1), ylim=(len(strips), -0.2))

    return Picture([draw], size=(PAGE_WIDTH, 0.9 + 0.36 * len(strips)))


def _round(count: int, hidden: int, role: str) -> Cells:
    return [(role, role) if fold == hidden else ("train", "train") for fold in range(count)]


def _strip(ax: Axes, top: int, name: str, cells: Cells, width: float = 1) -> None:
    ax.set_axis_off()
    ax.text(-0.02, top + 0.4, name, ha="right", va="center")
    each = width / len(cells)
    for place, (text, role) in enumerate(cells):
        fill, ink = ROLES[role]
        ax.add_patch(Rectangle((each * place, top), each, 0.8, fc=fill, ec="white", lw=2))
        ax.text(each * (place + 0.5), top + 0.42, text, color=ink, ha="center", va="center")
