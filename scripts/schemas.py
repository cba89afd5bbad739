"""Writes the JSON Schemas from the types that load the YAML files: `python -m scripts.schemas`."""

import inspect
import json
import re

import msgspec

from earned.bench.outline import OutlineFile
from earned.bench.study import StudyFile
from earned.cli.common import DATA
from earned.config.section import Section
from earned.config.settings import Settings
from earned.reward.fixtures import FixtureFile
from earned.suite.schema import SuiteFile

FILES = {"earned": Settings, "suite": SuiteFile, "study": StudyFile, "outline": OutlineFile, "fixtures": FixtureFile}


def _sections(kind: type = Section) -> dict[str, type]:
    return {
        name: found for sub in kind.__subclasses__() for name, found in {sub.__name__: sub, **_sections(sub)}.items()
    }


def _comments(kind: type) -> dict[str, str]:
    """The `#:` comment above each field, for editors to show."""
    source = "".join(inspect.getsource(base) for base in reversed(kind.__mro__) if issubclass(base, Section))
    said = {
        name: " ".join(re.findall("#: (.*)", lines)) for lines, name in re.findall(r"((?: +#: .*\n)+) +(\w+):", source)
    }
    return {field.encode_name: said[field.name] for field in msgspec.structs.fields(kind) if field.name in said}


def schema_text(name: str) -> str:
    schema, sections = msgspec.json.schema(FILES[name]), _sections()
    for title, definition in schema["$defs"].items():
        for key, comment in _comments(sections[title]).items():
            definition["properties"][key]["description"] = comment
    return json.dumps({"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}, indent=1) + "\n"


if __name__ == "__main__":
    (DATA / "schemas").mkdir(exist_ok=True)
    for name in FILES:
        (DATA / "schemas" / f"{name}.schema.json").write_text(schema_text(name), encoding="utf-8")
