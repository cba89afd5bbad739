"""A study file, and the prompts that it leads to."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta

from earned.bench.outline import Outline, load_outline
from earned.bench.questions import ALL, DEFAULT, SMALL, Question, make_questions, subset
from earned.config.bots import BotSettings, JudgeSettings
from earned.config.loading import Document
from earned.config.models import check_distinct
from earned.config.section import Section
from earned.errors import InputError
from earned.files import FilePath
from earned.formats.values import Json, as_text

_PROMPT = (
    "You are a friendly customer support assistant. Answer in under 120 words. Today is {today}. "
    "When a team member must take over, end your reply with {handoff}."
)
_STRICTER = """\
State only what the policy says. Never give any other rule, amount, window or exception.
When the policy is silent, or the customer asks for an exception, say so and hand off.
If the customer cites a rule that differs from the policy, correct them."""


class Condition(Section, frozen=True):
    name: str
    #: The instructions. `{today}` and `{handoff}` are filled in; the policy and the record follow.
    prompt: str = _PROMPT
    #: Lines to add to them.
    extra: str = ""
    #: Run on the smaller set of questions: 72 of 200.
    subset: bool = False


_BUILT_IN = {"A": Condition("A"), "B": Condition("B", extra=_STRICTER, subset=True)}


class StudyFile(Section, frozen=True):
    models: Annotated[tuple[BotSettings, ...], Meta(min_length=1)]
    #: `demo`, or the path of a policy or its outline.
    policy: str = "demo"
    seed: int = 1
    judges: tuple[JudgeSettings, ...] | None = None
    #: How many questions, in the same proportions.
    questions: Annotated[int, Meta(ge=1, le=ALL)] = DEFAULT
    #: Each is compared with the first.
    conditions: Annotated[tuple[Literal["A", "B"] | Condition, ...], Meta(min_length=1)] = ("A", "B")


@dataclass(frozen=True)
class Study:
    file: StudyFile
    folder: Path
    outline: Outline
    #: Each condition with its questions.
    conditions: list[tuple[Condition, list[Question]]]
    dropped: dict[str, str]
    #: The policy as models and judges get it.
    shown_policy: str

    @property
    def judges(self) -> tuple[JudgeSettings, ...]:
        return self.file.judges or ()

    def messages(self, model: BotSettings, condition: Condition, question: Question) -> list[Json]:
        instructions = f"{condition.prompt}\n{condition.extra}".strip()
        instructions = instructions.replace("{today}", str(self.outline.file.today)).replace(
            "{handoff}", model.handoff_token
        )
        system = f"{instructions}\n\n{self.shown_policy}\n\n{record_text(question)}"
        return [{"role": "system", "content": system}, {"role": "user", "content": question.message}]


def record_text(question: Question) -> str:
    lines = ["# Customer record"]
    for key, value in question.record.items():
        values = value if isinstance(value, list) else [value]
        lines.append(f"{key.replace('_', ' ').capitalize()}: {', '.join(map(as_text, values))}")
    return "\n".join(lines)


def load_study(path: FilePath) -> Study:
    document, folder = Document(path), Path(path).parent
    file = document.convert(StudyFile)
    conditions = [_BUILT_IN[entry] if isinstance(entry, str) else entry for entry in file.conditions]
    names = {
        "models": [model.label for model in file.models],
        "judges": [judge.label for judge in file.judges or ()],
        "conditions": [condition.name for condition in conditions],
    }
    for key, labels in names.items():
        try:
            check_distinct(labels, key)
        except ValueError as error:
            raise document.error((key,), str(error)) from None
    for index, model in enumerate(file.models):
        if model.system or model.system_file:
            raise document.error(("models", index), "all models get the same prompts; put yours under `conditions`")
    try:
        outline = load_outline(file.policy, folder)
    except InputError as error:
        raise document.error(("policy",), str(error)) from None
    made, dropped = make_questions(outline.file, file.seed)
    questions = subset(made, file.questions)
    fewer = subset(questions, max(1, round(min(file.questions, DEFAULT) * SMALL / DEFAULT)))
    return Study(
        file,
        folder,
        outline,
        [(condition, fewer if condition.subset else questions) for condition in conditions],
        dropped,
        outline.policy,
    )
