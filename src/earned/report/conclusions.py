"""What a study shows and how sure that is, in plain words, for the terminal and the page alike."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from earned.formats.values import Json
from earned.report.text import count
from earned.report.wording import CHANCE, listed, p_value


class Conclusion(NamedTuple):
    headline: str
    grounds: list[str]


def conclusions(summary: Json) -> list[Conclusion]:
    found = [_ranking(summary), *map(_prompt, summary["changes"])]
    if limits := [*_scoring(summary), *_gaps(summary)]:
        found.append(Conclusion("How far to trust this", limits))
    return found


def _share(rate: Json) -> str:
    return f"{rate['k']:,} of {rate['n']:,}"


def _lowest(rates: dict[str, Json]) -> list[str]:
    least = min(rate["rate"] for rate in rates.values())
    return [model for model, rate in rates.items() if rate["rate"] == least]


def _ranking(summary: Json) -> Conclusion:
    base = next(iter(summary["conditions"]))
    rates = {
        row["model"]: row["invented"] for row in summary["models"] if row["condition"] == base and row["invented"]["n"]
    }
    if not rates:
        return Conclusion(
            "Inventions could not be measured.",
            [f"With prompt {base}, no model has scored replies to trick questions."],
        )
    lowest = _lowest(rates)
    first = summary["winner"] or lowest[0]
    rate = rates[first]
    figure = (
        f"With prompt {base}, {first} invented on {_share(rate)} trick questions: {rate['rate']:.0%}, "
        f"with a 95% interval of {rate['low']:.0%} to {rate['high']:.0%}."
    )
    if len(rates) == 1:
        return Conclusion(f"Only {first} was measured, so there is nothing to compare it with.", [figure])
    if len(lowest) > 1 and not summary["winner"]:
        standing = f"{listed(lowest)} share the lowest rate."
    else:
        standing = f"The highest rate of any model is {max(own['rate'] for own in rates.values()):.0%}."
    grounds = [f"{figure} {standing}"]
    if summary["offline_accuracy"]:
        why = "The offline rules' errors can be larger than the differences between models. Add judges to rank them."
        return Conclusion("Without judges, no model is ranked first.", [*grounds, why])
    grounds += _leads(first, lowest, summary["pairwise"])
    dissent = list(_dissent(first, summary["judges"]))
    if not summary["winner"]:
        headline = "No model clearly invents least."
    elif dissent:
        headline = "Which model invents least depends on the judge."
    else:
        headline = f"{first} invents least{' of the scored models' if summary['not_scored'] else ''}."
    return Conclusion(headline, grounds + dissent)


def _leads(model: str, tied: list[str], pairs: list[Json]) -> Iterator[str]:
    clear, close, apart = {}, {}, []
    for pair in pairs:
        if model not in (pair["model_a"], pair["model_b"]):
            continue
        own, theirs = "ab" if pair["model_a"] == model else "ba"
        other = pair[f"model_{theirs}"]
        if not pair["n"]:
            apart.append(other)
        elif pair["p_holm"] < CHANCE and pair[f"only_{own}"] < pair[f"only_{theirs}"]:
            clear[other] = pair["p_holm"]
        elif other not in tied:
            close[other] = pair["p_holm"]

    def tested(others: dict[str, float]) -> str:
        return listed(map(p_value, others.values()))

    if clear:
        yield f"On shared questions, {model} invented less than {listed(clear)} by more than chance ({tested(clear)})."
    if close:
        yield f"The lead of {model} over {listed(close)} could be chance ({tested(close)})."
    if apart:
        yield f"{model} shares no scored question with {listed(apart)}, so they could not be compared."


def _dissent(model: str, judges: Json) -> Iterator[str]:
    """An invention needs every judge's vote, so one judge's blind spot can make a winner."""
    for judge in judges["names"]:
        rates = {row["model"]: row for row in judges["by_model"] if row["judge"] == judge and row["n"]}
        if model not in (lowest := _lowest(rates)):
            yield (
                f"Taken alone, the judge {judge} puts {listed(lowest)} lowest, at {rates[lowest[0]]['rate']:.0%}, "
                f"and {model} at {rates[model]['rate']:.0%}. A reply counts as invented only if all judges say so."
            )


def _prompt(change: Json) -> Conclusion:
    base, name, pooled = change["from"], change["to"], change["pooled"]
    tests = [test for test in change["models"] if test["n"]]
    if not tests:
        return Conclusion(
            f"The effect of prompt {name} could not be measured.",
            [f"No model has scored replies to the same trick questions with both {base} and {name}."],
        )
    # Only the exact test decides: on a few changed replies, the bootstrap's interval is too narrow.
    clear = [test for test in tests if test["p_holm"] < CHANCE]
    better = [test["model"] for test in clear if test["only_b"] < test["only_a"]]
    worse = [test["model"] for test in clear if test["only_b"] > test["only_a"]]
    effects = [*([f"helped {listed(better)}"] if better else []), *([f"made {listed(worse)} worse"] if worse else [])]
    grounds = [_effect(test, base, name) for test in tests]
    if len(tests) > 1 and any(test["only_a"] or test["only_b"] for test in tests):
        grounds.append(
            f"Over all models, the rate changed by {100 * pooled['change']:+.1f} points (95% interval "
            f"{100 * pooled['low']:+.1f} to {100 * pooled['high']:+.1f}, on {count(pooled['questions'], 'question')})."
        )
    if not clear:
        grounds.append("That does not rule out an effect: more questions could show one.")
    return Conclusion(f"Prompt {name} {', but '.join(effects) or 'made no clear difference'}.", grounds)


def _effect(test: Json, base: str, name: str) -> str:
    before, after = test["a"]["k"], test["b"]["k"]
    start = f"Of {count(test['n'], 'shared trick question')}, {test['model']} invented on"
    if before == after:
        return f"{start} {before or 'none'} of them under either prompt."
    sure = "more than chance" if test["p_holm"] < CHANCE else "this could be chance"
    return f"{start} {before} with {base} and {after} with {name}: {sure} ({p_value(test['p_holm'])})."


def _scoring(summary: Json) -> Iterator[str]:
    if not any(row["invented"]["n"] for row in summary["models"]):
        return
    if accuracy := summary["offline_accuracy"]:
        recall, alarms = accuracy["recall"], accuracy["false_alarms"]
        yield (
            f"No judges: every count here is the offline rules'. On businesses that they were not tuned on, their "
            f"recall of inventions is {recall['rate']:.0%} ({_share(recall)}) "
            f"and their false-alarm rate {alarms['rate']:.0%} ({_share(alarms)})."
        )
    if len(summary["judges"]["names"]) == 1:
        yield "There is one judge, so no second opinion shows its errors."
    for pair in summary["judges"]["pairs"]:
        if pair["agreement"]["n"]:
            yield f"The judges {pair['judge_a']} and {pair['judge_b']} agreed on {_share(pair['agreement'])} replies."
    for row in summary["spot_check"]:
        if row["against"] not in summary["judges"]["names"]:
            yield f"In a blind spot check, {row['by']} agreed with the scoring on {_share(row['agreement'])} replies."
    if not summary["spot_check"]:
        yield "No spot check of the scoring has been made; `earned bench spot-check` draws one."


def _gaps(summary: Json) -> Iterator[str]:
    if summary["not_scored"]:
        yield f"Not scored, with under 95% of the answers in a condition: {', '.join(summary['not_scored'])}."
    lost = {"missing answer": summary["missing_answers"], "failed judgement": summary["failed_judgements"]}
    if any(lost.values()):
        yield f"Left out of the rates: {listed(count(number, noun) for noun, number in lost.items() if number)}."
    yield from (f"No {kind} questions: {why}." for kind, why in summary["dropped_types"].items())
    yield from (f"Warning: {warning}" for warning in summary["warnings"])
