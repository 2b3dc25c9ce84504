"""Get a raw table ready for the models, as chapter 14 does."""

from lib.preparation.plan import review
from lib.preparation.rows import class_sizes, hold_out
from lib.preparation.step import preparer

__all__ = ["class_sizes", "hold_out", "preparer", "review"]
