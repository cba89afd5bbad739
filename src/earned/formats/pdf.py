"""A PDF to Markdown. A PDF holds only placed words, so its paragraphs and tables are told from where they stand."""

from __future__ import annotations

import logging
import re
from collections.abc import Iterator
from itertools import groupby
from typing import IO, Any, NamedTuple

from earned.errors import InputError, missing_extra
from earned.formats.document_tables import as_markdown
from earned.formats.office import damaged

# A font without a map to Unicode gives its bullets as codes.
_BULLET = re.compile(r"(?:[•◦▪■●‣·\uf0b7\uf0a7]|\(cid:\d+\)(?= )) *")
_ITEM_MARK = re.compile(
    rf"{_BULLET.pattern}|[-–*o] |\(?(?:\d{{1,2}}(?:\.\d+)*|[a-z]|[ivx]+)[.)] |\d+(?:\.\d+)+ (?=[A-Z]|$)"
)
_PAGE_NUMBER = re.compile(r"(?:page |- ?)?\d+(?: ?(?:of|/) ?\d+| ?-)?", re.I)
_UNMAPPED = re.compile(r"\(cid:\d+\)")
_SCAN_ADVICE = "run OCR on it, or give the policy as Word, HTML or text"

_Table = list[list[str]]


class _Cell(NamedTuple):
    text: str
    left: float
    right: float


class _Line(NamedTuple):
    cells: list[_Cell]
    top: float
    height: float

    @property
    def text(self) -> str:
        return " ".join(cell.text for cell in self.cells)

    def follows(self, above: _Line, lines: float) -> bool:
        return 0 < self.top - above.top < lines * above.height


def from_pdf(file: IO[bytes]) -> str:
    try:
        import pdfplumber
        from pdfminer.pdfdocument import PDFEncryptionError
    except ImportError as error:
        raise InputError(str(missing_extra("reading a PDF", "pdf"))) from error
    # It would print a line for each flaw of a file that it reads well.
    logging.getLogger("pdfminer").setLevel(logging.ERROR)
    blocks: list[str | _Table] = []
    scans = []
    try:
        with pdfplumber.open(file) as document:  # type: ignore[arg-type]
            for page in document.pages:
                found = list(_blocks(page))
                if not found and any(image["height"] > page.height / 2 for image in page.images):
                    scans.append(page.page_number)
                _continue(blocks, found)
                page.close()
    except Exception as error:
        if any(isinstance(cause, PDFEncryptionError) for cause in (error, *error.args)):
            raise InputError("is protected by a password; save a copy without one") from error
        raise damaged("PDF", error) from error
    text = "\n\n".join(block if isinstance(block, str) else as_markdown(block) for block in blocks)
    legible = _UNMAPPED.sub("", text)
    if not legible.strip() or len(legible) < len(text) / 4:
        raise InputError(f"is a PDF with no text that can be read, as a scan is; {_SCAN_ADVICE}")
    # A cover may well be a picture.
    if lost := [number for number in scans if number > 1]:
        raise InputError(f"page {lost[0]} is a picture with no text, so its rules would be missed; {_SCAN_ADVICE}")
    return legible


def _continue(blocks: list[str | _Table], page: list[str | _Table]) -> None:
    """A table or a sentence may run on from the page before."""
    match blocks[-1:], page[:1]:
        case [list(above)], [list(below)] if len(above[0]) == len(below[0]):
            if below[0] == above[0] or re.search(r"\d", "".join(below[0])):
                above += below[below[0] == above[0] :]
                page = page[1:]
        case [str(before)], [str(after)] if before[-1:] not in ".!?:。" and re.match(r"[a-z$€£]|\d+ [a-z]", after):
            blocks[-1], page = f"{before} {after}", page[1:]
    blocks += page


def _blocks(page: Any) -> Iterator[str | _Table]:
    ruled = [table for table in page.find_tables() if len(table.columns) > 1]

    def table_of(word: dict[str, Any]) -> int | None:
        x, y = (word["x0"] + word["x1"]) / 2, (word["top"] + word["bottom"]) / 2
        boxes = enumerate(table.bbox for table in ruled)
        return next((place for place, box in boxes if box[0] <= x <= box[2] and box[1] <= y <= box[3]), None)

    # In the order of writing, which keeps the columns of a page apart.
    words = page.extract_words(use_text_flow=True, x_tolerance_ratio=0.15)
    seen = set()
    for place, held in groupby(words, table_of):
        if place is None:
            lines = _lines(list(held))
            in_body = page.height * 0.1, page.height * 0.9
            yield from _unruled(
                [line for line in lines if in_body[0] < line.top < in_body[1] or not _PAGE_NUMBER.fullmatch(line.text)]
            )
        elif place not in seen:
            seen.add(place)
            yield _unmerged(ruled[place])


