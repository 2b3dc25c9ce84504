"""Recognize the unit that follows the numbers of a column, and refuse a mixture of units."""

import re
from collections import Counter

import pandas as pd

SIGNS = "$€£¥₹%"
NOT_A_MEASUREMENT = r"(?:1[0-2]|0?\d)(?:\.\d\d)?\s*(?i:[ap]m)|\d+\s*(?:st|nd|rd|th)"  # 3pm, 3rd
DIGITS = r"[\d.,]+(?:['’\s]\d{3}[\d.,]*)*"
PLURAL = r"(?:(?<=[A-Za-z]{2})s)?"  # years is the same unit as year, but ms is not m
WITH_UNIT = re.compile(rf"(?!(?:{NOT_A_MEASUREMENT})$)[-+−]?{DIGITS}\s*([°µμA-Za-z][°A-Za-z/²³]*?){PLURAL}")


def usual_unit(values: pd.Series) -> str:
    """Return the "mm" of a column that mostly reads like "39.1 mm", and otherwise nothing."""
    found = Counter(match[1] for value in values[:50] if (match := WITH_UNIT.fullmatch(value)))
    return next((unit for unit, count in found.items() if 2 * count > len(values[:50])), "")


def refuse_mixed_units(values: pd.Series) -> None:
    """Many numbers in two or three units are measurements. Seats such as 12A and 12B are text."""
    distinct = values.drop_duplicates()
    if len(distinct) > 20 and all(map(WITH_UNIT.fullmatch, distinct)):
        units = distinct.str.extract(WITH_UNIT, expand=False).drop_duplicates()
        if 1 < len(units) <= 3 and not distinct.str.fullmatch(r"\d+[A-Za-z]").all():
            raise mixed_units(values, *units.index[:2])


def mixed_units(values: pd.Series, row: int, other: int) -> ValueError:
    return ValueError(
        f"Column {values.name!r} mixes units: row {row} has {values[row]!r} and row {other} has "
        f"{values[other]!r}. Write them all in one unit, or pass text={[values.name]}."
    )
