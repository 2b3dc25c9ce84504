"""Turn a table's cells into labels, numbers and text. The cells are strings, indexed by row number."""

import re
from collections.abc import Sequence
from unicodedata import normalize

import pandas as pd

from lib.datasets.decimals import NUMBER, choose_mark, could_be_lists
from lib.datasets.units import PLURAL, SIGNS, mixed_units, refuse_mixed_units, usual_unit

MISSING = {"", "?", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null"}
#: These can be real answers in a column of text, but not in a column of numbers.
NO_NUMBER = MISSING | {"None", "none", "na", "Na", "n.a.", "N/a", "NAN", "Null", "-", "--", "–", "—", "."}


def tidy(text: str) -> str:
    """Remove the differences that nobody can see: spare spaces, and the two ways to encode an accent."""
    return " ".join(normalize("NFC", text).split())


def checked_labels(cells: pd.Series) -> pd.Series:
    """Return the labels as typed, refusing an empty one and two spellings of the same one.

    >>> checked_labels(pd.Series(["1.1", "1.10", "NA"])).tolist()
    ['1.1', '1.10', 'NA']
    """
    empty = cells.index[cells == ""]
    if len(empty):
        raise ValueError(
            f"Row {empty[0]} has no label in column {cells.name!r} (rows without one: {len(empty)}). "
            "Fill it in, or delete the row."
        )
    spellings: dict[str, str] = {}
    for row, label in cells.drop_duplicates().items():
        this = f"{label!r} in row {row}"
        other = spellings.setdefault(tidy(label).casefold(), this)
        if other != this:
            raise ValueError(
                f"The labels {other} and {this} differ only in letter case, spacing or encoding. "
                "Spell them alike, or if they are two classes, rename one."
            )
    return cells.astype("str")


def as_features(
    cells: pd.DataFrame, text: Sequence[str] = (), decimal: str | None = None, point_is_usual: bool = False
) -> pd.DataFrame:
    """Return each column as numbers or as text. The 2,5 here shows what the 1.234 means:

    >>> as_features(pd.DataFrame({"mass": ["2,5"], "count": ["1.234"], "sex": ["f"]})).to_dict("list")
    {'mass': [2.5], 'count': [1234], 'sex': ['f']}
    """
    present = {name: cells[name][~cells[name].isin(NO_NUMBER)] for name in cells.columns if name not in text}
    units = {name: usual_unit(values) for name, values in present.items()}
    fitting = {name: marks for name in present if (marks := _decimal_marks(present[name], units[name]))}
    # Where the point is usual, a 1,3 may be a list, and proves nothing.
    proven = {
        marks
        for name, marks in fitting.items()
        if marks == "." or (marks == "," and not (point_is_usual and could_be_lists(present[name])))
    }
    columns = {}
    for name in cells.columns:
        if name in fitting and (len(present[name]) or cells[name].isin(MISSING).all()):
            values = present[name]
            if units[name]:
                values = values.str.replace(rf"\s*{units[name]}{PLURAL}$", "", regex=True)
            mark = choose_mark(values, fitting[name], decimal, proven, point_is_usual)
            columns[name] = _numbers(values, mark)
        else:
            columns[name] = cells[name].astype("str").mask(cells[name].isin(MISSING))
    return pd.DataFrame(columns, index=cells.index)


def _decimal_marks(values: pd.Series, unit: str) -> str:
    """Return the decimal marks under which all the values are numbers: none, if the column is text."""
    distinct = values.unique()
    if all(map(str.isdigit, distinct)) and max(map(len, distinct), default=0) > 15:
        return ""  # an ID whose last digits a float would lose
    numbers = {mark: re.compile(rf"(?:{number.pattern})\s*{unit}{PLURAL}") for mark, number in NUMBER.items()}
    if marks := "".join(mark for mark, number in numbers.items() if all(map(number.fullmatch, distinct))):
        return marks
    refuse_mixed_units(values)
    words = min((values[~values.str.fullmatch(number)] for number in numbers.values()), key=len)
    rare = len(words) <= max(2, len(values) / 20) and 2 * len(words) < len(values)
    placeholders = words.nunique() <= 3 and len(distinct) - words.nunique() > 10
    if rare or placeholders:
        raise ValueError(
            f"Column {values.name!r} holds numbers, but row {words.index[0]} has {words.iloc[0]!r} (cells "
            f"unlike the rest: {len(words)}). Correct or empty the cell, or pass text={[values.name]}."
        )
    return ""


def _numbers(values: pd.Series, mark: str) -> pd.Series:
    used = set("".join(values.tolist()))
    signs = sorted(used & set(SIGNS))
    if len(signs) > 1 or signs == ["%"]:  # a bare 5 among dollars is clear, but not among percentages
        has_unit = values.str.contains(signs[0], regex=False)
        bare = ~has_unit & ~values.str.fullmatch("0[.,]?0*")  # zero is the same on any scale
        odd = values[bare] if signs == ["%"] else values[values.str.contains(signs[1], regex=False)]
        if len(odd):
            raise mixed_units(values, odd.index[0], values.index[has_unit][0])
    if "-" in used and values.str.endswith("-").any():  # some accounting programs write -5 as 5-
        values = values.str.replace(r"^(.*\d.*)-$", r"-\1", regex=True)
    changes = {sign: "" for sign in used if not sign.isdigit() and sign not in "+-eE"}
    changes |= {mark: ".", "−": "-", "(": "-"}
    if not used <= set("0123456789+-eE" + mark.strip(",")):  # plain numbers, the usual case, skip this
        values = values.str.translate(str.maketrans(changes)).replace("-", "0")
    numbers = values.astype(float) / (100 if signs == ["%"] else 1)
    return numbers.astype("int64") if ((numbers % 1 == 0) & (numbers.abs() < 2**53)).all() else numbers
