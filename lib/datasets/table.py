"""Find the table in a CSV file or a workbook. `columns` then says what its cells mean."""

import csv
import gzip
import re
import zlib
from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from io import BytesIO, StringIO
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

import pandas as pd
from charset_normalizer import from_bytes
from openpyxl import load_workbook

from lib.datasets.columns import as_features, checked_labels

MAX_BYTES = 150_000_000
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
#: The rows that are not empty, each under the number that a spreadsheet gives it.
Rows = dict[int, list[str]]


class Stored(str):
    """A workbook's number, written out. Its point is a decimal point, however the typed cells use theirs."""


def read_table(
    path: str | Path,
    label: str,
    *,
    sheet: str | None = None,
    decimal: str | None = None,
    text: Sequence[str] = (),
) -> tuple[pd.DataFrame, pd.Series]:
    """Return the features and the labels in a CSV, TSV or Excel file of your own.

    A file that is unclear raises a ValueError that names the row and the fix.

    Parameters
    ----------
    path : str or Path
        A text file, which may be gzipped, or an .xlsx workbook. At most 150 MB, unpacked.
    label : str
        The name of the column that holds the classes, in any letter case.
    sheet : str, optional
        The worksheet to read, if several have that column.
    decimal : "." or ",", optional
        The decimal mark, if the file leaves open what 1,234 or 1.234 means.
    text : list of str, optional
        Columns to keep as text although they look like numbers.

    Returns
    -------
    X : DataFrame
        The other columns, as numbers or strings, with NaN where a value is missing.
    y : Series
        The labels as they were typed: strings, with no spaces around them.

    Examples
    --------
    >>> from lib.datasets.shipped import FOLDER
    >>> X, y = read_table(FOLDER / "credit.csv.gz", label="status")
    >>> X.shape, y.name, sorted(set(y))
    ((4454, 13), 'Status', ['bad', 'good'])
    """
    path, label = Path(path).expanduser(), str(label).strip()
    if decimal not in (None, ".", ","):
        raise ValueError(f'decimal must be "." or ",", not {decimal!r}.')
    _check_size(path, path.stat().st_size)
    try:
        if is_workbook := path.suffix.lower() in (".xlsx", ".xlsm"):
            rows, separator = _workbook_rows(path, label, sheet), ","
        else:
            rows, separator = _text_rows(path, label)
    except (BadZipFile, gzip.BadGzipFile, zlib.error, EOFError, KeyError) as error:
        raise ValueError(
            f"{path.name} is damaged, locked or not a {path.suffix} file. Save it again."
        ) from error
    cells = _table(rows, label)
    y = checked_labels(cells.pop(_column_named(label, list(cells.columns))))
    text = [_column_named(name, list(cells.columns)) for name in ([text] if isinstance(text, str) else text)]
    if is_workbook:
        cells = cells.apply(lambda column: column if column.name in text else column.map(_unmistakable))
    X = as_features(cells, text, decimal, point_is_usual=separator == ",")
    return X.reset_index(drop=True), y.reset_index(drop=True)


def _check_size(path: Path, size: int) -> None:
    if size > MAX_BYTES:
        raise ValueError(f"{path.name} holds more than {MAX_BYTES / 1e6:g} MB. Save a sample of its rows.")


def _text_rows(path: Path, label: str) -> tuple[Rows, str]:
    """Return the rows of a text file, and the separator between its cells."""
    with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    _check_size(path, len(data))
    # Left to judge by how much a table looks like prose, it takes even valid UTF-8 for Japanese. With so
    # small a sample and so lax a threshold, it prefers the first encoding that decodes the whole file.
    decoded = from_bytes(data, steps=1, chunk_size=1, threshold=100, cp_isolation=ENCODINGS).best()
    if decoded is None or "\0" in str(decoded):
        raise ValueError(f'{path.name} cannot be read as text. Save it as "CSV UTF-8" or as .xlsx.')
    lines = StringIO(str(decoded), newline=None).readlines()
    if lines and re.fullmatch(r'"?sep=.?"?\s*', lines[0]):
        del lines[0]  # a hint for Excel, which does not show it as a row

    def plausibility(separator: str) -> tuple[bool, int]:
        top = _split(lines[:100], separator)
        widths = Counter(len(row) for row in top.values() if len(row) > 1)
        return _header_row(top, label) is not None, max(widths.values(), default=0)

    number = 0
    try:
        separator = max("\t;,|", key=plausibility)
        # A stray quote swallows the rows after it. Strict reading notices, but allows no spaces around cells.
        for _ in csv.reader((line.replace(" ", "") for line in lines), delimiter=separator, strict=True):
            number += 1
        return _split(lines, separator), separator
    except csv.Error as error:
        raise ValueError(
            f"Row {number + 1} has a quotation mark that is not closed at the end of its cell, or a huge "
            f"cell ({error}). Correct it in a text editor."
        ) from error


def _split(lines: list[str], separator: str) -> Rows:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows = ([cell.strip() for cell in row] for row in reader)
    return {number: row for number, row in enumerate(rows, start=1) if any(row)}


def _workbook_rows(path: Path, label: str, sheet: str | None) -> Rows:
    """Return the rows of the one worksheet that has the label column."""
    data = BytesIO(path.read_bytes())
    _check_size(path, sum(part.file_size for part in ZipFile(data).infolist()))
    formulas, results = (load_workbook(data, read_only=True, data_only=only) for only in (False, True))
    titles = [page.title for page in formulas.worksheets]
    if sheet not in (None, *titles):
        raise ValueError(f"There is no worksheet {sheet!r}. The worksheets are {titles}.")
    sheets = {title: _sheet_rows(formulas[title]) for title in ([sheet] if sheet else titles)}
    found = [title for title in sheets if _header_row(sheets[title], label)]
    if len(found) > 1:
        raise ValueError(
            f"The worksheets {found} each have a column {label!r}. Pass sheet={found[0]!r}, say."
        )
    title = found[0] if found else max(sheets, key=lambda title: len(sheets[title]))
    if any(cell.startswith("=") for row in sheets[title].values() for cell in row):
        return _sheet_rows(results[title], formulas=sheets[title])
    return sheets[title]