def _unmerged(table: Any) -> _Table:
    """A place that a merged cell covers is given that cell's text."""
    texts = table.extract()
    drawn = [
        (box, text or "")
        for row, cells in zip(table.rows, texts, strict=True)
        for box, text in zip(row.cells, cells, strict=True)
        if box
    ]

    def covering(x: float, y: float) -> str:
        return next((text for box, text in drawn if box[0] <= x < box[2] and box[1] <= y < box[3]), "")

    lefts = [column.bbox[0] for column in table.columns]
    return [
        [covering(left, row.bbox[1]) if text is None else text for left, text in zip(lefts, cells, strict=True)]
        for row, cells in zip(table.rows, texts, strict=True)
    ]


def _lines(words: list[dict[str, Any]]) -> list[_Line]:
    """A gap wider than the letters are high parts two cells."""
    lines: list[_Line] = []
    for word in words:
        cell, height = _Cell(word["text"], word["x0"], word["x1"]), word["bottom"] - word["top"]
        if not lines or abs(word["top"] - lines[-1].top) > height / 2:
            lines.append(_Line([cell], word["top"], height))
            continue
        cells = lines[-1].cells
        if cell.left - cells[-1].right > height and not _ITEM_MARK.fullmatch(lines[-1].text + " "):
            cells.append(cell)
        else:
            cells[-1] = _Cell(f"{cells[-1].text} {cell.text}", cells[-1].left, cell.right)
    return lines


def _unruled(lines: list[_Line]) -> Iterator[str | _Table]:
    prose: list[_Line] = []
    start = 0
    while start < len(lines):
        table, end = _table_at(lines, start)
        if len(table) > 1:
            yield from _paragraphs(prose)
            yield table
            prose, start = [], end
        else:
            prose.append(lines[start])
            start += 1
    yield from _paragraphs(prose)


def _table_at(lines: list[_Line], start: int) -> tuple[_Table, int]:
    """The rows whose cells each stand under one cell of this line, and where they end."""
    header = lines[start].cells
    table, end = [[cell.text for cell in header]], start + 1
    while len(header) > 1 and end < len(lines) and abs(lines[end].top - lines[end - 1].top) < 4 * lines[end].height:
        under = [
            [place for place, name in enumerate(header) if cell.left < name.right and name.left < cell.right]
            for cell in lines[end].cells
        ]
        if len(under) == len(header):
            under = [[place] for place in range(len(header))]
        if any(len(places) != 1 for places in under):
            break
        wrapped = not lines[end].follows(lines[end - 1], 4) or lines[end].follows(lines[end - 1], 1.35)
        if under[0] == [0] and (len(under) > 1 or not wrapped):
            if len(under) == 1:
                break
            table.append([""] * len(header))
        for (place,), cell in zip(under, lines[end].cells, strict=True):
            table[-1][place] = f"{table[-1][place]} {cell.text}".strip()
        end += 1
    return table, end


def _paragraphs(lines: list[_Line]) -> Iterator[str]:
    text = ""
    for above, line in zip([None, *lines], lines, strict=False):
        own = f"- {line.text[bullet.end() :]}" if (bullet := _BULLET.match(line.text)) else line.text
        if above is None:
            text = own
        elif _wraps(above, line):
            # Chinese has no spaces, and a word may be broken at its hyphen.
            text += own if re.search(r"\w-$|[\u3000-\u9fff\uff00-\uffef]$", text[-2:]) else f" {own}"
        elif _ITEM_MARK.match(line.text) or line.follows(above, 1.5):
            text += f"\n{own}"
        else:
            yield text
            text = own
    if text:
        yield text


def _wraps(above: _Line, line: _Line) -> bool:
    if _ITEM_MARK.match(line.text) or abs(line.height - above.height) > 0.5:
        return False
    if line.text[0].islower():
        return True
    # The line above was full if it is long, or if this one would not have fitted there.
    full = len(above.text) >= 50 or above.cells[-1].right >= line.cells[-1].right - 5 * line.height
    return line.follows(above, 1.7) and full and len(above.text) >= 20 and above.text[-1] not in ".!?:。"
