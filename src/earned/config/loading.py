"""Reads a YAML file into a typed structure, or says where and why it cannot."""

from __future__ import annotations

import re
import types
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin

import msgspec
import yaml

from earned.errors import InputError, suggest
from earned.files import FilePath, read_text

T = TypeVar("T")
Place = tuple[str | int, ...]

MAX_VALUES = 2_000_000
MAX_DEPTH = 100

_Base: Any = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


class Loader(_Base):  # type: ignore[misc]
    """YAML 1.2's reading of bare words: `off`, `no`, `10:30` and dates stay text."""


Loader.yaml_implicit_resolvers = {
    first: [(tag, pattern) for tag, pattern in resolvers if tag.endswith((":null", ":merge"))]
    for first, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
}
for _tag, _pattern, _firsts in (
    ("bool", r"^(?:true|True|TRUE|false|False|FALSE)$", "tTfF"),
    ("int", r"^[-+]?(?:0|[1-9][0-9_]{0,30})$", "-+0123456789"),
    ("float", r"^[-+]?[0-9]*\.[0-9]+$", "-+.0123456789"),
):
    Loader.add_implicit_resolver(f"tag:yaml.org,2002:{_tag}", re.compile(_pattern), list(_firsts))


def _hint(text: str, line: int | None) -> str:
    """Names the causes that cannot be seen in an editor."""
    near = "\n".join(text.split("\n")[max(0, (line or 0) - 2) : line or 0])
    if re.search(r"(?m)^ *\t", near):
        return "; indent with spaces, not tabs"
    return "; replace the non-breaking space on or above this line" if "\u00a0" in near else ""


class Document:
    """A parsed YAML file that remembers its lines."""

    def __init__(self, path: FilePath) -> None:
        self.file = str(path)
        self.text = text = read_text(path)
        loader = None
        try:
            self._check_depth(text)
            loader = Loader(text)
            self._root = loader.get_single_node()
            self._count(self._root, {})
            self.data: Any = loader.construct_document(self._root) if self._root else {}
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else None
            raise InputError(f"is not valid YAML: {error.problem}{_hint(text, line)}", self.file, line) from error
        except yaml.YAMLError as error:
            raise InputError(f"is not valid YAML: {error}", self.file) from error
        finally:
            if loader is not None:
                loader.dispose()

    def convert(self, kind: type[T]) -> T:
        try:
            return msgspec.convert(self.data, kind)
        except msgspec.ValidationError:
            raise self.error(*diagnose(self.data, kind)) from None

    def error(self, place: Place, cause: str) -> InputError:
        return InputError(describe(place, cause), self.file, self.line(place))

    def line(self, place: Place) -> int:
        """The line of `place`, or of the nearest parent that the file holds."""
        node = self._root
        line = node.start_mark.line if node else 0
        for step in place:
            if isinstance(node, yaml.MappingNode):
                pair = next((pair for pair in node.value if pair[0].value == str(step)), None)
                if pair is None:
                    break
                line, node = pair[0].start_mark.line, pair[1]
            elif isinstance(node, yaml.SequenceNode) and isinstance(step, int):
                node = node.value[step]
                line = node.start_mark.line
        return int(line) + 1

    def _check_depth(self, text: str) -> None:
        # Checked on events first: the C composer would overflow its stack.
        depth = 0
        for event in yaml.parse(text, Loader):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_DEPTH:
                raise InputError(f"is nested more than {MAX_DEPTH} deep", self.file)

    def _count(self, node: Any, sizes: dict[int, int]) -> int:
        """The number of values once aliases are expanded. Also refuses a key that is given twice."""
        if not isinstance(node, yaml.CollectionNode):
            return 1
        if id(node) not in sizes:
            sizes[id(node)] = MAX_VALUES
            children = node.value
            if isinstance(node, yaml.MappingNode):
                seen = set()
                for key, _ in node.value:
                    if str(key.value) in seen and isinstance(key, yaml.ScalarNode):
                        raise InputError(f"`{key.value}` is given twice", self.file, key.start_mark.line + 1)
                    seen.add(key.value if isinstance(key, yaml.ScalarNode) else "")
                children = [child for pair in node.value for child in pair]
            sizes[id(node)] = 1 + sum(self._count(child, sizes) for child in children)
        if sizes[id(node)] > MAX_VALUES:
            raise InputError(f"its aliases expand to more than {MAX_VALUES:,} values", self.file)
        return sizes[id(node)]


def describe(place: Place, cause: str) -> str:
    path = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in place).removeprefix(".")
    return f"{path}: {cause}" if path else cause


def convert(data: object, kind: type[T], name: str) -> T:
    """Like `Document.convert`, for data that came from somewhere other than a YAML file."""
    try:
        return msgspec.convert(data, kind)
    except msgspec.ValidationError:
        raise InputError(describe(*diagnose(data, kind, (name,)))) from None


def diagnose(data: Any, kind: Any, place: Place = ()) -> tuple[Place, str]:
    """Find the innermost value that does not fit: msgspec's own paths leave out the keys of mappings."""
    children: list[tuple[str | int, Any, Any]] = []
    for option in _options(kind):
        origin, arguments = get_origin(option), get_args(option)
        if origin is Literal and isinstance(data, str) and data not in arguments:
            return place, f"`{data}` is not valid here; {suggest(data, arguments)}"
        if isinstance(data, dict) and isinstance(option, type) and issubclass(option, msgspec.Struct):
            fields = {field.encode_name: field.type for field in msgspec.structs.fields(option)}
            for key in data:
                if key not in fields:
                    return (*place, str(key)), f"unknown key `{key}`; {suggest(str(key), fields)}"
            children = [(key, value, fields[key]) for key, value in data.items()]
        elif isinstance(data, dict) and origin is dict:
            children = [
                (str(key), *part) for key, value in data.items() for part in zip((key, value), arguments, strict=True)
            ]
        elif isinstance(data, list) and origin in (list, tuple):
            children = [(index, value, arguments[0]) for index, value in enumerate(data)]
    for step, value, child_kind in children:
        if _complaint(value, child_kind):
            return diagnose(value, child_kind, (*place, step))
    return place, _complaint(data, kind)


def _options(kind: Any) -> tuple[Any, ...]:
    if get_origin(kind) is Annotated:
        return _options(get_args(kind)[0])
    return get_args(kind) if get_origin(kind) in (Union, types.UnionType) else (kind,)


def _complaint(data: Any, kind: Any) -> str:
    try:
        msgspec.convert(data, kind)
    except msgspec.ValidationError as error:
        text = str(error).replace("Object missing required field", "missing key")
        for theirs, ours in (("object", "mapping"), ("array", "list"), ("str", "text"), ("null", "nothing")):
            text = re.sub(rf"(?<=[` ]){theirs}(?=`| \|)", ours, text)
        return re.sub(r"^Expected", "expected", text)
    return ""
