"""The coding agents whose hooks we answer, and where each keeps its settings."""

from __future__ import annotations

from typing import NamedTuple


class Host(NamedTuple):
    event: str
    #: The key of the hook's input that holds the reply.
    reply_key: str
    folder: str
    settings: str
    #: Names the user's own folder, where that is not `folder` in their home.
    home_variable: str | None = None
    advice: str = ""
    #: Names the project's folder, which the agent may have left.
    project_variable: str | None = None


HOSTS = {
    "claude-code": Host(
        "Stop",
        "last_assistant_message",
        ".claude",
        "settings.json",
        "CLAUDE_CONFIG_DIR",
        project_variable="CLAUDE_PROJECT_DIR",
    ),
    "codex": Host(
        "Stop", "last_assistant_message", ".codex", "hooks.json", "CODEX_HOME", "Trust it in Codex with /hooks."
    ),
    "gemini-cli": Host("AfterAgent", "prompt_response", ".gemini", "settings.json"),
}
