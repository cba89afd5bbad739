"""Asks the models and the judges, storing each answer as it arrives."""

from __future__ import annotations

import hashlib
import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, closing, suppress
from dataclasses import replace
from typing import Any, NamedTuple

import msgspec

from earned.bench.answers import breaks_off, is_blank
from earned.bench.items import Item, Label, Reply, Results
from earned.bench.questions import Question
from earned.bench.scoring import ask_judge, item_id, score
from earned.bench.study import Condition, Study
from earned.bots import connect, dropped_parameters
from earned.bots.base import Bot, estimated_tokens
from earned.bots.faults import CallFailed, Refused
from earned.config.bots import BotSettings
from earned.errors import InputError
from earned.files import read_text
from earned.formats.conversations import read_conversation
from earned.judges.panel import Panel
from earned.language.speech import without_reasoning
from earned.sandbox import Sandbox
from earned.store import Store
from earned.workers import in_threads

Progress = Callable[[int, str], AbstractContextManager[Callable[..., None]]]

STORE_FILE = "study.sqlite"
_REPLY_TOKENS = 160
_EMPTY = "the reply was empty"
# These say how a model is reached or described, and leave its answers as they are.
_INCIDENTAL = ("timeout", "retries", "api_key_env", "provider", "context_window")


class _Call(NamedTuple):
    model: BotSettings
    condition: Condition
    question: Question


def _calls(study: Study) -> Iterator[_Call]:
    return (
        _Call(model, condition, question)
        for model in study.file.models
        for condition, questions in study.conditions
        for question in questions
    )


def estimate(study: Study) -> list[dict[str, Any]]:
    """For each model and judge: its calls, and roughly its tokens."""
    calls = list(_calls(study))
    rows = []
    for model in study.file.models:
        prompts = [estimated_tokens(study.messages(*call)) for call in calls if call.model is model]
        rows.append(
            {
                "role": "model",
                "name": model.label,
                "calls": len(prompts),
                "prompt_tokens": sum(prompts),
                "completion_tokens": len(prompts) * _REPLY_TOKENS,
            }
        )
    asked = {call.question.id: estimated_tokens(study.messages(*call)) + 350 for call in calls}
    judging = {
        "calls": len(asked),
        "prompt_tokens": sum(asked.values()) + len(calls) * _REPLY_TOKENS,
        "completion_tokens": len(calls) * 40,
    }
    return rows + [{"role": "judge", "name": judge.label, **judging} for judge in study.judges]


class StudyStore:
    """A study's folder holds one run. Replies are kept under what was asked, so a second run makes only new calls."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.run = next(iter(store.runs("study")), None) or store.start("study", {})

    def results(self) -> Results:
        results = self.store.get(self.run.id, "results", Results)
        if results is None:
            raise InputError("holds no finished study; finish it with `earned bench run`", self.store.file)
        return results

    def labels(self) -> list[Label]:
        return self.store.get(self.run.id, "labels", list[Label]) or []

    def add_labels(self, labels: list[Label]) -> None:
        merged = {(label.item, label.by): label for label in [*self.labels(), *labels]}
        self.store.put(self.run.id, "labels", list(merged.values()))


def run_study(
    study: Study, kept: StudyStore, concurrency: int, progress: Progress, *, ask_models: bool = True
) -> Results:
    study = _as_begun(study, kept)
    calls = list(_calls(study))
    with ExitStack() as stack:
        panel = stack.enter_context(closing(Panel(study.judges, kept.store, study.folder)))
        bots = {
            model.label: stack.enter_context(closing(connect(model, study.folder, temperature=0, seed=study.file.seed)))
            for model in (study.file.models if ask_models else ())
        }
        items = []
        with progress(len(calls), "Asking") as advance:
            for item in in_threads(
                lambda call: _item(call, study, bots.get(call.model.label), kept), calls, concurrency
            ):
                items.append(item)
                advance()
        by_question = defaultdict(list)
        for item in items:
            if not item.reply.error:
                by_question[item.question.id].append(item)
        if not ask_models and not by_question:
            raise InputError("holds no reply for this study; get them with `earned bench run`", kept.store.file)
        sittings = [(replies, name) for replies in by_question.values() for name in panel.names]
        with progress(len(sittings), "Judging") as advance:
            for _ in in_threads(lambda sitting: ask_judge(*sitting, panel, study), sittings, concurrency):
                advance()
        refused = {name: dropped_parameters(bot) for name, bot in bots.items()}
    for call, item in zip(calls, items, strict=True):
        if not item.reply.error:
            score(item, study, call.model.handoff_token)
    results = Results(
        study.file.policy,
        study.file.seed,
        {model.label: _reached(model) for model in study.file.models},
        [judge.label for judge in study.judges],
        {condition.name: f"{condition.prompt}\n{condition.extra}".strip() for condition, _ in study.conditions},
        study.dropped,
        [*_warnings(study, _remembered(refused, kept)), *_doubts(calls, items)],
        items,
    )
    kept.store.put(kept.run.id, "results", results)
    return results


def _as_begun(study: Study, kept: StudyStore) -> Study:
    """Release 0.1.0 showed a web page's source as the policy. A study that it began goes on with the same prompts."""
    try:
        begun = replace(study, shown_policy=read_text(study.outline.policy_path).strip())
    except InputError:
        # It is no text file, and that release took no other.
        return study
    if begun.shown_policy != study.shown_policy and any(
        kept.store.get(kept.run.id, _key(call, begun), Reply) for call in _calls(begun)
    ):
        return begun
    return study


