"""How to reach a model. Judges, suites and studies share these keys."""

from __future__ import annotations

import os
import re
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from msgspec import Meta

from earned.config.section import Section

Positive = Annotated[int, Meta(gt=0)]

#: In a header's value, stands for a variable of the environment.
VARIABLE = re.compile(r"\$\{([A-Za-z_][A-Za-z0-9_]*)\}")
_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.A)


class ModelSettings(Section, frozen=True, kw_only=True):
    #: What reports call it. The default is `model`.
    name: str = ""
    model: str = ""
    #: The server. The default is $OPENAI_BASE_URL; for `api: anthropic`, $ANTHROPIC_BASE_URL or else Anthropic's own.
    base_url: str = ""
    api: Literal["chat", "responses", "anthropic"] = "chat"
    #: The environment variable that holds the key. The default is the API's usual one, if that is set.
    api_key_env: str | None = None
    #: Further headers. In a value, ${NAME} stands for that environment variable, which is never stored or printed.
    headers: dict[str, str] = {}
    #: Who made the model. The default is the server's host.
    provider: str = ""
    #: Seconds for one call.
    timeout: Annotated[float, Meta(gt=0, le=86400)] = 120
    retries: Annotated[int, Meta(ge=0, le=20)] = 3
    temperature: Annotated[float, Meta(ge=0)] | None = None
    seed: int | None = None
    max_tokens: Positive | None = None
    #: Further fields of the request, sent as they are.
    parameters: dict[str, Any] = {}
    #: Finish reasons, besides the usual ones, with which this server ends a whole reply.
    finish_reasons: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not self.model:
            raise ValueError("missing key `model`")
        if not self.server:
            raise ValueError("missing key `base_url`, such as https://api.openai.com/v1")
        check_url(self.server, "base_url")
        check_headers(self.headers)

    @property
    def label(self) -> str:
        return self.name or self.model

    @property
    def server(self) -> str:
        if self.api == "anthropic":
            return (self.base_url or os.environ.get("ANTHROPIC_BASE_URL") or "https://api.anthropic.com").rstrip("/")
        return (self.base_url or os.environ.get("OPENAI_BASE_URL", "")).rstrip("/")

    @property
    def maker(self) -> str:
        return self.provider or urlsplit(self.server).netloc


def check_url(url: str, key: str) -> None:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError(f"`{key}` must be an address that starts with http:// or https://")
    if parts.password is not None:
        raise ValueError(f"`{key}` holds a password; put the key in the environment and name it in `api_key_env`")


def check_headers(headers: dict[str, str]) -> None:
    """No message quotes a value, or a name that may be a whole header: either may be a secret."""
    for name, value in headers.items():
        if not _HEADER_NAME.fullmatch(name):
            raise ValueError("a name under `headers` holds a space, a colon or the like; write `Name: value`")
        if name.lower() in ("content-length", "transfer-encoding"):
            raise ValueError(f"the header `{name}` is worked out for each request, and cannot be set")
        if not (value.isascii() and value.isprintable()):
            raise ValueError(f"the value of the header `{name}` must be one line of ASCII")
        if "${" in VARIABLE.sub("", value):
            raise ValueError(f"in the header `{name}`, write a variable of the environment as ${{NAME}}")


def check_distinct(names: list[str], what: str) -> None:
    seen = set()
    for name in names:
        if name in seen:
            raise ValueError(f"two {what} are named `{name}`; give each its own `name`")
        seen.add(name)
