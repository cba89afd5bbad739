"""A table on a sheet of an Excel workbook."""

from __future__ import annotations

from collections.abc import Iterator
from typing import IO

from earned.errors import InputError, suggest
from earned.formats.office import check_package, damaged
from earned.formats.tables import HEADER_WITHIN, IsHeader, header_among, keyed_rows

#: A number stays one, so that its point is never taken for a thousands separator.
Cell = str | int | float
_Rows = list[tuple[int, list[Cell]]]


def read_sheet(
    file: IO[bytes], is_header: IsHeader, expected: str, *, choose: str, name: str | None = None
) -> Iterator[tuple[int, dict[str, Cell]]]:
    """As `read_table`, from the sheet that is named, else the only one with such a header. `choose` is the advice."""
    check_package(file, "workbook", "xl/", ".xlsx")
    sheets = _sheets(file, name)
    tables = {}
    for title, rows in sheets.items():
        header = header_among([cells for _, cells in rows[:HEADER_WITHIN]], is_header)
        if header is not None:
            tables[title] = rows[header:]
    if not any(sheets.values()):
        raise InputError(f"has nothing on {_listed(sheets)}")
    if not tables:
        raise InputError(f"has no header row, on {_listed(sheets)}, with {expected}")
    if len(tables) > 1:
        raise InputError(f"has a table on each of {_listed(tables)}; {choose}")
    yield from keyed_rows(iter(tables.popitem()[1]))


def _listed(sheets: dict[str, _Rows]) -> str:
    return f"the sheet{'s' * (len(sheets) > 1)} " + ", ".join(f"`{title}`" for title in sheets)


def _sheets(file: IO[bytes], name: str | None) -> dict[str, _Rows]:
    """The filled rows, with the numbers that Excel shows. A hidden sheet is read only if it is named."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        book = CalamineWorkbook.from_filelike(file)
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        if name is None:
            titles = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
        elif not (titles := [sheet.name for sheet in sheets if sheet.name.casefold() == name.casefold()]):
            raise InputError(f"has no sheet `{name}`; {suggest(name, book.sheet_names)}")
        return {
            title: [
                (number, list(map(_cell, cells)))
                for number, cells in enumerate(book.get_sheet_by_name(title).to_python(skip_empty_area=False), 1)
                if cells.count("") < len(cells)
            ]
            for title in titles
        }
    except (InputError, KeyboardInterrupt):
        raise
    except BaseException as error:
        # A panic in the library's Rust is no `Exception`.
        raise damaged("workbook", error) from error


def _cell(value: object) -> Cell:
    if isinstance(value, float):
        # Excel shows 15 digits; what lies beyond is the noise of its arithmetic.
        shown = float(f"{value:.15g}")
        return int(value) if value.is_integer() else int(shown) if shown.is_integer() else shown
    return value if type(value) is int else str(value)
