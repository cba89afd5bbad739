"""Results as JSON Lines."""

from __future__ import annotations

import json
import re

import msgspec

# JSON allows these bare, but a terminal obeys some of them and UTF-8 cannot hold the last.
_TO_ESCAPE = re.compile(r"[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def json_line(value: object) -> str:
    text = json.dumps(msgspec.to_builtins(value), ensure_ascii=False, allow_nan=False)
    return _TO_ESCAPE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)
