"""Fits how the local judge weighs its model against code: `python -m training.local_judge`. Needs the `local` extra.

Prints the weights for `earned/judges/local.py`. Code's doubt is taken from a reader that never saw the business.
"""

from sklearn.linear_model import LogisticRegression

from earned.config.settings import Settings
from earned.judges.local import WORTH_ASKING, LocalJudge, logit
from earned.language.english import ENGLISH
from training import inventions
from training.corpus import policy_cases

FOLDS = 4


def main() -> None:
    clauses = list(inventions.examples(policy_cases()))
    businesses = sorted({inventions.business(clause.case) for clause in clauses})
    judge = LocalJudge(Settings().local_judge)
    rows, labels = [], []
    for fold in range(FOLDS):
        unseen = set(businesses[fold::FOLDS])
        reader = inventions.fit_invention_reader([c for c in clauses if inventions.business(c.case) not in unseen])
        for clause in clauses:
            doubt = reader.probability(clause.features)
            if (
                inventions.business(clause.case) in unseen
                and clause.sentence.language is ENGLISH
                and WORTH_ASKING <= doubt < 0.9
            ):
                rows.append([logit(doubt), *map(logit, judge.entailment(clause.clause, clause.sentence, clause.turn))])
                labels.append(clause.invented)
    model = LogisticRegression().fit(rows, labels)
    print(
        tuple(round(float(weight), 2) for weight in [*model.coef_[0], *model.intercept_]), f"from {len(rows)} clauses"
    )


if __name__ == "__main__":
    main()
