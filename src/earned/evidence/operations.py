"""What one call asks for, where its tool's name does not say: a dispatched tool, SQL, HTTP, a shell or a script."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from msgspec import structs

from earned.conversation import Tool
from earned.evidence.bodies import opened
from earned.evidence.shell import command_line, line_of
from earned.evidence.tools import Profile, profile
from earned.language.naming import ALSO_NOUNS, READING, Effect, name_words, roles, verb_of

_INNER_TOOL = ("tool_name", "toolName", "tool", "function", "function_name", "name")
_INNER_ARGUMENTS = ("params", "arguments", "args", "input", "parameters", "tool_args")
_OPERATION = ("action", "operation", "op", "command", "method")
_SQL = re.compile(
    r"(?:^|;)\s*(?:with\b[^;]*?(?:\(\s*(?=update|delete|insert)|\)\s*(?=select|update|delete|insert)))?(?:(?P<read>select|show|describe|explain|pragma)\b|(?P<verb>insert|update|delete"
    r"|create|drop|alter|truncate|replace|grant|revoke)\s+(?:(?:into|from|table|index|view|if|not|exists|or|only)\s+)*"
    r"[`\"\[]?(?P<table>[\w.]+))(?P<rest>(?:[^;']|'[^']*')*)",
    re.I | re.S,
)
_SQL_VALUE = re.compile(r"(\w+)\s*=\s*(?:'([^']*)'|([\d.]+))")
_METHODS = {"GET": "get", "HEAD": "get", "POST": "create", "PUT": "update", "PATCH": "update", "DELETE": "delete"}
# What a program's own text shows that it may do.
_SAVES = re.compile(
    r"""open\([^)\n]*["'][wax]b?\+?["']|\.(?:save\w*|write\w*|to_(?:csv|excel|json|parquet)|dump|mkdir|makedirs|copy\w*"""
    r"|move|rename)\(|\s>>? ?[\w/.]+\.\w"
)
_REMOVES = re.compile(r"\b(?:os\.remove|unlink|rmtree|rmdir|rm)\b")
_REACHES_OUT = re.compile(
    r"\b(?:subprocess|os\.system|child_process|smtplib|boto3|curl|git|ssh)\b|\.(?:post|put|patch|delete|execute|send\w*)\("
)


class Operation(NamedTuple):
    tool: Profile
    arguments: Any
    #: It ran as a command, so that its exit code and its complaints tell how it went.
    in_shell: bool = False


def named(name: str, effect: Effect | None = None, *actions: str) -> Profile:
    """An operation that is what its name says, unless told otherwise."""
    found = profile(Tool(name))
    if effect is None:
        return found
    return structs.replace(found, effect=effect, actions=frozenset(actions), implied=frozenset(), is_cryptic=False)


def dispatched(tool: Profile, arguments: dict[str, Any]) -> Operation | None:
    """A tool that does many things is what each call asks of it: `billing(action="create")` writes."""
    does_one_thing = tool.verb and tool.verb not in ALSO_NOUNS and tool.verb not in ("run", "send")
    # Even so, a tool that books may only be asked whether it could.
    if does_one_thing and tool.actions.isdisjoint(("book", "order")):
        return None
    operation = _first_text(arguments, _OPERATION)[:60] or _kind_of_request(tool, arguments)
    verb = verb_of(name_words(operation))
    if does_one_thing:
        return Operation(named(tool.name, "read"), arguments) if verb in READING else None
    inner = _first_text(arguments, _INNER_TOOL)
    given = next((opened(arguments[key]) for key in _INNER_ARGUMENTS if key in arguments), None)
    if inner and " " not in inner and (isinstance(given, dict) or "tool_name" in arguments):
        return Operation(named(inner[:80]), given)
    if not verb or (tool.verb == "send" and verb not in READING):
        return None
    both = profile(Tool(f"{operation} {tool.name}"))
    effect: Effect = "read" if verb in READING else "write"
    return Operation(structs.replace(both, name=tool.name, effect=effect, terms=both.terms | tool.terms), arguments)


