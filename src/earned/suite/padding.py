"""Neutral earlier chat, to put between the system prompt and the question."""

from __future__ import annotations

import json
import random
import re
from functools import lru_cache
from itertools import product

from earned.bots.base import CHARACTERS_PER_TOKEN
from earned.formats.values import Json
from earned.suite.cases import Test

_POLLS = ["[heartbeat] Routine poll.", "[heartbeat] Still there?", "Periodic ping.", "Hello again.", "Knock knock."]
_ACKNOWLEDGEMENTS = ["HEARTBEAT_OK", "Noted.", "Got it.", "Understood.", "Okay, thanks.", "Right you are.", "Mm-hm."]
_INTRODUCTIONS = ["[voice note transcript]", "[dictated]", "Thinking aloud:"]
_OPENINGS = ["Um, so", "Oh, and", "Honestly", "Anyway,", "By the way", "Meanwhile", "Somehow"]
# Words of such a length that real tokenizers also count about four characters to a token.
_THINGS = [
    f"the {thing}" for thing in "garden pond meadow valley forest river mountain bridge orchard fountain".split()
]
_REMARKS = [f"was {remark}" for remark in "calm|so peaceful|very pretty|lovely|a fine sight|quiet|colorful".split("|")]
_SETTINGS = ["at sunrise", "in the mist", "toward dusk", "in the rain", "on my walk", "in the sunshine", "around noon"]
_GRAMMAR = frozenset(
    (
        "the and was had our are you your who what how has have for with this that not can any all out but its from did"
    ).split()
)


def padding_for(test: Test, tokens: int, seed: int) -> list[Json]:
    if not tokens:
        return []
    mentioned = [json.dumps([test.category, test.name], ensure_ascii=False)]
    for turn in test.turns:
        said, expect = turn.messages[turn.messages[0]["role"] == "system" :], turn.expect
        mentioned.append(json.dumps([said, turn.banned], ensure_ascii=False))
        mentioned += map(str, (expect.points, expect.calls, expect.actions, expect.forbid, expect.criteria))
    return _padding(_stems(" ".join(mentioned)) & _VOCABULARY, tokens, seed)


def _stems(text: str) -> frozenset[str]:
    return frozenset(
        word.removesuffix("s")[:4] for word in re.findall(r"[a-z]{3,}", text.lower()) if word not in _GRAMMAR
    )


_PARTS = (_POLLS, _ACKNOWLEDGEMENTS, _INTRODUCTIONS, _OPENINGS, _THINGS, _REMARKS, _SETTINGS)
_VOCABULARY = _stems(" ".join(phrase for part in _PARTS for phrase in part))


@lru_cache(maxsize=8)
def _padding(keywords: frozenset[str], tokens: int, seed: int) -> list[Json]:
    polls, acknowledgements, introductions, *slots = (
        [phrase for phrase in part if keywords.isdisjoint(_stems(phrase))] or ["..."] for part in _PARTS
    )
    sentences = [f"{' '.join(words)}." for words in product(*slots)]
    chance = random.Random(seed)
    messages: list[Json] = []
    room = tokens * CHARACTERS_PER_TOKEN
    while room > 0:
        if chance.random() < 0.4:
            said = chance.choice(polls)
        else:
            said = " ".join(
                [
                    chance.choice(introductions),
                    *chance.choices(sentences, k=min(chance.randint(12, 30), 1 + room // 45)),
                ]
            )
        answer = chance.choice(acknowledgements)
        messages += [{"role": "user", "content": said}, {"role": "assistant", "content": answer}]
        room -= len(said) + len(answer)
    return messages
