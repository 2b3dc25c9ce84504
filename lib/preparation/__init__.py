"""Get a raw table ready for the models, as chapters 12 and 14 do."""

from lib.preparation.labels import class_sizes
from lib.preparation.plan import review
from lib.preparation.split import Split
from lib.preparation.step import preparer

__all__ = ["Split", "class_sizes", "preparer", "review"]