def _sheet_rows(page: Any, formulas: Rows | None = None) -> Rows:
    page.reset_dimensions()  # some programs record a wrong size, which would cut rows off
    rows = {}
    for number, row in enumerate(page.rows, start=1):
        for cell, formula in zip(row, (formulas or {}).get(number, [])):
            if formula.startswith("=") and cell.value is None and cell.data_type == "n":
                raise ValueError(
                    f"The formula in cell {cell.coordinate} has no saved result. "
                    "Open the workbook in a spreadsheet program and save it."
                )
        texts = rows[number] = [_cell_text(cell) for cell in row]
        while texts and not texts[-1]:  # colored but empty cells can run on for thousands of columns
            texts.pop()
    width = max(map(len, rows.values()), default=0)
    return {number: row + [""] * (width - len(row)) for number, row in rows.items() if any(row)}


def _cell_text(cell: Any) -> str:
    """Write a workbook's cell as its CSV file would, but without rounding."""
    value = cell.value
    if cell.data_type == "f":
        return "="
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, int | float) and (form := re.fullmatch(r"0+\.?(0*)(%?)", cell.number_format)):
        places, percent = form.groups()
        value = round(100 * value, 13) if percent else value
        shown = f"{value:0{len(form[0]) - len(percent)}.{len(places)}f}"  # 1.10 or 007
        return Stored((shown if float(shown) == value else str(value)) + percent)
    if isinstance(value, float):
        return Stored(value)
    return "" if value is None else str(value).strip()


def _unmistakable(cell: str) -> str:
    """Write a stored 1.234 as 1.2340, which cannot be taken for thousands."""
    return re.sub(r"(\.\d{3})(%?)$", r"\g<1>0\2", cell) if isinstance(cell, Stored) else cell


def _filled(row: list[str]) -> int:
    return len(row) - row.count("")


def _header_row(rows: Rows, label: str) -> int | None:
    """Find the first row that names the label and is fuller than all above it. Of a run, take the last."""
    header, fullest = None, 1
    for number, row in rows.items():
        if _filled(row) > fullest and label.casefold() in (names := [cell.casefold() for cell in row]):
            place = names.index(label.casefold())
            recurs = any(below[place : place + 1] == [row[place]] for i, below in rows.items() if i > number)
            # Under a header with an unnamed index, the rows are one cell fuller, and `label` may be a class.
            if (recurs or row[0].isdigit()) and 1 < fullest == _filled(row) - 1:
                break
            header = number
        elif header:
            break
        fullest = max(fullest, _filled(row))
    return header


def _column_named(name: str, names: list[str]) -> str:
    matches = [name] if name in names else [other for other in names if other.casefold() == name.casefold()]
    if len(matches) != 1:
        raise ValueError(f"No single column is named {name!r}. The columns are {names}.")
    return matches[0]


def _table(rows: Rows, label: str) -> pd.DataFrame:
    """Return the cells below the header as strings, indexed by row number."""
    if max(map(_filled, rows.values()), default=0) < 2:
        raise ValueError("The file needs two columns or more, parted by commas, semicolons, tabs or |.")
    start = _header_row(rows, label)
    if start is None:
        usual = Counter(map(_filled, rows.values())).most_common(1)[0][0]
        names = next(row for row in rows.values() if _filled(row) >= max(2, usual - 1))
        raise ValueError(f"No column is named {label!r}. The columns are {[name for name in names if name]}.")
    header, body = rows[start], {number: row for number, row in rows.items() if number > start}
    if not body:
        raise ValueError(f"There are no rows below the header in row {start}.")
    if repeated := [name for name, count in Counter(header).items() if name and count > 1]:
        raise ValueError(f"Row {start} has more than one column named {repeated[0]!r}. Rename one.")
    width = max(place for place, name in enumerate(header, start=1) if name)
    for number, row in body.items():
        if len(row) < width or any(row[width:]):
            if label.casefold() in map(str.casefold, row) and _filled(row) > width + 1:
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
    numbered = header[0] in ("", "Unnamed: 0") and _counts_rows(cells.iloc[:, 0])
    keep = [bool(name) or any(cells.iloc[:, place]) for place, name in enumerate(header[:width])]
    keep[0] &= not numbered  # R and pandas write row numbers there, which would give away a sorted label
    return cells.loc[:, keep]


def _counts_rows(cells: pd.Series) -> bool:
    """Whole numbers that never repeat, or that mostly go up by one, as where two tables were joined."""
    if not cells.str.isdecimal().all():
        return False
    return bool(cells.is_unique or (cells.astype(float).diff() == 1).mean() > 0.5)


def _refuse_footer(cells: pd.DataFrame) -> None:
    """Refuse a last row of totals or notes, which would otherwise pass for an example."""
    last = cells.iloc[-1][lambda row: row != ""]
    total = re.fullmatch(r"(grand )?(totals?|sum|mean|average):?", last.iloc[0], re.IGNORECASE)
    if (total or len(last) == 1 < cells.shape[1] - 1) and (cells[last.index[0]] == last.iloc[0]).sum() == 1:
        raise ValueError(f"Row {last.name} ({last.iloc[0]!r}) looks like a total or a note. Delete it.")
