"""Tell whether the point or the comma is a column's decimal mark."""

import re

import pandas as pd

from lib.datasets.units import SIGNS


def _number_pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:[{thousands}'’\s]\d{{3}})+)"
    digits = rf"(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?"
    amount = rf"(?:[{SIGNS}]\s*)?{digits}(?:\s*[{SIGNS}])?"
    accountants = rf"\({amount}\)|[{SIGNS}]\s*(?:\({digits}\)|-)"  # who write -5 as (5), and $0 as $-
    return re.compile(rf"[-+−]?{amount}|[{SIGNS}]\s*[-−]{digits}|{amount}-|{accountants}")


#: What a number looks like under each decimal mark.
NUMBER = {".": _number_pattern(".", ","), ",": _number_pattern(",", ".")}


def choose_mark(
    values: pd.Series, fitting: str, asked: str | None, proven: set[str], point_is_usual: bool
) -> str:
    """Choose a column's decimal mark from those that fit it.

    `proven` holds the marks that any column, this one included, requires.
    """
    if len(fitting) == 1:
        # Unless told, expect the mark that another column requires, if that differs from this one's.
        expected = asked or ("." if point_is_usual else min(proven - {fitting}, default=fitting))
        if fitting != expected:
            _refuse_thousandfold(values, expected)
        # Where a point is expected, a comma is a decimal mark only if commas alone are proven.
        if fitting == "," and (asked == "." or (not asked and point_is_usual and proven != {","})):
            raise _list_or_number(values)
        return fitting
    unclear = values[values.str.contains("[.,]")]
    if asked or unclear.empty:
        return asked or "."
    if point_is_usual and re.search("[.$£]", unclear.iloc[0]):  # 1.234, or $1,234
        proven = proven | {"."}
    if len(proven) != 1:
        raise ValueError(
            f"Row {unclear.index[0]} has {unclear.iloc[0]!r} in column {values.name!r}, and the file does "
            'not show whether that mark parts decimals or thousands. Pass decimal="." or decimal=",".'
        )
    return min(proven)


def could_be_lists(values: pd.Series) -> bool:
    """Does every comma stand between two rising digits, like the 1,3 of someone who ticked two boxes?"""
    cells = [cell for cell in values if "," in cell]
    return bool(cells) and all(re.fullmatch(r"[1-9],\d", cell) and cell[0] < cell[2] for cell in cells)


def _refuse_thousandfold(values: pd.Series, expected: str) -> None:
    """Do not let a 4,1 turn the 3.250 above it into thousands, or a 4.1 do that to a 3,250."""
    usual = values.str.fullmatch(NUMBER[expected])
    changed = values[usual & values.str.contains("[.,]")]
    if len(changed):
        raise ValueError(
            f"Column {values.name!r} has {values[~usual].iloc[0]!r} in row {usual.idxmin()}, which makes the "
            f"{changed.iloc[0]!r} in row {changed.index[0]} unclear. Correct it, or set decimal=."
        )


def _list_or_number(values: pd.Series) -> ValueError:
    row = values.index[~values.str.fullmatch(NUMBER["."])][0]
    return ValueError(
        f"Row {row} has {values[row]!r} in column {values.name!r}, which may be a list or a number. "
        f'If it is a list, pass text={[values.name]}, and if it is a number, decimal=",".'
    )
