"""Read the rows of an Excel workbook as text."""

import re
from datetime import datetime
from io import BytesIO
from typing import Any

from openpyxl import load_workbook
from openpyxl.utils import range_boundaries

from lib.datasets.layout import Rows, header_row


class Stored(str):
    """A workbook's number, written out. Its point is a decimal point, however the typed cells use theirs."""


def workbook_rows(data: BytesIO, label: str, sheet: str | None) -> Rows:
    """Return the rows of the one worksheet that has the label column."""
    formulas, results = (load_workbook(data, read_only=True, data_only=only) for only in (False, True))
    titles = [page.title for page in formulas.worksheets]
    if sheet not in (None, *titles):
        raise ValueError(f"There is no worksheet {sheet!r}. The worksheets are {titles}.")
    sheets = {title: _sheet_rows(formulas[title]) for title in ([sheet] if sheet else titles)}
    found = [title for title in sheets if header_row(sheets[title], label)]
    if len(found) > 1:
        raise ValueError(
            f"The worksheets {found} each have a column {label!r}. Pass sheet={found[0]!r}, say."
        )
    title = found[0] if found else max(sheets, key=lambda title: len(sheets[title]))
    rows = sheets[title]
    if any(cell.startswith("=") for row in rows.values() for cell in row):
        rows = _sheet_rows(results[title], formulas=rows)
    _fill_merged_cells(rows, results[title])
    return rows


def unmistakable(cell: str) -> str:
    """Write a stored 1.234 as 1.2340, which cannot be taken for thousands."""
    return re.sub(r"(\.\d{3})(%?)$", r"\g<1>0\2", cell) if isinstance(cell, Stored) else cell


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


def _fill_merged_cells(rows: Rows, page: Any) -> None:
    """A merged cell is seen on every row that it spans, and stored only in the first."""
    # openpyxl lists them only if it holds every cell in memory, which a large workbook cannot afford.
    with page._get_source() as xml:
        places = re.findall(rb'mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"', xml.read())
    last = max(rows, default=0)
    for column, top, _, bottom in (range_boundaries(place.decode()) for place in places):
        if top in rows and column <= len(rows[top]):
            for number in range(top + 1, min(bottom, last) + 1):
                if number in rows:
                    rows[number][column - 1] = rows[top][column - 1]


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
        return Stored(str(value).removesuffix(".0"))  # some programs store 1 as 1.0
    return "" if value is None else str(value).strip()
