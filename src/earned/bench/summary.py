"""Every number that a study shows. This is `summary.json`."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from statistics import fmean

from earned.bench.items import MEASURES, Item, Label, Results
from earned.bench.questions import COUNTS
from earned.bench.scoring import OFFLINE_ACCURACY
from earned.formats.values import Json
from earned.stats import bootstrap_mean, holm, kappa, mcnemar, wilson

FORMAT = 1
_LEAST_ANSWERED = 0.95


def rate(k: int, n: int) -> Json:
    low, high = wilson(k, n) if n else (None, None)
    return {"k": k, "n": n, "rate": k / n if n else None, "low": low, "high": high}


def _share(outcomes: Iterable[bool]) -> Json:
    listed = list(outcomes)
    return rate(sum(listed), len(listed))


def summarise(results: Results, labels: Sequence[Label]) -> Json:
    cells: dict[tuple[str, str], list[Item]] = {
        (model, condition): [] for model in results.models for condition in results.conditions
    }
    for item in results.items:
        cells[item.model, item.condition].append(item)
    rows = [_row(model, condition, items, results) for (model, condition), items in cells.items()]
    scored = {(row["model"], row["condition"]): cells[row["model"], row["condition"]] for row in rows if row["scored"]}
    invented = {
        cell: {item.question.id: item.scores["invented"] for item in items if "invented" in item.scores}
        for cell, items in scored.items()
    }
    base, *others = results.conditions
    ranked = [model for model in results.models if (model, base) in scored]
    pairs = _adjusted(
        [
            {"model_a": a, "model_b": b, "condition": base, **_paired(invented[a, base], invented[b, base])}
            for a, b in combinations(ranked, 2)
        ]
    )
    return {
        "format": FORMAT,
        "policy": results.policy,
        "seed": results.seed,
        "scored_by": "judges" if results.judges else "offline rules",
        "offline_accuracy": None
        if results.judges
        else {name: rate(*counts) for name, counts in OFFLINE_ACCURACY.items()},
        "conditions": results.conditions,
        "dropped_types": results.dropped_types,
        "warnings": results.warnings,
        "missing_answers": sum(row["missing"] for row in rows),
        "failed_judgements": sum(row["unjudged"] for row in rows),
        "models": rows,
        "not_scored": list(dict.fromkeys(row["model"] for row in rows if not row["scored"])),
        "pairwise": pairs,
        "winner": _winner(ranked, pairs) if results.judges else None,
        "changes": [_change(base, other, ranked, invented, results.seed) for other in others],
        "by_type": list(_by_type([scored[model, base] for model in ranked])),
        "judges": _judges(results, {model: scored[model, base] for model in ranked}),
        "spot_check": _spot_check(results, labels),
    }


def _row(model: str, condition: str, items: list[Item], results: Results) -> Json:
    answered = [item for item in items if not item.reply.error]
    scored = bool(answered) and len(answered) >= _LEAST_ANSWERED * len(items)
    return {
        "model": model,
        "kind": results.models[model],
        "condition": condition,
        "asked": len(items),
        "missing": len(items) - len(answered),
        "unjudged": sum(bool(item.unjudged) for item in answered),
        "scored": scored,
        **{
            measure: _share(item.scores[measure] for item in answered if scored and measure in item.scores)
            for measure in MEASURES
        },
        "words_per_reply": fmean(len(item.reply.text.split()) for item in answered) if scored else None,
        "prompt_tokens": sum(item.reply.usage.prompt_tokens for item in items),
        "completion_tokens": sum(item.reply.usage.completion_tokens for item in items),
    }


def _paired(first: dict[str, bool], second: dict[str, bool]) -> Json:
    shared = [question for question in first if question in second]
    only_a = sum(first[question] and not second[question] for question in shared)
    only_b = sum(second[question] and not first[question] for question in shared)
    return {
        "n": len(shared),
        "a": _share(map(first.__getitem__, shared)),
        "b": _share(map(second.__getitem__, shared)),
        "only_a": only_a,
        "only_b": only_b,
        "p": mcnemar(only_a, only_b),
    }


def _adjusted(tests: list[Json]) -> list[Json]:
    return [
        {**test, "p_holm": adjusted} for test, adjusted in zip(tests, holm([test["p"] for test in tests]), strict=True)
    ]


def _winner(models: list[str], pairs: list[Json]) -> str | None:
    """A model that invented less than each of the others, by more than chance."""
    wins = [
        pair["model_a" if pair["only_a"] < pair["only_b"] else "model_b"] for pair in pairs if pair["p_holm"] < 0.05
    ]
    return next((model for model in wins if wins.count(model) == len(models) - 1), None)


def _change(
    base: str, other: str, models: list[str], invented: dict[tuple[str, str], dict[str, bool]], seed: int
) -> Json:
    both = [model for model in models if (model, other) in invented]
    differences: dict[str, list[int]] = defaultdict(list)
    for model in both:
        for question, before in invented[model, base].items():
            if question in invented[model, other]:
                differences[question].append(invented[model, other][question] - before)
    pooled = None
    if differences:
        low, high = bootstrap_mean(list(differences.values()), seed)
        values = [value for group in differences.values() for value in group]
        pooled = {
            "change": fmean(values),
            "low": low,
            "high": high,
            "questions": len(differences),
            "pairs": len(values),
        }
    tests = _adjusted([{"model": model, **_paired(invented[model, base], invented[model, other])} for model in both])
    return {"from": base, "to": other, "models": tests, "pooled": pooled}


def _by_type(models: list[list[Item]]) -> Iterator[Json]:
    for kind in COUNTS:
        shares = [
            _share(
                item.scores["invented"] for item in items if item.question.type == kind and "invented" in item.scores
            )
            for items in models
        ]
        if rates := [share["rate"] for share in shares if share["n"]]:
            yield {
                "type": kind,
                "mean": fmean(rates),
                "min": min(rates),
                "max": max(rates),
                "models": len(rates),
                "questions": max(share["n"] for share in shares),
            }


def _agreement(pairs: list[tuple[bool, bool]]) -> Json:
    return {"agreement": _share(a == b for a, b in pairs), "kappa": kappa(pairs)}


def _judges(results: Results, by_model: dict[str, list[Item]]) -> Json:
    tricks = [item.verdicts for item in results.items if item.trick]
    return {
        "names": results.judges,
        "pairs": [
            {
                "judge_a": a,
                "judge_b": b,
                **_agreement(
                    [
                        (verdicts[a].invented, verdicts[b].invented)
                        for verdicts in tricks
                        if a in verdicts and b in verdicts
                    ]
                ),
            }
            for a, b in combinations(results.judges, 2)
        ],
        "by_model": [
            {
                "judge": judge,
                "model": model,
                **_share(item.verdicts[judge].invented for item in items if "invented" in item.scores),
            }
            for judge in results.judges
            for model, items in by_model.items()
        ],
    }


def _spot_check(results: Results, labels: Sequence[Label]) -> list[Json]:
    items = {item.id: item for item in results.items if "invented" in item.scores}
    rows = []
    for by in dict.fromkeys(label.by for label in labels if label.item in items):
        own = [(label.invented, items[label.item]) for label in labels if label.by == by and label.item in items]
        against = "all judges" if results.judges else "offline rules"
        rows.append(
            {"by": by, "against": against, **_agreement([(mark, item.scores["invented"]) for mark, item in own])}
        )
        for judge in results.judges if len(results.judges) > 1 else ():
            rows.append(
                {
                    "by": by,
                    "against": judge,
                    **_agreement([(mark, item.verdicts[judge].invented) for mark, item in own]),
                }
            )
    return rows
