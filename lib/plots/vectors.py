"""Arrows and ellipses, for pictures of vectors and of covariance."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from lib.plots.picture import Picture
from lib.plots.plane import plane
from lib.plots.style import INK, TAG


def arrows(ends: Mapping[str, Any], heads: bool = True) -> Picture:
    """Draw a named arrow for each pair (tail, head), or without `heads` a plain segment.

    Examples
    --------
    >>> arrows({"a": ([0, 0], [3, 1]), "b": ([0, 0], [1, 2])})
    <Picture>
    """
    pairs = {name: np.array(pair, float) for name, pair in ends.items()}

    def draw(ax: Axes) -> None:
        style = {
            "arrowstyle": "-|>" if heads else "-",
            "color": INK,
            "linewidth": 1.8,
            "shrinkA": 0,
            "shrinkB": 0,
            "mutation_scale": 13,
        }
        ax.margins(0.12)
        for name, (tail, head) in pairs.items():
            ax.plot(*np.transpose([tail, head]), alpha=0)  # an annotation does not move the limits
            ax.annotate("", head, tail, arrowprops=style, zorder=9)
            left = (head - tail)[::-1] * [-1, 1] / np.linalg.norm(head - tail)
            ax.annotate(
                name, 0.4 * tail + 0.6 * head, left * [7 + 4.5 * len(name), 11], textcoords="offset points",
                ha="center", va="center", fontsize=11, bbox=TAG, zorder=9,
            )  # fmt: skip

    return plane([[0, 0]], [draw])


def ellipses(mean: Any, covariance: Any) -> Picture:
    """Draw a Gaussian's contours at one and two standard deviations.

    Examples
    --------
    >>> ellipses([0, 0], [[2, 1], [1, 2]])
    <Picture>
    """
    angle = np.linspace(0, 2 * np.pi, 200)
    outline = np.column_stack([np.cos(angle), np.sin(angle)]) @ np.linalg.cholesky(covariance).T

    def draw(ax: Axes) -> None:
        for deviations in (1, 2):
            ax.plot(*(np.asarray(mean) + deviations * outline).T, color=INK, linewidth=1, zorder=5)

    return plane([[0, 0]], [draw])
