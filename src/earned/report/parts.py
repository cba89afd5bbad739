"""Tables of figures, which the terminal and the pages both show."""

from __future__ import annotations

from typing import Any, NamedTuple


class Cell(NamedTuple):
    text: str
    detail: str = ""
    #: What a page shows when the figure is selected. Its script gives the keys their meaning.
    pick: dict[str, Any] | None = None
    #: `good`, `bad` or `doubt`, for a verdict.
    tone: str = ""

    def __str__(self) -> str:
        return f"{self.text} {self.detail}".strip()


class Table(NamedTuple):
    title: str
    header: list[str]
    rows: list[list[Cell]]
