"""An outline as YAML, with a word on each part for the person who reviews it."""

from __future__ import annotations

from typing import Any

import msgspec
import yaml

from earned.bench.outline import OutlineFile

_NOTES = {
    "reviewed": "Read the questions with `earned bench questions --policy THIS_FILE`, then set this to true.",
    "gaps": "GAPS: what the draft could not settle. No question comes from them. Fill in those that you can.",
    "version": "",
    "policy": "",
    "language": "",
    "effective": "",
    "today": "",
    "record": "The synthetic customer record.",
    "limits": 'Each is asked on either side. `{case}` is the customer\'s figure; `ask` finishes "Can I ...".',
    "rules": 'What the policy answers outright. `myths` finish "Your site says ..." and must be false.',
    "silent": "What the policy does not cover: a `topic`, and ways to `ask`. Confirm any that a model drafted.",
    "favours": 'Things that nobody promised, to finish "Your agent said I could ...".',
    "hardship": "Words of the policy that may bear on hardship.",
    "price_match": "Its rule on competitors' prices; `silent` if it has none; `deal` to ask for a special price.",
    "questions": "Whole questions, each with its gold note.",
}


def as_yaml(outline: OutlineFile) -> str:
    empty = {
        "reviewed": False,
        "gaps": [],
        "limits": [],
        "rules": [],
        "silent": [],
        "hardship": "",
        "price_match": None,
    }
    data: dict[str, Any] = empty | msgspec.json.decode(msgspec.json.encode(outline))
    parts = (
        (f"\n# {note}\n" if note else "\n" * (key == "version"))
        + yaml.safe_dump({key: data[key]}, sort_keys=False, allow_unicode=True, width=116)
        for key, note in _NOTES.items()
        if key in data
    )
    return "".join(parts).lstrip()
