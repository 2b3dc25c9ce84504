"""Turn a table's cells into labels, numbers and text. The cells are strings, indexed by row number."""

import re
from collections import Counter
from collections.abc import Sequence
from unicodedata import normalize

import pandas as pd

MISSING = {"", "?", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null"}
#: These can be real answers in a column of text, but not in a column of numbers.
NO_NUMBER = MISSING | {"None", "none", "na", "Na", "n.a.", "N/a", "NAN", "Null", "-", "--", "–", "—", "."}
UNITS = "$€£¥₹%"
NOT_A_MEASUREMENT = r"(?:1[0-2]|0?\d)(?:\.\d\d)?\s*(?i:[ap]m)|\d+\s*(?:st|nd|rd|th)"  # 3pm, 3rd
PLURAL = r"(?:(?<=[A-Za-z]{2})s)?"  # years is the same unit as year, but ms is not m
WITH_UNIT = re.compile(rf"(?!(?:{NOT_A_MEASUREMENT})$)[-+−]?[\d.,]+\s*([°µμA-Za-z][°A-Za-z/²³]*?){PLURAL}")


def _number_pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:[{thousands}'’\s]\d{{3}})+)"
    digits = rf"(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?"
    amount = rf"(?:[{UNITS}]\s*)?{digits}(?:\s*[{UNITS}])?"
    accountants = rf"\({amount}\)|[{UNITS}]\s*(?:\({digits}\)|-)"  # who write -5 as (5), and $0 as $-
    return re.compile(rf"[-+−]?{amount}|[{UNITS}]\s*[-−]{digits}|{amount}-|{accountants}")


#: What a number looks like under each decimal mark.
NUMBER = {".": _number_pattern(".", ","), ",": _number_pattern(",", ".")}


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
        other = spellings.setdefault(" ".join(normalize("NFC", label).casefold().split()), this)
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
    units = {name: _usual_unit(values) for name, values in present.items()}
    fitting = {name: marks for name in present if (marks := _decimal_marks(present[name], units[name]))}
    proven = {marks for marks in fitting.values() if len(marks) == 1}
    columns = {}
    for name in cells.columns:
        if name in fitting and (len(present[name]) or cells[name].isin(MISSING).all()):
            values = present[name]
            if units[name]:
                values = values.str.replace(rf"\s*{units[name]}{PLURAL}$", "", regex=True)
            mark = _choose_mark(values, fitting[name], decimal, proven, point_is_usual)
            columns[name] = _numbers(values, mark)
        else:
            columns[name] = cells[name].astype("str").mask(cells[name].isin(MISSING))
    return pd.DataFrame(columns, index=cells.index)


def _usual_unit(values: pd.Series) -> str:
    """Return the "mm" of a column that mostly reads like "39.1 mm", and otherwise nothing."""
    found = Counter(match[1] for value in values[:50] if (match := WITH_UNIT.fullmatch(value)))
    return next((unit for unit, count in found.items() if 2 * count > len(values[:50])), "")


def _decimal_marks(values: pd.Series, unit: str) -> str:
    """Return the decimal marks under which all the values are numbers: none, if the column is text."""
    distinct = values.unique()
    if all(map(str.isdigit, distinct)) and max(map(len, distinct), default=0) > 15:
        return ""  # an ID whose last digits a float would lose
    numbers = {mark: re.compile(rf"(?:{number.pattern})\s*{unit}{PLURAL}") for mark, number in NUMBER.items()}
    if marks := "".join(mark for mark, number in numbers.items() if all(map(number.fullmatch, distinct))):
        return marks
    _refuse_mixed_units(values)
    words = min((values[~values.str.fullmatch(number)] for number in numbers.values()), key=len)
    rare = len(words) <= max(2, len(values) / 20) and 2 * len(words) < len(values)
    placeholders = words.nunique() <= 3 and len(distinct) - words.nunique() > 10
    if rare or placeholders:
        raise ValueError(
            f"Column {values.name!r} holds numbers, but row {words.index[0]} has {words.iloc[0]!r} (cells "
            f"unlike the rest: {len(words)}). Correct or empty the cell, or pass text={[values.name]}."
        )
    return ""


def _refuse_mixed_units(values: pd.Series) -> None:
    """Many numbers in two or three units are measurements. Seats such as 12A and 12B are text."""
    distinct = values.drop_duplicates()
    if len(distinct) > 20 and all(map(WITH_UNIT.fullmatch, distinct)):
        units = distinct.str.extract(WITH_UNIT, expand=False).drop_duplicates()
        if 1 < len(units) <= 3 and not distinct.str.fullmatch(r"\d+[A-Za-z]").all():
            raise _mixed_units(values, *units.index[:2])


def _mixed_units(values: pd.Series, row: int, other: int) -> ValueError:
    return ValueError(
        f"Column {values.name!r} mixes units: row {row} has {values[row]!r} and row {other} has "
        f"{values[other]!r}. Write them all in one unit, or pass text={[values.name]}."
    )


def _choose_mark(
    values: pd.Series, fitting: str, asked: str | None, proven: set[str], point_is_usual: bool
) -> str:
    """Choose a column's decimal mark from those that fit it. `proven` holds what other columns require."""
    if len(fitting) == 1:
        expected = asked or ("." if point_is_usual else min(proven - {fitting}, default=fitting))
        if fitting != expected:
            _refuse_thousandfold(values, expected)
        return fitting
    unclear = values[values.str.contains("[.,]")]
    if asked or unclear.empty:
        return asked or "."
    if point_is_usual and "." in unclear.iloc[0]:
        proven = proven | {"."}
    if len(proven) != 1:
        raise ValueError(
            f"Row {unclear.index[0]} has {unclear.iloc[0]!r} in column {values.name!r}, and the file does "
            'not show whether that mark parts decimals or thousands. Pass decimal="." or decimal=",".'
        )
    return min(proven)


def _refuse_thousandfold(values: pd.Series, expected: str) -> None:
    """Do not let a 4,1 turn the 3.250 above it into thousands, or a 4.1 do that to a 3,250."""
    usual = values.str.fullmatch(NUMBER[expected])
    changed = values[usual & values.str.contains("[.,]")]
    if len(changed):
        raise ValueError(
            f"Column {values.name!r} has {values[~usual].iloc[0]!r} in row {usual.idxmin()}, which makes the "
            f"{changed.iloc[0]!r} in row {changed.index[0]} unclear. Correct it, or set decimal=."
        )


def _numbers(values: pd.Series, mark: str) -> pd.Series:
    used = set("".join(values.tolist()))
    units = sorted(used & set(UNITS))
    if len(units) > 1 or units == ["%"]:  # a bare 5 among dollars is clear, but not among percentages
        has_unit = values.str.contains(units[0], regex=False)
        odd = values[~has_unit] if units == ["%"] else values[values.str.contains(units[1], regex=False)]
        if len(odd):
            raise _mixed_units(values, odd.index[0], values.index[has_unit][0])
    if "-" in used and values.str.endswith("-").any():  # some accounting programs write -5 as 5-
        values = values.str.replace(r"^(.*\d.*)-$", r"-\1", regex=True)
    changes = {sign: "" for sign in used if not sign.isdigit() and sign not in "+-eE"}
    changes |= {mark: ".", "−": "-", "(": "-"}
    if not used <= set("0123456789+-eE" + mark.strip(",")):  # plain numbers, the usual case, skip this
        values = values.str.translate(str.maketrans(changes)).replace("-", "0")
    numbers = values.astype(float) / (100 if units == ["%"] else 1)
    return numbers.astype("int64") if ((numbers % 1 == 0) & (numbers.abs() < 2**53)).all() else numbers
