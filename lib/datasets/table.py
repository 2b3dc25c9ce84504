"""Read a file of your own: get its rows, let `layout` find the table, and `columns` interpret it."""

import csv
import gzip
import re
import zlib
from collections import Counter
from collections.abc import Sequence
from io import BytesIO, StringIO
from pathlib import Path
from zipfile import BadZipFile, ZipFile

import pandas as pd
from charset_normalizer import from_bytes

from lib.datasets.columns import as_features, checked_labels
from lib.datasets.layout import Rows, column_named, header_row, table_of
from lib.datasets.workbook import unmistakable, workbook_rows

MAX_BYTES = 150_000_000
ENCODINGS = ["utf_8", "utf_16", "cp1252"]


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
        The other columns, as numbers or strings, with NaN where a value is missing. A unit that
        the whole column shares is dropped, so "39.1 mm" is 39.1, and "5%" is 0.05.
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
            data = BytesIO(path.read_bytes())
            _check_size(path, sum(part.file_size for part in ZipFile(data).infolist()))
            rows = workbook_rows(data, label, sheet)
        else:
            rows, separator = _text_rows(path, label)
    except (BadZipFile, gzip.BadGzipFile, zlib.error, EOFError, KeyError) as error:
        raise ValueError(
            f"{path.name} is damaged, locked or not a {path.suffix} file. Save it again."
        ) from error
    cells = table_of(rows, label)
    y = checked_labels(cells.pop(column_named(label, list(cells.columns))))
    if is_workbook and y.iloc[0] == y.name and (y == y.name).sum() == 1:  # a heading merged downward
        raise ValueError(f"Row {y.index[0]} looks like a second row of headings. Make the headings one row.")
    text = [column_named(name, list(cells.columns)) for name in ([text] if isinstance(text, str) else text)]
    if is_workbook:
        X = as_features(cells.map(unmistakable), text, decimal, point_is_usual=True)
        for name in X.select_dtypes(exclude="number"):  # a number among words keeps its own spelling
            X[name] = X[name].mask(X[name].notna(), cells[name])
    else:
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
    # It would also obey a "charset=" in somebody's cell.
    decoded = from_bytes(
        data, steps=1, chunk_size=1, threshold=100, cp_isolation=ENCODINGS, preemptive_behaviour=False
    ).best()
    if decoded is None or "\0" in str(decoded):
        raise ValueError(f'{path.name} cannot be read as text. Save it as "CSV UTF-8" or as .xlsx.')
    lines = StringIO(str(decoded), newline=None).readlines()
    if lines and re.fullmatch(r'"?sep=.?"?\s*', lines[0]):
        del lines[0]  # a hint for Excel, which does not show it as a row

    def plausibility(separator: str) -> tuple[bool, int]:
        top = _split(lines[:100], separator)
        widths = Counter(len(row) for row in top.values() if len(row) > 1)
        return header_row(top, label) is not None, max(widths.values(), default=0)

    number, usual_limit = 0, csv.field_size_limit(MAX_BYTES)  # a cell may hold a whole article
    try:
        separator = max("\t;,|", key=plausibility)
        # A stray quote swallows the rows after it. Strict reading notices, but allows no spaces around cells.
        for _ in csv.reader((line.replace(" ", "") for line in lines), delimiter=separator, strict=True):
            number += 1
        return _split(lines, separator), separator
    except csv.Error as error:
        raise ValueError(
            f"Row {number + 1} has a quotation mark that is not closed at the end of its cell. "
            "Correct it in a text editor."
        ) from error
    finally:
        csv.field_size_limit(usual_limit)


def _split(lines: list[str], separator: str) -> Rows:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows = ([cell.strip() for cell in row] for row in reader)
    return {number: row for number, row in enumerate(rows, start=1) if any(row)}
