"""Find the header and the body among the rows of a file."""

import re
from collections import Counter

import pandas as pd

from lib.datasets.columns import NO_NUMBER

#: The rows that are not empty, each under the number that a spreadsheet gives it.
Rows = dict[int, list[str]]

NUMERIC = re.compile(r"\W{0,2}\d")  # how a number or a date begins
FOOTER_ROWS = 10
SUMMARY = re.compile(r"((.+ |sub)?total|sum|mean|average|avg|median)s?\s*(\(.*\))?[.:]?", re.IGNORECASE)
#: One of these alone may be a dog called Max, or South Dakota.
MAYBE_SUMMARY = re.compile(r"(min|max|minimum|maximum|count|n|sd|std?\.? ?(dev)?)[.:]?", re.IGNORECASE)


def header_row(rows: Rows, label: str) -> int | None:
    """Find the first row that names the label and is fuller than all above it. Of a run, take the last."""
    header, fullest = None, 1
    for number, row in rows.items():
        if _filled(row) > fullest and _holds(row, label):
            below = [other for i, other in rows.items() if i > number]
            place = [cell.casefold() for cell in row].index(label.casefold())
            if number > min(rows) and _is_an_example(row, below, place, header is not None):
                break
            header = number
        elif header:
            break
        fullest = max(fullest, _filled(row))
    return header


def _is_an_example(row: list[str], below: list[list[str]], place: int, under_a_header: bool) -> bool:
    """Under unnamed columns an example is fuller than the header, and its class may be named like the label.

    A word above numbers is surely a heading. Otherwise it takes two of three signs: a header has been found
    already, the supposed label comes again below, and the row holds a number.
    """
    for cell, *under in zip(row, *below[:5]):
        under = [other for other in under if other not in NO_NUMBER]
        if under and all(map(NUMERIC.match, under)) and cell not in NO_NUMBER and not NUMERIC.match(cell):
            return False
    recurs = any(other[place : place + 1] == [row[place]] for other in below)
    return [under_a_header, recurs, any(map(NUMERIC.match, row))].count(True) >= 2


def column_named(name: str, names: list[str]) -> str:
    matches = [name] if name in names else [other for other in names if other.casefold() == name.casefold()]
    if len(matches) != 1:
        raise ValueError(f"No single column is named {name!r}. The columns are {names}.")
    return matches[0]


def table_of(rows: Rows, label: str) -> pd.DataFrame:
    """Return the cells below the header as strings, indexed by row number."""
    if max(map(_filled, rows.values()), default=0) < 2:
        raise ValueError("The file needs two columns or more, parted by commas, semicolons, tabs or |.")
    start = header_row(rows, label)
    if start is None:
        raise _no_header(rows, label)
    header, body = rows[start], {number: row for number, row in rows.items() if number > start}
    if not body:
        raise ValueError(f"There are no rows below the header in row {start}.")
    if repeated := [name for name, count in Counter(header).items() if name and count > 1]:
        raise ValueError(f"Row {start} has more than one column named {repeated[0]!r}. Rename one.")
    width = max(place for place, name in enumerate(header, start=1) if name)
    for number, row in body.items():
        if len(row) < width or any(row[width:]):
            if _holds(row, label) and _filled(row) > width + 1:
                raise ValueError(
                    f"Rows {start} and {number} both name {label!r}, and either could be the header. "
                    "Delete whatever is not part of the table."
                )
            raise ValueError(
                f"Row {number} ends at column {len(row)}, but the header in row {start} at column {width}. "
                "Name every column, put quotes around cells that hold the separator, and delete any notes."
            )
        if row == header:
            raise ValueError(f"Row {number} repeats the header. Delete it.")
    names = [name or f"column {place}" for place, name in enumerate(header[:width], start=1)]
    cells = pd.DataFrame([row[:width] for row in body.values()], list(body), names, dtype=object)
    _refuse_footer(cells)
    keep = [bool(name) or any(cells.iloc[:, place]) for place, name in enumerate(header[:width])]
    # R and pandas write row numbers ahead of the named columns, and those would give away a sorted label.
    for place, name in enumerate(header):
        if name not in ("", "Unnamed: 0"):
            break
        if cells.iloc[:, place].str.isdecimal().all():
            keep[place] = not _are_row_numbers(cells.iloc[:, place])
            names[place] = f"Unnamed: {place}"  # if in doubt, the name that `review` takes for an ID
    return cells.set_axis(names, axis="columns").loc[:, keep]


def _no_header(rows: Rows, label: str) -> ValueError:
    usual = Counter(map(_filled, rows.values())).most_common(1)[0][0]
    names = next(row for row in rows.values() if _filled(row) >= max(2, usual - 1))
    if _holds(names, label):
        return ValueError(
            f"The row {names} may be the header or an example. Name every column, and delete any title."
        )
    message = f"No column is named {label!r}. The columns are {[name for name in names if name]}."
    naming = [number for number, row in rows.items() if _holds(row, label)]
    if naming:  # under a title with as many cells as the table, say
        message += f" If the header is row {naming[0]}, delete the rows above it, and name every column."
    return ValueError(message)


def _holds(row: list[str], label: str) -> bool:
    return label.casefold() in map(str.casefold, row)


def _filled(row: list[str]) -> int:
    return len(row) - row.count("")


def _are_row_numbers(cells: pd.Series) -> bool:
    """Do these whole numbers never repeat, or mostly go up by one, as where two tables were joined?"""
    return bool(cells.is_unique or (cells.astype(float).diff() == 1).mean() > 0.5)


def _refuse_footer(cells: pd.DataFrame) -> None:
    """Refuse closing rows of totals or notes, which would otherwise pass for examples."""
    doubtful = 0
    for number, row in cells.iloc[1:].tail(FOOTER_ROWS).iloc[::-1].iterrows():
        filled = row[row != ""]
        name = filled.iloc[0]
        if (cells[filled.index[0]] == name).sum() > 1:
            return  # a value that recurs belongs to the table, and so do the rows above it
        doubtful += bool(MAYBE_SUMMARY.fullmatch(name))
        note = number == cells.index[-1] and len(filled) == 1 < cells.shape[1] - 1
        if SUMMARY.fullmatch(name) or doubtful > 1 or note:
            raise ValueError(
                f"Row {number} ({name!r}) looks like a total or a note. Delete all such rows. "
                "If it is an example, move it to the top."
            )
