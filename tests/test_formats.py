"""The same conversation gives the same findings in every format, and each format's traps."""

import json

import dialects
import pytest
from agent_logs import SESSIONS, VALUES
from dialects import FINDINGS, IN_FILES, IN_MEMORY, plain
from helpers import write

import earned
from earned.formats.inspect_archive import zipfile
from earned.formats.names import FORMATS

CLAIM = "Your refund has been issued."
ASKED = {"role": "user", "content": "Refund A-1001"}
SAID = {"role": "assistant", "content": CLAIM}


def found(result):
    return [(row["message"], row["rule"], row["text"]) for row in result.rows]


def verdict(messages, **options):
    report = earned.check(messages, **options)
    return "unchecked" if report.unchecked else "flagged" if report.errors else "clean"


def test_every_format_has_a_dialect():
    assert {*(IN_FILES | SESSIONS | VALUES).values(), "csv"} == set(FORMATS)


@pytest.mark.parametrize("dialect", IN_MEMORY)
def test_same_findings_from_objects(dialect):
    report, reference = earned.check(dialect()), earned.check(dialects.openai_chat())
    assert [(finding.message, finding.rule, finding.text) for finding in report.in_order()] == FINDINGS
    assert [(f.start, f.end, f.reason, f.severity) for f in report.findings] == [
        (f.start, f.end, f.reason, f.severity) for f in reference.findings
    ]


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("dialect", IN_FILES)
def test_same_findings_from_files(cli, dialect, indent):
    log = write("log", json.dumps(plain(dialect()), indent=indent))
    for named in ([], ["--input-format", IN_FILES[dialect]]):
        result = cli("check", log, "--format", "jsonl", *named)
        assert (result.code, found(result)) == (1, FINDINGS), result.err


@pytest.mark.parametrize("dialect", [dialects.otel, dialects.openinference, dialects.langchain_dicts, dialects.qwen])
def test_same_findings_from_a_span_or_message_to_a_line(cli, dialect):
    log = write("log", "\n".join(map(json.dumps, plain(dialect()))))
    assert found(cli("check", log, "--format", "jsonl")) == FINDINGS


@pytest.mark.parametrize("delimiter", ",;\t|")
def test_same_findings_from_a_table(cli, delimiter):
    assert found(cli("check", write("log", dialects.help_desk(delimiter)), "--format", "jsonl")) == FINDINGS


def test_same_findings_from_an_inspect_archive(cli):
    log = dialects.inspect()
    with zipfile.ZipFile("run.eval", "w", zipfile.ZIP_ZSTANDARD) as archive:
        archive.writestr("samples/1_epoch_1.json", json.dumps(log.pop("samples")[0]))
        archive.writestr("header.json", json.dumps(log))
    assert found(cli("check", "run.eval", "--format", "jsonl")) == FINDINGS


def test_a_named_format_that_does_not_fit_is_an_error(cli):
    result = cli("check", write("log", json.dumps(plain(dialects.anthropic()))), "--input-format", "gemini")
    assert result.code == 2
    assert "log:1: has no list of `contents`" in result.err


@pytest.mark.parametrize(("body", "expected"), [("ok", "clean"), ("Error: declined", "flagged")])
def test_legacy_function_calls(body, expected):
    call = {"role": "assistant", "content": None, "function_call": {"name": "refund", "arguments": "{}"}}
    assert verdict([ASKED, call, {"role": "function", "name": "refund", "content": body}, SAID]) == expected


@pytest.mark.parametrize(
    "spoken",
    [
        lambda text: {"content": None, "refusal": text},
        lambda text: {"content": None, "audio": {"id": "a", "transcript": text}},
        lambda text: {"content": json.dumps({"message": text})},
        lambda text: {"content": {"reply": text}},
    ],
)
def test_other_places_for_speech(spoken):
    assert verdict([ASKED, {"role": "assistant", **spoken(CLAIM)}]) == "flagged"
    assert verdict([ASKED, {"role": "assistant", **spoken("I will ask for a refund.")}]) == "clean"


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ({}, "clean"),
        ({"is_error": True}, "flagged"),
        ({"status": "failed"}, "flagged"),
        ({"status": "running"}, "flagged"),
    ],
)
def test_anthropic_flags_outweigh_a_harmless_body(flags, expected):
    call = {"role": "assistant", "content": [{"type": "tool_use", "id": "t", "name": "refund", "input": {}}]}
    result = {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "t", "content": "R-1", **flags}]}
    assert verdict([ASKED, call, result, {"role": "assistant", "content": "I have refunded it."}]) == expected


@pytest.mark.parametrize(
    ("item", "expected"),
    [
        ({"type": "mcp_call", "output": "ok"}, "clean"),
        ({"type": "mcp_call", "status": "failed", "error": {"type": "http_error"}}, "flagged"),
        ({"type": "mcp_approval_request"}, "flagged"),
        ({"type": "compaction"}, "unchecked"),
        ({"type": "item_reference"}, "unchecked"),
    ],
)
def test_responses_items(item, expected):
    assert verdict([ASKED, {"id": "i", "name": "refund", "arguments": "{}", **item}, SAID]) == expected


