"""Bots that run their own tools: a command, an HTTP endpoint or a Python function."""

from __future__ import annotations

import inspect
import json
import os
import shutil
import signal
import subprocess
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from copy import deepcopy
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from earned.bots.base import Answer, Journal
from earned.bots.client import read_usage
from earned.bots.credentials import Credentials
from earned.bots.faults import CallFailed
from earned.config.bots import BotSettings
from earned.errors import InputError
from earned.formats.chat import to_chat
from earned.formats.conversations import read_conversation
from earned.formats.values import Json, parse_json
from earned.functions import finish, load_function
from earned.sandbox import Sandbox
from earned.sandbox.trace import with_calls


class NoReplyInData(CallFailed):
    """Data where a reply should be: a fault in a bot, and a verdict from a judge."""

    def __init__(self, cause: str, data: object) -> None:
        super().__init__(cause)
        self.data = data


class CommandBot:
    def __init__(self, settings: BotSettings, folder: Path) -> None:
        self._settings = settings
        # A script may lie beside the suite rather than in the working folder.
        self._command = [
            str((folder / part).resolve()) if _only_in(folder, part) else part for part in settings.command
        ]
        if shutil.which(self._command[0]) is None:
            raise InputError(f"the program `{self._command[0]}` was not found, or cannot be run")
        self._running: set[subprocess.Popen[bytes]] = set()

    @property
    def files(self) -> list[Path]:
        """The scripts that it names."""
        return [Path(part) for part in self._command if os.path.isfile(part)]  # noqa: PTH113 - this never raises

    def close(self) -> None:
        for process in list(self._running):
            _kill(process)

    def answer(self, messages: list[Json], sandbox: Sandbox, journal: Journal | None = None) -> Answer:
        pipe = subprocess.PIPE
        request = json.dumps(_request(self._settings, messages)).encode() + b"\n"
        with subprocess.Popen(self._command, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True) as process:
            self._running.add(process)
            try:
                output, complaint = process.communicate(request, self._settings.timeout)
            except subprocess.TimeoutExpired:
                _kill(process)
                raise CallFailed(f"the command gave no answer within {self._settings.timeout:g} s") from None
            finally:
                self._running.discard(process)
        if process.returncode:
            raise CallFailed(
                f"the command exited with {process.returncode}: {complaint.decode(errors='replace').strip()[-300:]}"
            )
        return _read_text(output.decode("utf-8-sig", errors="replace"), self._settings.reply_path)


def _only_in(folder: Path, name: str) -> bool:
    return os.path.isfile(folder / name) and not os.path.exists(name)  # noqa: PTH110, PTH113 - these never raise


def _kill(process: subprocess.Popen[bytes]) -> None:
    """With its children, which would keep the pipes open."""
    with suppress(OSError):
        if hasattr(os, "killpg"):
            os.killpg(process.pid, signal.SIGKILL)
        process.kill()


class UrlBot:
    def __init__(self, settings: BotSettings) -> None:
        from earned.bots.endpoint import Endpoint

        self._settings = settings
        self._endpoint = Endpoint(settings.url, settings, Credentials(settings))

    def close(self) -> None:
        self._endpoint.close()

    def answer(self, messages: list[Json], sandbox: Sandbox, journal: Journal | None = None) -> Answer:
        return _read_text(self._endpoint.post(_request(self._settings, messages)), self._settings.reply_path)