def _key(call: _Call, study: Study) -> str:
    settings = {key: value for key, value in msgspec.to_builtins(call.model).items() if key not in _INCIDENTAL}
    asked = [settings, call.condition.name, study.file.seed, study.messages(*call)]
    return hashlib.sha256(json.dumps(asked, sort_keys=True).encode()).hexdigest()


def _item(call: _Call, study: Study, bot: Bot | None, kept: StudyStore) -> Item:
    key = _key(call, study)
    stored = reply = kept.store.get(kept.run.id, key, Reply) or Reply(error="not asked")
    if not reply.error and is_blank(reply.text):
        reply = Reply(error=_EMPTY, usage=reply.usage)
    if bot is not None and reply.error:
        reply = _ask(bot, study.messages(*call))
    elif bot is not None and _may_be_cut(call, reply):
        # It may also be whole, so only a new answer takes its place.
        with suppress(Refused):
            again = _ask(bot, study.messages(*call))
            reply = reply if again.error else again
    if reply != stored:
        kept.store.put(kept.run.id, key, reply)
    return Item(item_id(key, reply.text), call.model.label, call.condition.name, call.question, reply)


def _may_be_cut(call: _Call, reply: Reply) -> bool:
    return bool(call.model.model) and not reply.whole and not reply.error and breaks_off(reply.text)


def _doubts(calls: list[_Call], items: list[Item]) -> Iterator[str]:
    cut = Counter(item.model for call, item in zip(calls, items, strict=True) if _may_be_cut(call, item.reply))
    for model, number in cut.items():
        yield (
            f"Of {model}'s replies from release 0.1.0, {number} may be cut off and are scored as they stand; "
            "`earned bench run` asks for them again."
        )


def _ask(bot: Bot, messages: list[dict[str, Any]]) -> Reply:
    try:
        answer = bot.answer(messages, Sandbox(()))
    except CallFailed as fault:
        return Reply(error=str(fault))
    spoken = [
        message.text
        for message in read_conversation({"messages": answer.messages}).messages
        if message.role == "assistant"
    ]
    text = "\n".join(without_reasoning(text).strip() for text in spoken).strip()
    return Reply(error=_EMPTY, usage=answer.usage) if is_blank(text) else Reply(text, usage=answer.usage, whole=True)


def _reached(model: BotSettings) -> str:
    return model.model or ("model plus client" if model.command else "endpoint" if model.url else "Python function")


def _remembered(refused: dict[str, list[str]], kept: StudyStore) -> dict[str, list[str]]:
    """A run that finds every reply stored makes no call, and so sees no refusal."""
    earlier = kept.store.get(kept.run.id, "refused", dict[str, list[str]]) or {}
    merged = earlier | {name: parameters for name, parameters in refused.items() if parameters}
    kept.store.put(kept.run.id, "refused", merged)
    return merged


def _warnings(study: Study, refused: dict[str, list[str]]) -> Iterator[str]:
    for maker in dict.fromkeys(judge.maker for judge in study.judges):
        judges = [judge.label for judge in study.judges if judge.maker == maker]
        if len(judges) > 1:
            yield f"The judges {', '.join(judges)} share a provider ({maker}), so their agreement is not independent."
        if models := [
            model.label for model in study.file.models if (model.model or model.provider) and model.maker == maker
        ]:
            yield f"{', '.join(judges)} may favour {', '.join(models)}, from the same provider ({maker})."
    for model in study.file.models:
        if model.label in refused:
            yield f"{model.label} ran without {', '.join(refused[model.label])}, which its server refused."
