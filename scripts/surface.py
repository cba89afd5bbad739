"""Lists all that a user's program may rely on: `python -m scripts.surface > tests/released/VERSION/surface.txt`."""

import dataclasses
import inspect
import json
from collections.abc import Iterator
from importlib import import_module

import click

from earned.cli import earned
from earned.cli.common import DATA

MODULES = ["", ".stats", ".shop", *(f".integrations.{name}" for name in ("trl", "verl", "verifiers", "inspect_ai"))]


def _python(name: str, value: object) -> Iterator[str]:
    yield name
    if dataclasses.is_dataclass(value):
        yield from (f"{name}.{field.name}" for field in dataclasses.fields(value))
    if inspect.isclass(value):
        for key, member in vars(value).items():
            special = key in ("__init__", "__call__") and not dataclasses.is_dataclass(value)
            if (special or key[0] != "_") and (inspect.isfunction(member) or isinstance(member, property)):
                yield from _python(f"{name}.{key}", member)
    elif inspect.isfunction(value):
        for place, parameter in enumerate(inspect.signature(value).parameters.values()):
            position = "" if parameter.kind is parameter.KEYWORD_ONLY else f"{place}: "
            yield f"{name}({position}{parameter.replace(annotation=parameter.empty)})"


def _commands(name: str, command: click.Command) -> Iterator[str]:
    yield name
    for parameter in command.params:
        choices = getattr(parameter.type, "choices", [""])
        yield from (f"{name} {flag} {choice}".strip() for flag in parameter.opts for choice in choices)
    for key, inner in getattr(command, "commands", {}).items():
        yield from _commands(f"{name} {key}", inner)


def surface() -> set[str]:
    found = set(_commands("$ earned", earned))
    for module in (import_module(f"earned{name}") for name in MODULES):
        for name in module.__all__:
            found.update(_python(f"{module.__name__}.{name}", getattr(module, name)))
    for path in (DATA / "schemas").iterdir():
        for section in json.loads(path.read_text(encoding="utf-8"))["$defs"].values():
            found.update(f"yaml {section['title']}.{key}" for key in section["properties"])
    return found


if __name__ == "__main__":
    print("\n".join(sorted(surface())))
