"""Claude Code's transcripts. Rows are taken in the order of the file: what was rewound or compacted still happened."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from earned.files import read_text
from earned.formats.dialects.chatting import GAP, Rows, call, context, result, said, text_in
from earned.formats.values import Json, as_text, inner, objects, structure

_OPENING_ROWS = frozenset({"summary", "file-history-snapshot", "queue-operation", "permission-mode", "progress"})
_DELEGATING = frozenset({"Task", "Agent"})
_BRIEFING = "view_sub_agent"
_NOT_THE_USER = ("<command-", "<local-command-", "<bash-", "<task-notification", "<system-reminder", "Caveat:")
# A hook's complaint quotes the agent, which would then vouch for itself.
_FROM_A_HOOK = re.compile(r"\w+ hook (?:feedback|blocking error)")
_SIDE_FILE = re.compile(r"agent-[\w-]+\.(?:jsonl|meta\.json)|sessions-index\.json")


def is_row(row: Json) -> bool:
    named = "sessionId" in row and "projectHash" not in row and "type" in row
    return named or (as_text(row.get("type")) in _OPENING_ROWS and not row.keys().isdisjoint(("leafUuid", "messageId")))


def is_side_file(path: Path) -> bool:
    """It lies among the transcripts, and is read with its session or is none."""
    if _SIDE_FILE.fullmatch(path.name) and path.parent.name == "subagents":
        return True
    beside_sessions = any(part in ("tool-results", "memory") for part in path.parts[-2:-1]) or _SIDE_FILE.fullmatch(
        path.name
    )
    return bool(beside_sessions) and "projects" in path.resolve().parts


def read(rows: Rows, file: str) -> Json:
    session = _Session(Path(file))
    for line, row in rows:
        session.take(row, line)
    return session.record


class _Session:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._messages: list[Json] = []
        self.record: Json = {"messages": self._messages}
        self._seen: set[str] = set()
        #: The id of the assistant's message that the last of `_messages` is part of.
        self._open: object = None
        #: For each call that hands work to a sub-agent, whether the sub-agent's calls have been seen.
        self._delegated: dict[str, bool] = {}
        self._is_a_sub_agent: bool | None = None

    def take(self, row: Json, line: int) -> None:
        uuid, kind = as_text(row.get("uuid")), row.get("type")
        if uuid in self._seen:
            return
        parent = as_text(row.get("parentUuid") or row.get("logicalParentUuid"))
        if parent and not self._seen:
            self._messages.append(GAP)
        if uuid:
            self._seen.add(uuid)
        self._take_setting(row)
        if kind == "attachment":
            self._take_attachment(inner(row, "attachment"), line)
        if kind not in ("user", "assistant") or row.get("isCompactSummary") or row.get("isApiErrorMessage"):
            return
        if self._is_a_sub_agent is None:
            self._is_a_sub_agent = bool(row.get("isSidechain"))
            self.record["id"] = row.get("agentId") if self._is_a_sub_agent else row.get("sessionId")
        if row.get("isSidechain") and not self._is_a_sub_agent:
            self._delegated = dict.fromkeys(self._delegated, True)
            self._messages += _work_in(row)
        elif kind == "assistant":
            self._take_reply(row, line)
        else:
            self._take_prompt(row, line)

    def _take_setting(self, row: Json) -> None:
        given = inner(row, "attachment") if inner(row, "attachment").get("type") == "prompt_snapshot" else {}
        given = given or inner(row, "shape")
        if prompt := given.get("systemPrompt") or given.get("system"):
            parts = prompt if isinstance(prompt, list) else [prompt]
            self.record.setdefault(
                "system", "\n\n".join(part if isinstance(part, str) else text_in([part]) for part in parts)
            )
        if isinstance(given.get("tools"), list):
            self.record["tools"] = given["tools"]

    def _take_attachment(self, attachment: Json, line: int) -> None:
        if attachment.get("type") in (
            "file",
            "edited_text_file",
            "selected_lines_in_ide",
            "nested_memory",
            "directory",
        ):
            self._messages.append(context(as_text(attachment), line))

    def _take_reply(self, row: Json, line: int) -> None:
        message = inner(row, "message")
        if message.get("model") == "<synthetic>":
            return
        self.record["model"] = message.get("model")
        content = message.get("content")
        blocks = [{"type": "text", "text": content}] if isinstance(content, str) else objects(content, "`content`")
        blocks = [block for block in blocks if block.get("type") not in ("thinking", "redacted_thinking")]
        # To hand work on is to do none of it.
        handing_on = [block for block in blocks if as_text(block.get("name")) in _DELEGATING]
        self._delegated |= {as_text(block.get("id")): False for block in handing_on}
        blocks = [{**block, "name": _BRIEFING} if block in handing_on else block for block in blocks]
        if self._open is not None and self._open == message.get("id") and self._messages[-1].get("role") == "assistant":
            self._messages[-1]["content"] += blocks
        elif blocks:
            self._messages.append(said("assistant", blocks, line=line, time=row.get("timestamp")))
            self._open = message.get("id")

    def _take_prompt(self, row: Json, line: int) -> None:
        content = inner(row, "message").get("content")
        blocks = [] if isinstance(content, str) else objects(content, "`content`")
        results = [block for block in blocks if block.get("type") == "tool_result"]
        for block in results:
            if self._delegated.pop(as_text(block.get("tool_use_id")), True) is False:
                self._messages += self._work_of(as_text(inner(row, "toolUseResult").get("agentId"))) or [GAP]
            self._messages.append(_result(block, line))
        text = text_in(content)
        if results or _FROM_A_HOOK.match(text):
            return
        if row.get("isMeta") or text.lstrip().startswith(_NOT_THE_USER):
            self._messages.append(context(text, line))
        else:
            self._messages.append(said("user", content, line=line, time=row.get("timestamp")))

    def _work_of(self, agent: str) -> list[Json]:
        """A sub-agent's calls can back its parent's claims. Its words are not said to the user."""
        name = f"agent-{agent}.jsonl"
        places = (self._path.with_suffix("") / "subagents" / name, self._path.with_name(name))
        found = next((place for place in places if re.fullmatch(r"[\w-]+", agent) and place.is_file()), None)
        rows = map(structure, read_text(found).split("\n")) if found else ()
        return [message for row in rows for message in _work_in(inner(row))]


def _work_in(row: Json) -> Iterator[Json]:
    content = inner(row, "message").get("content") if row.get("type") in ("user", "assistant") else None
    for block in objects(content, "`content`") if isinstance(content, list) else ():
        if block.get("type") == "tool_use":
            yield said("assistant", None, [call(block.get("name"), block.get("input"), block.get("id"))])
        elif block.get("type") == "tool_result":
            yield _result(block, None)


def _result(block: Json, line: int | None) -> Json:
    return result(block.get("content"), block.get("tool_use_id"), failed=block.get("is_error"), line=line)