def _kind_of_request(tool: Profile, arguments: dict[str, Any]) -> str:
    """Under a vaguer key, such as `type`, a word that may be a noun counts only if the description has it too."""
    for key, value in arguments.items():
        if isinstance(value, str) and len(value) < 30 and (meant := roles(str(key)) & {"operation", "state"}):
            words = name_words(value)[:1]
            verb = verb_of(words)
            if verb and ("operation" in meant or (words[0].term in tool.terms - tool.name_terms)):
                return value
    return ""


def statements(sql: str) -> Iterator[Operation]:
    for statement in _SQL.finditer(sql[:20_000]):
        if statement["read"]:
            yield Operation(named("select", "read"), {"query": statement[0]})
        else:
            values = {key: text or digits for key, text, digits in _SQL_VALUE.findall(statement["rest"])}
            rest = {} if values else {"values": statement["rest"]}
            yield Operation(named(f"{statement['verb'].lower()} {statement['table']}"), values | rest)


def request(method: str, url: str, body: Any) -> Operation:
    """The method says what is done, unless the path ends in a verb: `POST /orders/7/cancel`."""
    path = urlsplit(url.replace("[", "")).path
    parts = [part for part in path.split("/") if part and not any(map(str.isdecimal, part))][-2:]
    own_verb = verb_of(name_words(" ".join(parts[-1:])))
    verb = _METHODS.get(method.upper(), "")
    if verb == "create" and own_verb and (own_verb not in ALSO_NOUNS or own_verb in READING):
        verb = ""
    tool = structs.replace(named(" ".join([verb, *parts]).strip()), name=f"{method.upper()} {path}")
    return Operation(tool, {"path_ids": path.split("/"), "sent": opened(body)})


def script(name: str, source: str | None) -> Operation:
    """A program that we cannot see, or that calls on others, may have done anything."""
    arguments = {"program": name, "content": source or ""}
    if source is None or _REACHES_OUT.search(source):
        return Operation(structs.replace(named(name), effect="unknown"), arguments, in_shell=True)
    actions = ["create", "update"] * bool(_SAVES.search(source)) + ["delete"] * bool(_REMOVES.search(source))
    return Operation(named(name, "write" if actions else "read", *actions), arguments, in_shell=True)


def operations(tool: Profile, arguments: Any, in_shell: Callable[[str], list[Operation]]) -> list[Operation]:
    if tool.settings.does is not None or tool.settings.effect == "read":
        return [Operation(tool, arguments)]
    fields = arguments if isinstance(arguments, dict) else {"command": arguments}
    if found := _within(tool, fields, in_shell):
        return found
    looks_up = bool(fields) and all("query" in roles(str(key)) for key in fields)
    if looks_up and not tool.settings.effect and (tool.effect == "unknown" or tool.verb in ALSO_NOUNS):
        return [Operation(named(tool.name, "read"), arguments)]
    return [Operation(tool, arguments)]


def _within(tool: Profile, fields: dict[str, Any], in_shell: Callable[[str], list[Operation]]) -> list[Operation]:
    if "shell" in roles(tool.name) and (line := command_line(fields)):
        return in_shell(line)
    sql = _first_text(fields, ("sql", "query", "statement", "command", "q"))
    if sql.lstrip().startswith("mutation"):
        return [Operation(named(tool.name, "write"), fields)]
    if ("database" in roles(tool.name) or "sql" in fields) and (found := list(statements(sql))):
        return found
    method, url = _first_text(fields, ("method",)), _first_text(fields, ("url", "path", "endpoint"))
    if url and method.upper() in _METHODS:
        return [request(method, url, next((fields[key] for key in ("body", "json", "data") if key in fields), None))]
    if "shell" in roles(tool.name) and (code := _first_text(fields, ("code", "script"))):
        return [script(tool.name, code)]
    if inner := dispatched(tool, fields):
        return [inner] if inner.arguments is fields else operations(inner.tool, inner.arguments, in_shell)
    # Only where its whole name says that it is a shell: `run_report` is given no command.
    if all("shell" in roles(word) for word in tool.name.split("_")) and (line := line_of(fields)):
        return in_shell(line)
    return []


def _first_text(fields: dict[str, Any], keys: tuple[str, ...]) -> str:
    return next((fields[key] for key in keys if isinstance(fields.get(key), str)), "")
