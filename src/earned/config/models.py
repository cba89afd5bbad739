"""How to reach a model. Judges, suites and studies share these keys."""

from __future__ import annotations

import os
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from msgspec import Meta

from earned.config.section import Section

Positive = Annotated[int, Meta(gt=0)]


class ModelSettings(Section, frozen=True, kw_only=True):
    #: What reports call it. The default is `model`.
    name: str = ""
    model: str = ""
    #: An OpenAI-compatible server. The default is $OPENAI_BASE_URL.
    base_url: str = ""
    api: Literal["chat", "responses"] = "chat"
    #: The environment variable that holds the key. The default is OPENAI_API_KEY, if that is set.
    api_key_env: str | None = None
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

    def __post_init__(self) -> None:
        if not self.model:
            raise ValueError("missing key `model`")
        if not self.server:
            raise ValueError("missing key `base_url`, such as https://api.openai.com/v1")
        check_url(self.server, "base_url")

    @property
    def label(self) -> str:
        return self.name or self.model

    @property
    def server(self) -> str:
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


def check_distinct(names: list[str], what: str) -> None:
    seen = set()
    for name in names:
        if name in seen:
            raise ValueError(f"two {what} are named `{name}`; give each its own `name`")
        seen.add(name)
