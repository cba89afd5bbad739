"""Puts our hook into a coding agent's settings, and takes it out again."""

from __future__ import annotations

import json
import os
import re
from pathlib import Path
from typing import Any

from earned.config.hosts import HOSTS, Host
from earned.errors import InputError
from earned.formats.values import Json, as_text, inner

_OURS = re.compile(rf"""\bearned(?:\.exe)?['"]? guard (?:{"|".join(HOSTS)})\b""")


def settings_file(host: Host, for_user: bool) -> Path:
    if not for_user:
        return Path(host.folder, host.settings)
    return Path(os.environ.get(host.home_variable or "") or Path.home() / host.folder, host.settings)


def with_hook(text: str, host: Host, command: str | None) -> str:
    """The settings with this command as our only hook, or with none of ours. Unchanged text if they are so already."""
    settings = _parsed(text, host)
    hooks = settings.get("hooks", {})
    groups = hooks.get(host.event, [])
    ours = [hook for group in groups for hook in group.get("hooks", []) if _is_ours(hook)]
    if [hook["command"] for hook in ours] == ([command] if command else []):
        return text
    kept = [left for group in groups if (left := _without_ours(group)) is not None]
    if command:
        kept.append({"hooks": [{**next(iter(ours), {}), "type": "command", "command": command}]})
    changed = _set(settings, "hooks", _set(hooks, host.event, kept))
    indent = re.search(r"^[ \t]+(?=\")", text, re.M)
    written = json.dumps(changed, indent=indent[0] if indent else 2, ensure_ascii=False) + "\n"
    return written.replace("\n", "\r\n") if "\r\n" in text else written


def _parsed(text: str, host: Host) -> Json:
    try:
        settings = json.loads(text) if text.strip() else {}
    except json.JSONDecodeError as error:
        cause = f"is not plain JSON ({error.msg}), so it was left as it is; docs/guard.md shows the hook to add by hand"
        raise InputError(cause, line=error.lineno) from None
    hooks = settings.get("hooks", {}) if isinstance(settings, dict) else None
    groups = hooks.get(host.event, []) if isinstance(hooks, dict) else None
    if not isinstance(groups, list) or not all(
        isinstance(one, dict) and isinstance(one.get("hooks", []), list) for one in groups
    ):
        raise InputError(f"does not have a list of hooks under `hooks.{host.event}`, so it was left as it is")
    return dict(settings)


def _is_ours(hook: Any) -> bool:
    return bool(_OURS.search(as_text(inner(hook).get("command"))))


def _without_ours(group: Json) -> Json | None:
    hooks = group.get("hooks", [])
    others = [hook for hook in hooks if not _is_ours(hook)]
    return group if others == hooks else {**group, "hooks": others} if others else None


def _set(holder: Json, key: str, value: Any) -> Json:
    """What has become empty is dropped."""
    return {**holder, key: value} if value else {name: held for name, held in holder.items() if name != key}
