"""Decide what to do with each column of a raw table."""

import re

import pandas as pd

from lib.preparation.split import FEWEST_GROUPS
from lib.preparation.words import as_words

MOST_DUMMIES = 20  # for one text column; its rarer values share the last
AS_TEXT = '; numbers stored as text, so choose "number" if they are measurements'
AMOUNTS = ("timedelta64", "decimal")
ID_NAME = re.compile(r"(?i:(^|[\W_])(id|rownames|unnamed: [\d.]+)$|^id[\W_])|[a-z]I[dD]$")
SERIAL_NAME = re.compile(r"(?i:(^|[\W_])(no|nr|number|index|key|code)\.?)$|ID$|#")


def review(X: pd.DataFrame) -> pd.DataFrame:
    """Say how each column will be used ("number", "category" or "left out"), and why.

    Examples
    --------
    >>> X = pd.DataFrame({"id": [1, 2, 3, 4], "age": [31, None, 58, 31], "job": ["a", "b", "a", "a"]})
    >>> review(X)["use"].to_dict()
    {'id': 'left out', 'age': 'number', 'job': 'category'}
    """
    X, lines = pd.DataFrame(X).infer_objects(), []
    for _, column in X.items():
        use, reason = _verdict(column)
        lines.append((use, f"{reason}; do the rows come in groups?" if _may_name_groups(column) else reason))
    return pd.DataFrame(lines, X.columns, ["use", "how or why"])


def _verdict(column: pd.Series) -> tuple[str, str]:
    distinct, missing = column.nunique(), column.isna().sum()
    # Durations, and the Decimals of a database, are amounts too.
    numeric = pd.api.types.is_numeric_dtype(column) or pd.api.types.infer_dtype(column) in AMOUNTS
    if distinct == 0:
        return "left out", "it is empty"
    if distinct == 1 and not missing:
        return "left out", "it has only one value"
    is_an_id = (ID_NAME.search(str(column.name)) and not _has_fractions(column)) or _counts_the_rows(column)
    if is_an_id and distinct > min(MOST_DUMMIES, column.count() / 4):  # a store_id of 1 to 5 is a category
        return "left out", "it looks like an ID"
    if numeric and distinct > 1 and not is_an_id:  # a column of 1 or nothing is a tick box
        return "number", "standardized" + (f"; {missing} missing, filled in and recorded" if missing else "")
    return _verdict_on_words(column, distinct, missing)


def _verdict_on_words(column: pd.Series, distinct: int, missing: int) -> tuple[str, str]:
    sizes = as_words(column.dropna()).value_counts()
    in_digits = pd.to_numeric(pd.Series(sizes.index), errors="coerce").notna().mean() > 0.9
    if column.dtype.kind == "M" or _seldom_repeat(sizes):
        why = AS_TEXT if in_digits else ", like names, dates or notes"
        return "left out", f"{distinct} different values{why}"
    how = f"dummy variables for {len(sizes)} value" + ("s" if len(sizes) > 1 else "")
    if len(sizes) < distinct:
        how += ", ignoring letter case and spacing"
    if len(sizes) > MOST_DUMMIES:
        how += f", the rarest merged to make {MOST_DUMMIES}" + (AS_TEXT if in_digits else "")
    if missing:
        how += f"; {missing} missing, a category of their own"
    return "category", how


def _may_name_groups(column: pd.Series) -> bool:
    """Named like an ID or a serial number, with no fractions, and yet it repeats."""
    named = ID_NAME.search(str(column.name)) or SERIAL_NAME.search(str(column.name))
    return bool(named and not _has_fractions(column) and FEWEST_GROUPS <= column.nunique() < column.count())


def _has_fractions(column: pd.Series) -> bool:
    return bool(column.dtype.kind == "f" and (column.dropna() % 1).any())


def _counts_the_rows(column: pd.Series) -> bool:
    """Whole numbers that never repeat, and either run close together or are named like a serial number."""
    present = column.dropna()
    if not pd.api.types.is_numeric_dtype(column) or not present.is_unique or len(present) < 20:
        return False
    numbers = present.astype(float)
    serial = SERIAL_NAME.search(str(column.name)) or numbers.max() - numbers.min() < 1.5 * len(numbers)
    return bool((numbers % 1 == 0).all() and serial)


def _seldom_repeat(sizes: pd.Series) -> bool:
    """Are there too many values for dummy variables, with too few rows of each to learn from?"""
    return len(sizes) > MOST_DUMMIES and bool(sizes[sizes >= MOST_DUMMIES].sum() < sizes.sum() / 2)
