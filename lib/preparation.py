"""Decide what to do with each column of a raw table, and build the step that does it."""

import re
from collections.abc import Hashable
from functools import partial

import numpy as np
import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.impute import MissingIndicator, SimpleImputer
from sklearn.pipeline import make_pipeline, make_union
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler

from lib.inputs import check_choice

MOST_CLASSES = 200
MOST_DUMMIES = 20  # for one text column; its rarer values share the last
ID_NAME = re.compile(r"(?i:(^|[\W_])(id|rownames|unnamed: \d+))$|[a-z]I[dD]$")
SERIAL_NAME = re.compile(r"(?i:(^|[\W_])(no|nr|number|index|key|code)\.?)$|ID$|#")


def class_sizes(y: pd.Series) -> pd.Series:
    """Count the rows of each class, largest first, and refuse a column that cannot be learned as classes.

    Examples
    --------
    >>> class_sizes(pd.Series(list("abb") * 6)).to_dict()
    {'b': 12, 'a': 6}
    """
    sizes = y.value_counts()
    if len(sizes) < 2:
        raise ValueError(f"Every row of {y.name!r} has the same label, so there is nothing to predict.")
    if len(sizes) > MOST_CLASSES or (len(sizes) > 10 and len(sizes) > len(y) / 3):
        raise ValueError(
            f"{y.name!r} has {len(sizes)} different values in {len(y)} rows, too many to be classes. "
            "If it is a measurement, cut it into a few ranges, or use KNNRegressor."
        )
    if len(y) < 12 or sizes.iloc[0] < 3:
        raise ValueError(f"{len(y)} rows in {len(sizes)} classes are too few to train, validate and test on.")
    return sizes


def review(X: pd.DataFrame) -> pd.DataFrame:
    """Say how each column will be used ("number", "category" or "left out"), and why.

    Examples
    --------
    >>> X = pd.DataFrame({"id": [1, 2, 3, 4], "age": [31, None, 58, 31], "job": ["a", "b", "a", "a"]})
    >>> review(X)["use"].to_dict()
    {'id': 'left out', 'age': 'number', 'job': 'category'}
    """
    return pd.DataFrame([_verdict(column) for _, column in X.items()], X.columns, ["use", "how or why"])


def preparer(plan: pd.DataFrame) -> ColumnTransformer:
    """Return the pipeline step that carries out a plan from `review`.

    Examples
    --------
    >>> X = pd.DataFrame({"age": [20, None, 40, 30], "job": ["a", "b", "a", "a"]})
    >>> preparer(review(X)).fit_transform(X)[1].tolist()  # the age, its gap, job a, job b
    [0.0, 1.0, 0.0, 1.0]
    """
    for use in plan["use"]:
        check_choice("use", use, ("number", "category", "left out"))
    numbers, categories = (partial(_places, plan["use"].to_dict(), use) for use in ("number", "category"))
    if (plan["use"] == "left out").all():
        raise ValueError("Every column was left out, so there is nothing to measure distances with.")
    standardize = make_pipeline(SimpleImputer(strategy="median", keep_empty_features=True), StandardScaler())
    with_gaps = make_union(standardize, MissingIndicator(error_on_new=False))
    encode = OneHotEncoder(handle_unknown="ignore", max_categories=MOST_DUMMIES, sparse_output=False)
    return ColumnTransformer(
        [
            ("numbers", make_pipeline(FunctionTransformer(_as_floats), with_gaps), numbers),
            ("categories", make_pipeline(FunctionTransformer(_as_words), encode), categories),
        ]
    )


def _places(uses: dict[Hashable, str], use: str, X: pd.DataFrame) -> list[int]:
    """Find the columns with this use. scikit-learn would take a name such as 2019 for a position."""
    for name in uses:
        if name not in X.columns:
            raise ValueError(f"The plan has a line for {name!r}, but the columns are {list(X.columns)}.")
        if uses[name] == use == "number" and not pd.api.types.is_numeric_dtype(X[name]):
            words = X[name][X[name].notna() & pd.to_numeric(X[name], errors="coerce").isna()]
            if len(words):
                raise ValueError(f"The plan calls {name!r} a number, but it holds {words.iloc[0]!r}.")
    return [place for place, name in enumerate(X.columns) if uses.get(name) == use]


def _verdict(column: pd.Series) -> tuple[str, str]:
    distinct, missing = column.nunique(), column.isna().sum()
    numeric = pd.api.types.is_numeric_dtype(column)
    if distinct == 0:
        return "left out", "it is empty"
    if distinct == 1 and (numeric or not missing):
        return "left out", "it has only one value"
    if _is_an_id(column):
        return "left out", "it looks like an ID"
    if numeric:
        return "number", "standardized" + (f"; {missing} missing, filled in and recorded" if missing else "")
    if column.dtype.kind == "M" or _seldom_repeats(column):
        return "left out", f"{distinct} different values, like names, dates or notes"
    how = f"{distinct} values" + (
        f", the rarest merged to make {MOST_DUMMIES}" if distinct > MOST_DUMMIES else ""
    )
    return "category", f"dummy variables for {how}" + (
        f"; {missing} missing, a category of their own" if missing else ""
    )


def _is_an_id(column: pd.Series) -> bool:
    """Named like an ID and seldom repeated, or whole numbers that never repeat and seem to count the rows."""
    present, name = column.dropna(), str(column.name)
    if ID_NAME.search(name) and present.nunique() > len(present) / 4:
        return True
    if not pd.api.types.is_numeric_dtype(column) or not present.is_unique or len(present) < 20:
        return False
    numbers = present.astype(float)
    counts_rows = SERIAL_NAME.search(name) or numbers.max() - numbers.min() < 1.5 * len(numbers)
    return bool((numbers % 1 == 0).all() and counts_rows)


def _as_floats(X: pd.DataFrame) -> pd.DataFrame:
    """Write every gap as NaN, whether it came as that, as None or as pd.NA."""
    return X.apply(pd.to_numeric).astype(float)


def _as_words(X: pd.DataFrame) -> pd.DataFrame:
    """Spell each category in one way, whichever type pandas gave it in this batch of rows."""

    def spell(value: object) -> str:
        word = str(value).removesuffix(".0") if pd.api.types.is_float(value) else str(value)
        return word.lower() if word.lower() in ("true", "false") else word

    def words(column: pd.Series) -> pd.Series:
        codes, values = pd.factorize(column)  # a gap has the code -1
        return pd.Series(np.array([*map(spell, values), ""], object)[codes], column.index)

    return X.apply(words)


def _seldom_repeats(column: pd.Series) -> bool:
    """Are there too many values for dummy variables, with too few rows of each to learn from?"""
    sizes = column.value_counts()
    return len(sizes) > MOST_DUMMIES and bool(sizes[sizes >= MOST_DUMMIES].sum() < sizes.sum() / 2)