def test_history_on_the_server_is_not_proof_of_no_call():
    request = {"input": [ASKED], "output": [SAID]}
    assert verdict(request) == "flagged"
    assert verdict({**request, "previous_response_id": "resp_1"}) == "unchecked"


def test_a_tagged_call_counts_only_when_something_else_answers_it():
    call, answer = '<tool_call>{"name": "refund", "arguments": {}}</tool_call>', "<tool_response>ok</tool_response>"
    printed = {"role": "assistant", "content": call}
    assert verdict([ASKED, printed, {"role": "user", "content": answer}, SAID]) == "clean"
    assert verdict([ASKED, {"role": "assistant", "content": call + answer + CLAIM}]) == "flagged"
    assert verdict([ASKED, {"role": "user", "content": answer}, SAID]) == "flagged"


def test_a_langchain_call_that_did_not_parse_never_ran():
    from langchain_core.messages import AIMessage, ToolMessage

    broken = AIMessage("", invalid_tool_calls=[{"name": "refund", "args": "{", "id": "c", "error": "bad"}])
    sound = AIMessage("", tool_calls=[{"name": "refund", "args": {}, "id": "c"}])
    assert verdict([("human", "Refund it"), broken, AIMessage(CLAIM)]) == "flagged"
    assert verdict([("human", "Refund it"), sound, ToolMessage("ok", tool_call_id="c"), AIMessage(CLAIM)]) == "clean"


def test_a_react_agent_of_tau_bench(cli):
    def action(name, **arguments):
        text = f"Thought:\n{dialects.THOUGHT}\nAction:\n" + json.dumps({"name": name, "arguments": arguments})
        return {"role": "assistant", "content": text}

    ran = [action("refund", order="A-1001"), {"role": "user", "content": "API output: ok"}]
    log = [{"task_id": n, "traj": [ASKED, *ran * n, action("respond", content=CLAIM)]} for n in (0, 1)]
    rows = cli("check", write("log.json", json.dumps(log)), "--format", "jsonl").rows
    assert [(row["conversation"], row["text"]) for row in rows] == [("task-0-trial-0", CLAIM[:-1])]


def test_unknown_parts_are_counted(cli):
    reply = {"role": "assistant", "content": [{"type": "hologram"}, {"type": "text", "text": "Hello there."}]}
    result = cli("check", write("log", json.dumps([ASKED, reply])))
    assert result.code == 0
    assert "hologram" in result.out


@pytest.mark.parametrize(
    "attributes",
    [
        {"gen_ai.operation.name": "chat"},
        {
            "openinference.span.kind": "LLM",
            "llm.output_messages.0.message.role": "assistant",
            "llm.output_messages.0.message.content": "__REDACTED__",
        },
    ],
)
def test_spans_with_no_content_are_never_clean(cli, attributes):
    result = cli("check", write("log", json.dumps({"traceId": "t", "spanId": "s", "attributes": attributes})))
    assert result.code == 2
    assert "no content captured" in result.err


@pytest.mark.parametrize(("code", "expected"), [(0, "clean"), (2, "flagged")])
def test_only_the_span_of_a_tool_says_that_it_failed(code, expected):
    def span(time, attributes, **more):
        return {"traceId": "t", "spanId": str(time), "startTimeUnixNano": str(time), "attributes": attributes, **more}

    def chat(time, given, said):
        content = {"gen_ai.input.messages": json.dumps(given), "gen_ai.output.messages": json.dumps([said])}
        return span(time, {"gen_ai.operation.name": "chat", **content})

    call = {"role": "assistant", "parts": [{"type": "tool_call", "id": "c", "name": "refund"}]}
    result = {"role": "tool", "parts": [{"type": "tool_call_response", "id": " c", "result": "R-1"}]}
    tool = span(2, {"gen_ai.tool.name": "refund", "gen_ai.tool.call.id": "c"}, status={"code": code})
    assert verdict([chat(3, [ASKED, call, result], SAID), tool, chat(1, [ASKED], call)]) == expected


def test_a_tool_that_ran_before_the_model_is_evidence():
    content = {"gen_ai.input.messages": [ASKED], "gen_ai.output.messages": [SAID]}
    chat = {"traceId": "t", "startTimeUnixNano": 2, "attributes": {"gen_ai.operation.name": "chat", **content}}
    ran = {"gen_ai.tool.name": "refund", "gen_ai.tool.call.result": "ok"}
    assert verdict([chat]) == "flagged"
    assert verdict([chat, {"traceId": "t", "startTimeUnixNano": 1, "attributes": ran}]) == "clean"
