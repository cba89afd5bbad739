"""Reads figures from Recognizers-Text's public cases: `python -m evaluation.figures FOLDER`."""

import json
import re
import sys
from decimal import Decimal, InvalidOperation
from pathlib import Path

from earned.language.clauses import figures_of
from earned.language.quantities import Figure

_SECONDS = {"second": 1, "minute": 60, "hour": 3600, "day": 86400, "business day": 86400, "week": 604800}
_SECONDS |= {"month": 2592000, "year": 31536000}


def expected(result: dict) -> Decimal | None:
    value = result["Value"]["FutureResolution"]["duration"] if "Value" in result else result["Resolution"]["value"]
    # We count money in whole units.
    scale = 100 if result.get("Resolution", {}).get("unit") in ("Cent", "Pence", "Penny") else 1
    try:
        return Decimal(re.sub("[%,]", "", value or "")) / scale
    except InvalidOperation:
        return None


def comparable(figure: Figure) -> Decimal:
    return figure.value * _SECONDS[figure.unit] if figure.kind == "duration" else figure.value


if __name__ == "__main__":
    for path in sorted(Path(sys.argv[1]).glob("*.json")):
        outcomes = [
            value in {comparable(figure) for figure in figures_of(case["Input"]) if figure.kind != "count"}
            for case in json.loads(path.read_text(encoding="utf-8-sig"))
            for result in case["Results"]
            if (value := expected(result)) is not None
        ]
        print(f"{path.stem:18} {sum(outcomes)}/{len(outcomes)}")
