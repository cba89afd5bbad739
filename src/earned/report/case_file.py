"""Cases as a suite file."""

from __future__ import annotations

from pathlib import Path

from earned.config.loading import Document
from earned.config.writing import to_yaml, with_more
from earned.formats.values import Json, inner

_OPENING = """\
# Each case replays a logged conversation up to a reply that was not earned. Run them with `earned test`.
# First say how to reach the bot: add the model's `base_url`, or replace `model` with `command`, `url` or `python`.
"""


def case_file(path: Path, cases: list[Json], model: str | None) -> tuple[str, int]:
    """The file's new text, and how many cases it gained. It keeps all that it held."""
    held = inner(Document(path).data).get("cases") if path.exists() else None
    known = {str(inner(case).get("name")) for case in held} if isinstance(held, list) else set()
    new = [case for name, case in {case["name"]: case for case in cases}.items() if name not in known]
    if path.exists():
        return with_more(path, "cases", new) if new else "", len(new)
    return f"{_OPENING}{to_yaml({'bot': {'model': model or 'my-model'}})}cases:\n{to_yaml(new, 2)}", len(new)
