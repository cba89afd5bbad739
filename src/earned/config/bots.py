"""How to reach a bot: a model, a command, an HTTP endpoint or a Python function."""

from __future__ import annotations

from typing import Any

from earned.config.models import ModelSettings, Positive, check_headers, check_url

_KINDS = ("model", "command", "url", "python")
NO_HISTORY = "the bot's `request` has no {{messages}}, so earlier turns and padding would not be sent"


class BotSettings(ModelSettings, frozen=True, kw_only=True):
    #: A program and its arguments. It reads the request on standard input, and no shell is involved.
    command: tuple[str, ...] = ()
    #: An address to post the request to.
    url: str = ""
    #: `module:function`, sync or async.
    python: str = ""
    #: For `url`: the body to post. "{{message}}" stands for the newest message and "{{messages}}" for them all.
    request: dict[str, Any] | None = None
    #: Where the answer holds the reply's text, as in `data.choices.0.text`.
    reply_path: str = ""
    system: str = ""
    system_file: str = ""
    #: In tokens. Padding is a share of it.
    context_window: Positive | None = None
    #: The most calls to a model in one turn.
    max_steps: Positive = 10
    handoff_token: str = "[HANDOFF]"

    def __post_init__(self) -> None:
        kinds = [kind for kind in _KINDS if getattr(self, kind)]
        if len(kinds) != 1:
            raise ValueError("give exactly one of `model`, `command`, `url` and `python`")
        if self.model:
            super().__post_init__()
        if self.url:
            check_url(self.url, "url")
            check_headers(self.headers)
        if self.headers and not (self.model or self.url):
            raise ValueError("`headers` go with `model` or `url`")
        if self.system and self.system_file:
            raise ValueError("give `system` or `system_file`, not both")
        if self.model and (self.request is not None or self.reply_path):
            raise ValueError("`request` and `reply_path` adapt an endpoint of your own: use `url` in place of `model`")

    @property
    def gets_history(self) -> bool:
        return self.request is None or "{{messages}}" in repr(self.request)

    @property
    def label(self) -> str:
        return self.name or self.model or self.python or self.url.partition("?")[0] or self.command[0]

    @property
    def maker(self) -> str:
        return super().maker if self.model else self.provider or self.label


class JudgeSettings(BotSettings, frozen=True, kw_only=True):
    """`system` goes before our own instructions."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.system_file:
            raise ValueError("a judge takes no `system_file`; give further instructions under `system`")
