"""The key and the headers for one address, read from the environment and kept out of all that is shown or stored."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Sequence

from earned.config.models import VARIABLE, ModelSettings
from earned.errors import InputError

_KEY_HEADERS = frozenset({"authorization", "api-key", "x-api-key"})
_SECRET_HEADER = re.compile("auth|key|token|secret|password|cookie", re.I)
# A placeholder such as "none" is no secret, and is a word that a reply may use.
_SHORTEST_SECRET = 12


class Credentials:
    def __init__(self, settings: ModelSettings, usual_variables: Sequence[str] = ()) -> None:
        """The first of `usual_variables` that is set holds the key, unless the settings give one in some way."""
        self.secrets: list[str] = []
        self.headers = {name: self._filled(name, value) for name, value in settings.headers.items()}
        usual = next((name for name in usual_variables if os.environ.get(name, "").strip()), None)
        variable = settings.api_key_env or (usual if _KEY_HEADERS.isdisjoint(map(str.lower, self.headers)) else None)
        self.key = self._read(variable, "api_key_env") if variable else ""
        self.secrets.sort(key=len, reverse=True)

    def hidden(self, text: str) -> str:
        for secret in self.secrets:
            if len(secret) >= _SHORTEST_SECRET:
                in_json = json.dumps(secret)[1:-1]
                for spelling in (in_json.replace("/", r"\/"), in_json, secret):
                    text = text.replace(spelling, "[key]")
        return text

    def hidden_in_error(self, text: str) -> str:
        text = self.hidden(text)
        for secret in self.secrets:
            text = re.sub(rf"(?<![^\W_]){re.escape(secret)}(?![^\W_])", "[key]", text)
        return text

    def _filled(self, name: str, value: str) -> str:
        if _SECRET_HEADER.search(name) and not VARIABLE.search(value):
            # Its last word, without a scheme such as "Bearer".
            self.secrets += value.split()[-1:]
        return VARIABLE.sub(lambda found: self._read(found[1], f"headers.{name}"), value).strip()

    def _read(self, variable: str, setting: str) -> str:
        value = os.environ.get(variable, "").strip()
        if not value:
            raise InputError(f"the environment variable {variable}, named by `{setting}`, is not set")
        if not (value.isascii() and value.isprintable()):
            raise InputError(f"the key in {variable} holds characters that a header cannot")
        self.secrets += {value, value.split()[-1]}
        return value
