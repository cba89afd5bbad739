"""What was inferred of each tool: for the terminal, and as a draft for earned.yaml."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable

from earned.evidence.tools import Profile
from earned.report.text import printable

_EXAMPLE = """\
# tools:
#   zap_ticket:
#     effect: write             # or read
#     does: [cancel]
#     wording: [has been zapped]
#     failure: [E_LOCKED]
"""


def tool_map(tools: Iterable[Profile]) -> str:
    rows = sorted({(printable(tool.name), _describe(tool)) for tool in tools})
    column = max((len(name) for name, _ in rows), default=0)
    lines = (f"  {name:{column}}  {description}" for name, description in rows)
    return "\n".join(["Tools, as inferred (correct them in earned.yaml):", *lines, ""])


def _describe(tool: Profile) -> str:
    if tool.effect == "read":
        return "reads"
    if tool.effect == "unknown":
        return "unknown: taken as a write only when its result reads like one"
    implied = ", ".join(sorted(tool.implied - tool.actions))
    return f"writes: {', '.join(sorted(tool.actions)) or 'anything'}" + (f" (implies {implied})" if implied else "")


def tool_section(tools: list[Profile]) -> str:
    """Actions stay commented out: set, they would keep a call's own arguments from adding any."""
    lines = ["tools:"]
    for tool in tools:
        plain = re.fullmatch(r"(?!(?:true|false|null)$)[a-z_][\w.-]*", tool.name, re.A | re.I)
        name = tool.name if plain else json.dumps(tool.name.encode(errors="replace").decode(), ensure_ascii=False)
        if tool.effect == "unknown":
            lines.append(
                f"  {printable(name)}: {{}}  # We could not tell: write {{effect: read}} or {{effect: write}}."
            )
            continue
        lines += [f"  {printable(name)}:", f"    effect: {tool.effect}"]
        if tool.effect == "write":
            lines.append(f"    # does: [{', '.join(sorted(tool.actions))}]")
    return "\n".join(lines) + "\n" if tools else _EXAMPLE
