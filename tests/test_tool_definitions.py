"""A model is told of tools in a form that every server takes, and the suite never notices."""

import re

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from jsonschema import Draft202012Validator
from models import HELLO, client
from server import Raw, call
from suites import CASE, steps, suite

from earned.bots.tool_names import ToolNames
from earned.bots.tool_schemas import mended_tool
from earned.config.sandbox import SandboxTool
from earned.sandbox import Sandbox

STRING, INTEGER = {"type": "string"}, {"type": "integer"}


def tools(*names, parameters=None):
    return Sandbox(SandboxTool(name=name, parameters=parameters) for name in names).definitions()


@given(st.lists(st.text("a._/ -1退", max_size=4) | st.text(min_size=60, max_size=70), unique=True, max_size=8))
@example(["order.get", "order/get", "order_get", "退款", "查询", "a" * 64 + "1", "a" * 64 + "2", "", "a\n"])
def test_names_are_safe_distinct_and_mapped_back(own):
    names = ToolNames(tools(*own), [])
    sent = [names.sent_tool(tool)["function"]["name"] for tool in tools(*own)]
    assert all(re.fullmatch("[A-Za-z_][A-Za-z0-9_-]{0,63}", name) for name in sent)
    assert [names.received(call(name))["tool_calls"][0]["function"]["name"] for name in sent] == own


def test_colliding_tools_each_get_their_own_calls(cli, serve):
    def script(body):
        dotted, plain = (tool["function"]["name"] for tool in body["tools"])
        return steps(call(dotted), "hi" if plain == "order_get" else "renamed")(body)

    server = serve(script)
    expect = {"reply": ["hi"], "calls": ["order.get"], "forbid": ["order_get"]}
    suite(server, {**CASE, "expect": expect}, tools=[{"name": "order.get", "returns": 1}, {"name": "order_get"}])
    assert cli("test", "--runs", 1).code == 0
    asked, answered = server.requests[1]["messages"][1:]
    assert asked["tool_calls"][0]["function"]["name"] == server.requests[1]["tools"][0]["function"]["name"]
    assert answered["content"] == "1"


@pytest.mark.parametrize("api", ["chat", "responses"])
def test_the_history_and_a_forced_choice_use_the_safe_names(serve, api):
    server = serve(Raw(200, {"choices": [{"message": {"content": "Hi"}}], "output": []}))
    asked = {"role": "assistant", "tool_calls": [{"id": "1", "function": {"name": "old.tool", "arguments": "{}"}}]}
    history = [*HELLO, asked, {"role": "tool", "tool_call_id": "1", "name": "old.tool", "content": "ok"}]
    with client(server, api=api, parameters={"tool_choice": {"function": {"name": "order.get"}}}) as model:
        model.complete(history, tools("order.get"))
    sent = str(server.requests)
    assert ("." in sent, "old_tool" in sent, sent.count("order_get")) == (False, True, 2)
    assert asked["tool_calls"][0]["function"]["name"] == "old.tool"


def test_a_name_that_is_lost_goes_into_the_description():
    offered = tools("退款", "order.get")
    assert [ToolNames(offered, []).sent_tool(tool)["function"]["description"] for tool in offered] == ["退款", ""]


def mended(parameters):
    schema = mended_tool(*tools("t", parameters=parameters))["function"]["parameters"]
    Draft202012Validator.check_schema(schema)
    return schema


@pytest.mark.parametrize(
    ("written", "schema"),
    [
        ("str", STRING),
        ("Float", {"type": "number"}),
        ("array", {"type": "array", "items": {}}),
        ("list[int]", {"type": "array", "items": INTEGER}),
        ("string[]", {"type": "array", "items": STRING}),
        (["str"], {"type": "array", "items": STRING}),
        ("Optional[int]", INTEGER),
        ("int | None", {"anyOf": [INTEGER, {"type": "null"}]}),
        ("dict[str, int | str]", {"type": "object"}),
        ("open | closed", {**STRING, "description": "open | closed"}),
        ("the order's id", {**STRING, "description": "the order's id"}),
        (None, {}),
        ({"type": ["string", None]}, {"type": ["string", "null"]}),
        ({"type": "list", "items": {"type": "int"}, "maxItems": 2}, {"type": "array", "items": INTEGER, "maxItems": 2}),
        ({"street": "str"}, {"type": "object", "properties": {"street": STRING}}),
        ({"anyOf": [{"type": "array"}]}, {"anyOf": [{"type": "array", "items": {}}]}),
    ],
)
def test_a_parameter_is_mended(written, schema):
    assert mended({"p": written}) == {"type": "object", "properties": {"p": schema}}


@pytest.mark.parametrize(
    "written",
    [
        {"id": {"type": "str", "required": True}},
        {"properties": {"id": "str"}, "required": ["id"]},
        {"type": "dict", "properties": {"id": STRING}, "required": "id"},
    ],
)
def test_what_is_required_is_listed(written):
    assert mended(written) == {"type": "object", "properties": {"id": STRING}, "required": ["id"]}


def test_a_valid_schema_stays_as_it_is():
    properties = {
        "type": {"enum": ["str", "array"], "default": "str"},
        "items": {"type": ["array", "null"], "items": {"$ref": "#/$defs/line"}, "examples": [{"type": "int"}]},
        "required": {"type": "boolean"},
        "count": {"minimum": 1},
    }
    schema = {"type": "object", "properties": properties, "required": [], "additionalProperties": False}
    schema["$defs"] = {"line": {"type": "object", "additionalProperties": STRING}}
    assert mended(schema) == schema


@pytest.mark.parametrize("parameters", [{"id": 5}, {"id": ["a", "b"]}, {"type": "object", "properties": ["id"]}])
def test_what_is_no_schema_is_refused_on_loading_if_a_model_would_get_it(cli, serve, parameters):
    server, offered = serve(Raw(200, "hi")), [{"name": "t", "parameters": parameters}]
    suite(server, tools=offered)
    refusal = cli("test")
    assert (refusal.code, server.requests) == (2, [])
    assert re.search(r"office.yaml:\d+: .*`parameters.properties", refusal.err)
    suite({"url": server.url}, tools=offered)
    assert cli("test").code == 0
