"""Spell each category in one way, however it was typed and whichever type pandas gave it."""

import re

import numpy as np
import pandas as pd

from lib.datasets.columns import tidy

GENOTYPE = re.compile(r"(?:([a-z])\1)+", re.IGNORECASE)  # in AA, Aa and aa, the case is the meaning


def as_words(column: pd.Series) -> pd.Series:
    """Return the values as lower-case text, with an empty word for a gap.

    >>> as_words(pd.Series(["Yes", "yes ", None, 2.0, True, "Aa"])).tolist()
    ['yes', 'yes', '', '2', 'true', 'Aa']
    """
    codes, values = pd.factorize(column)  # a gap has the code -1
    return pd.Series(np.array([*map(_spell, values), ""], object)[codes], column.index, name=column.name)


def _spell(value: object) -> str:
    if pd.api.types.is_float(value):
        return str(value).removesuffix(".0")
    word = tidy(str(value))
    return word if GENOTYPE.fullmatch(word) else word.casefold()
