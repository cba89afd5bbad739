"""Sums that a reply or a call writes out, worked again."""

from __future__ import annotations

import ast
import operator
import re
from collections.abc import Callable, Iterator
from decimal import Decimal
from typing import NamedTuple

from earned.language.quantities import Figure

_OPERATIONS: dict[type, Callable[[Decimal, Decimal], Decimal]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}
_SIGNS = str.maketrans({"×": "*", "x": "*", "÷": "/", "–": "-"})
_LABEL = re.compile(r"\([^()+*=#]*\)|/[a-z]+|\b(?!x\b)[A-Za-z][A-Za-z']*|[\u4e00-\u9fff]+")
_OPERAND = r"\(* ?#\d+ ?\)*"
_EXPRESSION = rf"{_OPERAND}(?: ?[-+*/] ?{_OPERAND}){{1,30}}"
_SHOWN = re.compile(
    rf"(?P<sum>{_EXPRESSION}) ?= ?-?#(?P<result>\d+)(?!\d| ?[-+*/] ?\(?#)"
    rf"|#(?P<first>\d+) ?(?:= ?(?P<after>{_EXPRESSION})|\((?P<inside>{_EXPRESSION})(?: ?=[^()]*)?\))"
)
_ARITHMETIC = re.compile(r'"(?!\d+-\d+-\d)([-+*/(). \d]*\d[ )]*[-+*/][ (]*\d[-+*/(). \d]*)"')


class ShownSum(NamedTuple):
    result: Figure
    operands: list[Figure]
    value: Decimal
    #: The sum with a `{}` for each of its parts.
    template: str
    parts: tuple[float, ...]

    @property
    def is_wrong(self) -> bool:
        result = self.result
        if result.kind == "duration" and any(
            one.kind == "duration" and one.unit != result.unit for one in self.operands
        ):
            return False
        scale = 100 if result.kind == "percent" and self.value <= 1 else 1
        return abs(self.value * scale - result.value) > Decimal("0.51")


def written_sum(arguments: str) -> str:
    """The arithmetic that a calculator was given, if any."""
    found = _ARITHMETIC.search(arguments[:300])
    return found[1] if found else ""


def evaluate(expression: str) -> Decimal | None:
    """The value of plain arithmetic, or None if it is anything else."""

    def value(node: ast.expr) -> Decimal:
        if isinstance(node, ast.Constant) and isinstance(node.value, int | float):
            return Decimal(str(node.value))
        if isinstance(node, ast.BinOp) and type(node.op) in _OPERATIONS:
            return _OPERATIONS[type(node.op)](value(node.left), value(node.right))
        raise ValueError(expression)

    try:
        return value(ast.parse(expression.strip(), mode="eval").body) if len(expression) < 500 else None
    except (ValueError, SyntaxError, ArithmeticError, RecursionError):
        return None


def shown_sums(text: str, figures: list[Figure], offset: int) -> Iterator[ShownSum]:
    """Each "a + b = c" or "c (a + b)" in a sentence that starts at `offset`."""
    if len(figures) < 3 or not re.search(r"[+×*÷=]| x ", text):
        return
    pieces, position = [], 0
    for index, figure in enumerate(figures):
        pieces += [text[position : figure.start - offset].replace("#", " "), f"#{index} "]
        position = figure.end - offset
    skeleton = re.sub(r" +", " ", _LABEL.sub(" ", "".join([*pieces, text[position:]])).translate(_SIGNS))
    for match in _SHOWN.finditer(skeleton):
        expression = match["sum"] or match["after"] or match["inside"]
        operands = [figures[int(index)] for index in re.findall(r"#(\d+)", expression)]
        if (
            any(item.kind == "money" for item in operands)
            and "*" not in expression
            and any(item.kind == "percent" for item in operands)
        ):
            # "$3.99 + 1%" does not say of what.
            continue
        numbers = iter(f"{item.value / 100 if item.kind == 'percent' else item.value:f}" for item in operands)
        written = re.sub(r"#\d+ ?", lambda _, numbers=numbers: next(numbers) + " ", expression).strip()
        if (value := evaluate(written)) is not None:
            template = re.sub(r"[\d.]+", "{}", written)
            parts = tuple(map(float, re.findall(r"[\d.]+", written)))
            yield ShownSum(figures[int(match["result"] or match["first"])], operands, abs(value), template, parts)
