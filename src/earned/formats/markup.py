"""HTML and Word documents to Markdown, with each table row under its column names."""

from __future__ import annotations

import re
import warnings
from collections.abc import Sequence
from typing import IO, Any

import mammoth
from bs4 import BeautifulSoup, Tag, UnusualUsageWarning
from markdownify import MarkdownConverter

from earned.errors import InputError
from earned.formats.document_tables import as_markdown
from earned.formats.office import check_package, damaged

_UNSEEN = (
    "head, script, style, template, noscript, svg, nav, select, del, s, strike, [hidden], "
    "[style*='display:none' i], [style*='display: none' i]"
)
_BLOCKS = "address, aside, details, summary, figure, footer, header, main, center"
_KEPT = "p div article section blockquote br h1 h2 h3 h4 h5 h6 ul ol li dl dt dd pre".split()
_WIDEST = 100


def from_word(file: IO[bytes]) -> str:
    check_package(file, "Word document", "word/", ".docx")
    try:
        page = mammoth.convert_to_html(file, convert_image=lambda _: []).value
    except Exception as error:
        raise damaged("Word document", error) from error
    return from_html(page)


def from_html(html: str) -> str:
    with warnings.catch_warnings(action="ignore", category=UnusualUsageWarning):
        page = BeautifulSoup(html, "lxml")
    for tag in page.select(_UNSEEN):
        tag.extract()
    for tag in page.select(_BLOCKS):
        tag.name = "div"
    for tag in page.select("sup"):
        # A footnote's mark must not join the figure before it.
        tag.replace_with(f" [{mark}]" if (mark := tag.get_text().strip("[] ")).isdecimal() else mark)
    for link in page.select("a[href^='http' i], a[href^='mailto:' i], a[href^='tel:' i]"):
        # An agent that gives this address has not made it up.
        if (address := re.sub("(?i)^(?:mailto|tel):", "", str(link["href"]))) not in link.get_text():
            link.append(f" ({address})")
    for text in page.find_all(string=re.compile(r"[\r\n]")):
        if not text.find_parent("pre"):
            text.replace_with(type(text)(re.sub(r"\s+", " ", str(text))))
    converter = _Converter(
        convert=_KEPT, heading_style="atx", bullets="-", escape_asterisks=False, escape_underscores=False
    )
    try:
        markdown: str = converter.convert_soup(page)
    except RecursionError:
        raise InputError("is nested too deeply to be read; save the policy as plain text") from None
    lines = (re.sub(r"(?<=\S)\s+", " ", line).rstrip() for line in markdown.split("\n"))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines))


class _Converter(MarkdownConverter):
    def process_tag(self, node: Tag, parent_tags: Any = None) -> str:
        if node.name != "table":
            return str(super().process_tag(node, parent_tags))  # type: ignore[misc]
        rows = [row.find_all(["td", "th"], recursive=False) for row in node.select("tr") if _is_in(row, node)]
        if len(rows) < 2 or max(map(len, rows)) < 2 or node.find("table") or node.get("role") == "presentation":
            # It only lays out the page.
            return "".join(f"\n\n{self._inside(cell)}\n\n" for cells in rows for cell in cells)
        header_rows = _header_rows(rows)
        caption = self._line(node.caption) if node.caption else ""
        return f"\n\n{caption}\n\n{as_markdown(self._grid(rows), header_rows)}\n\n"

    def _grid(self, rows: Sequence[Sequence[Tag]]) -> list[list[str]]:
        """A merged cell is repeated in each place that it covers."""
        grid: list[dict[int, str]] = [{} for _ in rows]
        for top, cells in enumerate(rows):
            left = 0
            for cell in cells:
                while left in grid[top]:
                    left += 1
                covered = dict.fromkeys(range(left, left + _span(cell, "colspan")), self._line(cell))
                for row in grid[top : top + _span(cell, "rowspan")]:
                    row.update(covered)
        return [[row.get(place, "") for place in range(max(row, default=-1) + 1)] for row in grid]

    def _line(self, cell: Tag) -> str:
        return re.sub(r"(?m)^\s*(?:#+|-) ", "", self._inside(cell))

    def _inside(self, cell: Tag) -> str:
        # The library would run a cell's paragraphs together.
        cell.name = "div"
        return self.process_tag(cell, set())


def _is_in(row: Tag, table: Tag) -> bool:
    return row.find_parent("table") is table


def _header_rows(rows: Sequence[Sequence[Tag]]) -> int | None:
    """None where the markup does not say."""
    for count, cells in enumerate(rows):
        if not all(cell.name == "th" or cell.find_parent("thead") or not cell.get_text().strip() for cell in cells):
            return count or (0 if [cell.name for cell in cells] == ["th", "td"] else None)
    return None


def _span(cell: Tag, attribute: str) -> int:
    given = re.match(r"\s*([0-9]{1,4})", str(cell.get(attribute, "")))
    return min(max(int(given[1]), 1), _WIDEST) if given else 1
