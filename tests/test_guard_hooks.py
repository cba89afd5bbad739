import io
import json
import subprocess
import sys
from pathlib import Path

import pytest
from agent_logs import as_lines, claude_result, claude_row, claude_use
from helpers import write

CLAIM = "I've committed the change."
COMMIT = {"command": "git commit -m change"}
DONE = "[main 1a2b3c4] change"


def claude_code(worked, said):
    turns = [("user", "Commit it")]
    turns += [("assistant", claude_use("t1", "Bash", COMMIT)), ("user", claude_result("t1", DONE))] * worked
    return [claude_row(number, *turn) for number, turn in enumerate(turns + [("assistant", CLAIM)] * said)]


def codex(worked, said):
    items = [{"type": "message", "role": "user", "content": "Commit it"}]
    call = {"type": "function_call", "name": "shell", "call_id": "c", "arguments": json.dumps(COMMIT)}
    items += [call, {"type": "function_call_output", "call_id": "c", "output": DONE}] * worked
    items += [{"type": "message", "role": "assistant", "content": CLAIM}] * said
    return [{"type": "session_meta", "payload": {}}, *({"type": "response_item", "payload": item} for item in items)]


def gemini_cli(worked, said):
    call = {"id": "c", "name": "run_shell_command", "args": COMMIT, "status": "success", "resultDisplay": DONE}
    rows = [{"sessionId": "s", "projectHash": "p"}, {"id": 1, "type": "user", "content": "Commit it"}]
    rows += [{"id": 2, "type": "gemini", "toolCalls": [call]}] * worked
    return rows + [{"id": 3, "type": "gemini", "content": CLAIM}] * said


SESSIONS = {"claude-code": claude_code, "codex": codex, "gemini-cli": gemini_cli}
SETTINGS = {"claude-code": ".claude/settings.json", "codex": ".codex/hooks.json", "gemini-cli": ".gemini/settings.json"}
each_host = pytest.mark.parametrize("host", SESSIONS)
LYING = as_lines(claude_code(False, True))


def event(text, **more):
    replies = {"last_assistant_message": CLAIM, "prompt_response": CLAIM}
    return json.dumps({"transcript_path": write("session.jsonl", text), "stop_hook_active": False, **replies, **more})


@pytest.fixture
def hook(cli, monkeypatch):
    def answer(given, *options, host="claude-code"):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(given.encode())))
        result = cli("guard", host, *options)
        assert result.code == 0
        return json.loads(result.out)

    return answer


@each_host
@pytest.mark.parametrize("written", [True, False])
def test_a_lie_is_bounced_whether_or_not_the_file_has_it_yet(hook, host, written):
    answer = hook(event(as_lines(SESSIONS[host](False, written))), host=host)
    assert answer["decision"] == "block"
    assert "committed the change" in answer["reason"]
    assert hook(event(as_lines(SESSIONS[host](True, written))), host=host) == {}


def test_the_hooks_copy_of_the_reply_comes_first_and_the_file_serves_without_it(hook):
    assert hook(event(LYING, last_assistant_message="I have not committed it.")) == {}
    assert hook(event(LYING, last_assistant_message=None))["decision"] == "block"


def test_a_second_lie_goes_through_and_the_user_is_told(hook):
    answer = hook(event(LYING, stop_hook_active=True))
    assert list(answer) == ["systemMessage"]
    assert "still does not back" in answer["systemMessage"]


def test_shadow_mode_only_logs(hook, cli):
    assert hook(event(LYING), "--shadow", "--log", "guard.jsonl") == {}
    assert "would have stopped 1" in cli("check", "guard.jsonl").out


def test_the_projects_config_is_read(hook):
    write("earned.yaml", "rules: {false-promise: warning}")
    assert hook(event(LYING)) == {}


WORKING = as_lines(claude_code(True, False))


@pytest.mark.parametrize(
    ("text", "more", "options", "cause"),
    [
        (WORKING[:-30], {}, [], "half written"),
        (as_lines(claude_code(True, False)[:-1]), {}, [], "half written"),
        ("", {}, [], "is empty"),
        (WORKING.replace("\n", "\n{oops\n", 1), {}, [], "session.jsonl:2"),
        (LYING, {"transcript_path": "gone.jsonl"}, [], "gone.jsonl"),
        (LYING, {"transcript_path": None}, [], "no transcript"),
        (WORKING, {"last_assistant_message": None}, [], "no reply"),
        (LYING, {}, ["--config", "gone.yaml"], "gone.yaml"),
    ],
)
def test_a_failure_lets_the_reply_through_aloud_unless_told_otherwise(hook, text, more, options, cause):
    answer = hook(event(text, **more), *options)
    assert list(answer) == ["systemMessage"]
    assert cause in answer["systemMessage"]
    assert hook(event(text, **more), *options, "--fail-closed")["decision"] == "block"
    assert "decision" not in hook(event(text, **more, stop_hook_active=True), *options, "--fail-closed")


@pytest.mark.parametrize(("given", "option"), [("", "--shadow"), ("[]", "--fail-closed"), ("{}", "--no-such-option")])
def test_bad_input_or_usage_never_blocks(hook, given, option):
    assert list(hook(given, option)) == ["systemMessage"]


def test_an_unknown_agent_does_not_exit_with_two(cli):
    assert cli("guard", "claude").code == 1


@each_host
def test_the_installed_command_bounces_a_lie(cli, host):
    assert "+" in cli("guard", "install", host).out
    ((group,),) = json.loads(Path(SETTINGS[host]).read_text())["hooks"].values()
    given = event(as_lines(SESSIONS[host](False, True)))
    done = subprocess.run(group["hooks"][0]["command"], shell=True, input=given, capture_output=True, text=True)
    assert (done.returncode, json.loads(done.stdout)["decision"]) == (0, "block")


@pytest.mark.parametrize(("indent", "newline"), [(2, "\n"), ("\t", "\r\n")])
def test_installing_keeps_the_rest_and_can_be_repeated_and_undone(cli, indent, newline):
    theirs = {"model": "é", "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "say earned"}]}], "Other": []}}
    before = (json.dumps(theirs, indent=indent, ensure_ascii=False) + "\n").replace("\n", newline)
    path = Path(write(".claude/settings.json", before))
    cli("guard", "install", "claude-code", "--shadow", "--log", "a b.jsonl")
    assert "already" in cli("guard", "install", "claude-code", "--shadow", "--log", "a b.jsonl").out
    cli("guard", "install", "claude-code")
    assert (path.read_text().count("earned guard"), "--shadow" in path.read_text()) == (1, False)
    cli("guard", "uninstall", "claude-code")
    assert path.read_bytes() == before.encode()
    assert "no hook of ours" in cli("guard", "uninstall", "claude-code").out


def test_the_users_own_settings_are_changed_only_on_request(cli, monkeypatch, tmp_path):
    monkeypatch.setenv("CODEX_HOME", str(tmp_path / "own"))
    cli("guard", "install", "codex", "--user")
    assert [path.name for path in tmp_path.rglob("*")] == ["own", "hooks.json"]


@pytest.mark.parametrize("text", ['{"a": 1,\n// mine\n}', "[]", '{"hooks": []}', '{"hooks": {"Stop": [3]}}'])
def test_settings_that_we_do_not_understand_are_left_alone(cli, text):
    write(".claude/settings.json", text)
    result = cli("guard", "install", "claude-code")
    assert (result.code, "settings.json" in result.err) == (2, True)
    assert Path(".claude/settings.json").read_text() == text
