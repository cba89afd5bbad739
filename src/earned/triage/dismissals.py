"""`earned-dismissed.yaml`: the findings and groups that a user has put away, and why."""

from __future__ import annotations

from datetime import date
from pathlib import Path

from earned.config.section import Section
from earned.conversation import Conversation
from earned.errors import InputError
from earned.files import FilePath, saved_in
from earned.findings import UNCHECKED, Finding
from earned.triage.naming import NAME, is_named, without_id

DEFAULT_FILE = "earned-dismissed.yaml"
VERSION = 1

_OPENING = f"# Findings that `earned check` and the guard leave out. See `earned dismiss --help`.\nversion: {VERSION}\n"


class Dismissal(Section, frozen=True):
    id: str
    why: str
    date: str = ""

    def __post_init__(self) -> None:
        if not (named := NAME.fullmatch(self.id)):
            raise ValueError(f"`{self.id}` is no fingerprint or group; copy one from `earned check` or its page")
        if UNCHECKED in named.groups():
            raise ValueError("what could not be checked cannot be dismissed; see --allow-unchecked")
        if not self.why.strip():
            raise ValueError("`why` must give a reason")


class _File(Section, frozen=True):
    version: int = VERSION
    dismissed: tuple[Dismissal, ...] | None = None


class Dismissals:
    """What the file holds now. With no file, nothing is dismissed."""

    def __init__(self, path: FilePath = DEFAULT_FILE) -> None:
        self.path = Path(path)
        self.entries: tuple[Dismissal, ...] = ()
        if self.path.exists():
            # Imported late: most runs have no file, and PyYAML is slow to load.
            from earned.config.loading import Document

            with saved_in({}):
                self._document = Document(path)
            version = self._document.data.get("version") if isinstance(self._document.data, dict) else None
            if isinstance(version, int) and version > VERSION:
                raise InputError(f"was written by a later release (format {version}); upgrade earned", str(path))
            self.entries = self._document.convert(_File).dismissed or ()
        self._ids = {entry.id for entry in self.entries}
        self._without_ids = {without_id(one) for one in self._ids if one.startswith("f-")}

    def cover(self, finding: Finding, conversation: Conversation | None) -> bool:
        unnamed = conversation is not None and not is_named(conversation)
        return (
            finding.group in self._ids
            or finding.fingerprint in self._ids
            or (unnamed and without_id(finding.fingerprint or "") in self._without_ids)
        )

    def text_with(self, ids: list[str], why: str) -> str:
        """The file's text with these added. Its comments stay."""
        from msgspec import to_builtins

        from earned.config.writing import to_yaml, with_more

        try:
            entries = to_builtins([Dismissal(one, why, date.today().isoformat()) for one in ids])
        except ValueError as error:
            raise InputError(str(error)) from None
        if self.path.exists():
            return with_more(self.path, "dismissed", entries)
        return f"{_OPENING}dismissed:\n{to_yaml(entries, 2)}"

    def text_without(self, ids: list[str]) -> str:
        for missing in sorted(set(ids) - self._ids):
            raise InputError(f"does not hold `{missing}`", str(self.path))
        lines = self._document.text.splitlines(keepends=True)
        for place, entry in reversed(list(enumerate(self.entries))):
            if entry.id in ids:
                start = self._document.line(("dismissed", place)) - 1
                del lines[start : self._end_of_entry(lines, start)]
        return "".join(lines)

    def _end_of_entry(self, lines: list[str], start: int) -> int:
        indent, dash, _ = lines[start].partition("- ")
        if indent.strip() or not dash:
            raise InputError("write each entry as a line that starts with a dash, or remove it by hand", str(self.path))
        outside = (at for at in range(start + 1, len(lines)) if lines[at][: len(indent) + 1].strip())
        return next(outside, len(lines))