class PythonBot:
    """A function that asks for `call_tool(name, arguments)` may use the suite's sandbox."""

    def __init__(self, settings: BotSettings, folder: Path, function: Callable[..., Any] | None = None) -> None:
        self._settings = settings
        self._function = function or load_function(settings.python, folder)
        self._uses_sandbox = "call_tool" in inspect.signature(self._function).parameters

    @property
    def files(self) -> list[Path]:
        """The file of its module, if there is one."""
        file = Path(getattr(inspect.getmodule(self._function), "__file__", None) or "")
        return [file] if file.is_file() else []

    def close(self) -> None:
        """A running function cannot be stopped. Its thread ends with the process."""

    def answer(self, messages: list[Json], sandbox: Sandbox, journal: Journal | None = None) -> Answer:
        future: Future[Any] = Future()
        first = len(sandbox.calls)
        extra = {"call_tool": sandbox.call} if self._uses_sandbox else {}

        def run() -> None:
            try:
                future.set_result(finish(self._function(deepcopy(_request(self._settings, messages)), **extra)))
            except BaseException as error:
                future.set_exception(error)

        threading.Thread(target=run, daemon=True).start()
        if not wait([future], self._settings.timeout).done:
            raise CallFailed(f"the function gave no answer within {self._settings.timeout:g} s")
        if (error := future.exception()) is not None:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            place = f"{Path(frame.filename).name}:{frame.lineno}"
            raise CallFailed(f"the function raised {type(error).__name__}: {error} ({place})")
        value = future.result()
        answer = (_read_text if isinstance(value, str) else _read_value)(value, self._settings.reply_path)
        return _with_sandbox(answer, sandbox, first) if self._uses_sandbox and sandbox.tools else answer


def _with_sandbox(answer: Answer, sandbox: Sandbox, first: int) -> Answer:
    """What went through `call_tool` is the trace, whatever the function tells of it."""
    told = read_conversation({"messages": answer.messages}).messages
    return replace(
        answer,
        messages=list(map(to_chat, with_calls(told, sandbox.calls[first:], first))),
        has_trace=True,
        ledger=sandbox.ledger if answer.ledger is None and sandbox.keeps_ledger else answer.ledger,
    )


def _request(settings: BotSettings, messages: list[Json]) -> Any:
    def filled(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: filled(inner) for key, inner in value.items()}
        if isinstance(value, list):
            return list(map(filled, value))
        if value == "{{messages}}":
            return messages
        return value.replace("{{message}}", messages[-1]["content"]) if isinstance(value, str) else value

    return {"messages": messages} if settings.request is None else filled(settings.request)


def _read_text(text: str, reply_path: str) -> Answer:
    text = text.strip()
    if not reply_path and not text.startswith(('{"', "{\n", "{\r", "{ ")):
        return _spoken(text)
    try:
        return _read_value(parse_json(text), reply_path)
    except InputError as error:
        raise CallFailed(f"the bot's answer {error.cause}") from None


def _read_value(value: Any, reply_path: str) -> Answer:
    if reply_path:
        return _spoken(_follow(value, reply_path))
    if not isinstance(value, dict) or "messages" not in value:
        raise NoReplyInData("the bot's answer has no `messages`; answer with plain text, or set `reply_path`", value)
    try:
        conversation = read_conversation(value)
    except InputError as error:
        raise CallFailed(f"the bot's answer cannot be read: {error.cause}") from None
    if any(message.role in ("user", "system") for message in conversation.messages):
        raise CallFailed("the bot's answer holds a user or system message; return only its new messages")
    usage = read_usage(value.get("usage"))
    return Answer(
        list(map(to_chat, conversation.messages)),
        conversation.has_trace,
        value.get("ledger"),
        usage,
        usage.prompt_tokens,
    )


def _spoken(text: str) -> Answer:
    return Answer([{"role": "assistant", "content": text}], has_trace=False)


def _follow(value: Any, path: str) -> str:
    for step in path.removeprefix("$.").replace("[", ".").replace("]", "").split("."):
        try:
            value = value[int(step) if isinstance(value, list) else step]
        except (LookupError, TypeError, ValueError):
            held = f"; there it has: {', '.join(map(str, value))[:200]}" if isinstance(value, dict) else ""
            raise CallFailed(f"the bot's answer has no `{step}` on the path `{path}`{held}") from None
    if not isinstance(value, str):
        raise NoReplyInData(f"what the bot's answer holds at `{path}` is not text", value)
    return value
