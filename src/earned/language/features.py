"""What the learned readers see of a clause: its words and its grammar, marked by what governs them."""

from __future__ import annotations

from collections.abc import Iterator

from earned.language.clauses import Clause, Sentence

# A negation, a modal or a condition takes the fact out of what follows it, until a new statement begins.
SUSPENDING = frozenset({"NEG", "MODAL", "COND"})
SUSPENDED = "~"


class Reading:
    """A clause as two sequences, words and grammatical tags, with `~` on all that is not stated as fact."""

    __slots__ = ("clause", "context", "ends_suspended", "skeleton", "texts")

    def __init__(self, clause: Clause, suspended: bool, context: list[str]) -> None:
        self.clause = clause
        self.context = context
        scope = SUSPENDED if suspended else ""
        texts, skeleton = ["^"], ["^"]
        conditional = False
        for text, tag, _, _ in clause.words:
            if tag == "THAT" and not conditional:
                scope = ""
            texts.append(scope + text)
            if tag != "ADV" and (marked := scope + tag) != skeleton[-1]:
                skeleton.append(marked)
            if tag in SUSPENDING:
                scope = SUSPENDED
                conditional = conditional or tag != "MODAL"
        texts.append("$")
        skeleton.append("$")
        self.texts = texts
        self.skeleton = skeleton
        self.ends_suspended = bool(scope)

    def features(self) -> set[str]:
        texts, tags, join = self.texts, self.skeleton, " ".join
        return {
            *texts,
            *map(join, zip(texts, texts[1:], strict=False)),
            *map(join, zip(texts, texts[1:], texts[2:], strict=False)),
            *tags,
            *map("+".join, zip(tags, tags[1:], strict=False)),
            *map("+".join, zip(tags, tags[1:], tags[2:], strict=False)),
            *self.context,
        }

    def action_features(self) -> set[str]:
        words = self.clause.words
        texts = [word.text for word in words]
        return {
            *texts,
            *map(" ".join, zip(texts, texts[1:], strict=False)),
            *(f"={word.term}" for word in words),
            *(f"{word.tag}>{action}" for word in words for action in word.actions),
        }


def readings(sentence: Sentence) -> Iterator[Reading]:
    """Each clause of the sentence, with what the clauses before it and the list around it pass on."""
    shared = ["@asks"] if sentence.asks else []
    if sentence.lead is not None:
        shared += {f"@lead:{word.tag}" for clause in sentence.lead.clauses[-1:] for word in clause.words}
    previous: Reading | None = None
    for clause in sentence.clauses:
        context = [*shared, f"@length:{min(len(clause.words), 12) // 3}"]
        suspended = False
        if previous is not None:
            tags = [word.tag for word in clause.words[:3] if word.tag not in ("AND", "ADV")]
            # In "will be cancelled and refunded" the second verb shares the first one's "will".
            suspended = previous.ends_suspended and clause.words[0].text != "but" and tags[:1] in (["DONE"], ["VERBED"])
            context += [f"@before:{tag}" for tag in ("COND", "AFTER", "MODAL", "LOOK") if tag in previous.skeleton]
        if clause is not sentence.clauses[-1]:
            following = sentence.clauses[sentence.clauses.index(clause) + 1] if len(sentence.clauses) < 20 else clause
            context.append(f"@next:{following.words[0].tag}")
        previous = Reading(clause, suspended, context)
        yield previous
