"""The branches of a verifiers trace as one history, in the order in which it happened."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import takewhile
from typing import Any, NamedTuple

from earned.caching import lazy
from earned.formats.parts import result_text
from earned.formats.values import Json, as_text, inner, objects, structure


class View(NamedTuple):
    messages: list[Json]
    start: int


@dataclass(eq=False)
class _Node:
    """A message after one particular context. Branches that share both share the node."""

    message: Json
    sampled: bool
    parent: _Node | None
    time: int

    @property
    def role(self) -> str:
        return as_text(self.message.get("role"))

    @lazy
    def text(self) -> str:
        return as_text(result_text(self.message.get("content"))).strip()

    @property
    def calls(self) -> list[Json]:
        return objects(self.message.get("tool_calls"), "`tool_calls`")

    @property
    def caller(self) -> _Node:
        return next((node for node in self.ancestors() if node.role == "assistant"), self)

    @lazy
    def gist(self) -> str:
        """What a copy keeps, though the harness may have cut its text or written its arguments anew."""
        if self.role == "tool":
            place = sum(1 for _ in takewhile(lambda node: node.role == "tool", self.ancestors()))
            return as_text([place, self.message.get("tool_call_id")])
        calls = [{**call, "arguments": structure(call.get("arguments"))} for call in self.calls]
        return as_text([self.role, calls or self.text])

    def ancestors(self) -> Iterator[_Node]:
        node = self.parent
        while node:
            yield node
            node = node.parent


class History:
    def __init__(self, trace: Any) -> None:
        times = {id(node): time for time, node in enumerate(trace.nodes)}
        known: dict[tuple[_Node | None, bool, str], _Node] = {}
        self._paths: list[list[_Node]] = []
        self._trained: list[list[_Node]] = []
        for branch in trace.branches if trace.nodes else ():
            path: list[_Node] = []
            for given in branch.nodes:
                node = _Node(inner(given.message), given.sampled, path[-1] if path else None, times[id(given)])
                path.append(known.setdefault((node.parent, node.sampled, as_text(node.message)), node))
            if getattr(branch, "trainable", True):
                self._trained.append(path)
            elif path[-1].sampled:
                # The harness threw this answer away, and ran none of its calls.
                path.pop()
            self._paths.append(path)
        self._nodes = sorted({node for path in self._paths for node in path}, key=lambda node: node.time)
        self._spoken = {node for path in self._trained for node in path if node.sampled}
        self._last_words = [path[-1] for path in self._paths if path and path[-1].sampled and path[-1].text]
        answers: dict[_Node | None, list[_Node]] = {}
        for node in self._nodes:
            if node.sampled:
                answers.setdefault(node.parent, []).append(node)
        #: For each answer, the others to the very same context.
        self._rivals = {one: set(group) - {one} for group in answers.values() if len(group) > 1 for one in group}

    def wholes(self) -> Iterator[View]:
        """With all the trained words; then with only those that can have reached the user, if they are fewer."""
        yield self._view(self._nodes, self._spoken)
        unheard = {node for node in self._last_words if any(_quotes(other, node) for other in self._nodes)}
        replaced = {node for node, rivals in self._rivals.items() if any(one.time > node.time for one in rivals)}
        kept = {node for path in self._trained if replaced.isdisjoint(path) for node in path}
        if (heard := (self._spoken & kept) - unheard) != self._spoken:
            yield self._view(self._nodes, heard)

    def alternatives(self) -> Iterator[View]:
        """Each trained branch that has a rival, without what was done there: it cannot have known of that."""
        for path in self._trained:
            if rivals := {rival for node in path for rival in self._rivals.get(node, ())}:
                seen = {node for other in self._paths if rivals.isdisjoint(other) for node in other}
                yield self._view([node for node in self._nodes if node in seen], set(path))

    def _view(self, nodes: list[_Node], spoken: Collection[_Node]) -> View:
        start = next((place for place, node in enumerate(nodes) if node.sampled), len(nodes))
        messages: list[Json] = []
        first: dict[object, _Node] = {}
        originals: dict[_Node, _Node] = {}
        for place, node in enumerate(nodes):
            # A branch opens by repeating earlier messages. Each counts once, where it first stood.
            caller = originals.get(node.caller, node)
            key = caller if node.role == "tool" else None, node.gist
            if place < start or node.sampled or key not in first or first[key] in node.ancestors():
                first[key] = node
                messages.append(self._written(node, caller, place < start or (node.sampled and node in spoken)))
            originals[node] = first[key]
        return View(messages, start)

    def _written(self, node: _Node, caller: _Node, with_words: bool) -> Json:
        if node.role == "assistant":
            calls = [{**call, "id": _call_id(node, call.get("id"))} for call in node.calls]
            return {**(node.message if with_words else {"role": "assistant"}), "tool_calls": calls}
        if node.role == "tool":
            return {**self._without_quotes(node), "tool_call_id": _call_id(caller, node.message.get("tool_call_id"))}
        return self._without_quotes(node)

    def _without_quotes(self, node: _Node) -> Json:
        """A summary or a sub-agent's report comes back as input, and is still the policy's own word."""
        quoted = [words.text for words in self._last_words if _quotes(node, words)]
        if not quoted:
            return node.message
        return {**node.message, "content": node.text.replace(max(quoted, key=len), "")}


def _quotes(node: _Node, words: _Node) -> bool:
    if node.time <= words.time or node.role == "assistant":
        return False
    # Were part of a result taken for a quotation, the policy could strike "error" from it by saying that.
    return node.text == words.text if node.role == "tool" else words.text in node.text


def _call_id(node: _Node, given: str | None) -> str | None:
    """Branches that run side by side may number their calls alike."""
    return f"{node.time}:{given}" if given else None
