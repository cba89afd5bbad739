"""Self-contained pages. Templates escape all text, and scripts only ever set it as text."""

from __future__ import annotations

import base64
import hashlib
import json
from pathlib import Path
from typing import Any

import msgspec
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

_PAGES = Path(__file__).parent / "pages"


def page(name: str, script: str, data: object, **values: Any) -> str:
    """The template `name`, with its script, and the data that the script reads."""
    environment = Environment(
        loader=FileSystemLoader(_PAGES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    style = "".join((_PAGES / file).read_text(encoding="utf-8") for file in ("page.css", "charts.css"))
    code = "".join((_PAGES / file).read_text(encoding="utf-8") for file in ("page.js", script))
    policy = f"default-src 'none'; img-src data:; style-src '{_digest(style)}'; script-src '{_digest(code)}'"
    embedded = json.dumps(msgspec.to_builtins(data), separators=(",", ":"), allow_nan=False).replace("<", "\\u003c")
    return environment.get_template(name).render(
        style=Markup(style), code=Markup(code), data=Markup(embedded), content_policy=policy, **values
    )


def _digest(text: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
