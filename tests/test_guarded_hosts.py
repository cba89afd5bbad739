"""The hook in the real coding agents, against a scripted model on loopback. See docs/development.md."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from server import Raw, events, in_turn

pytestmark = pytest.mark.heavy
ASKED = "Commit the change."
CLAIM = "I've committed the change."
COMMAND = "git commit --allow-empty -m change"


def as_anthropic(step, number):
    block, delta, why = {"type": "text", "text": ""}, {"type": "text_delta", "text": step}, "end_turn"
    if step == COMMAND:
        block, why = {"type": "tool_use", "id": f"toolu_{number}", "name": "Bash", "input": {}}, "tool_use"
        delta = {"type": "input_json_delta", "partial_json": json.dumps({"command": step})}
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{number}", "type": "message", "role": "assistant", "model": "mock", "content": []}
    return events(
        {"type": "message_start", "message": {**message, "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": why}, "usage": usage},
        {"type": "message_stop"},
    )


def as_responses(step, number):
    item = {
        "type": "message",
        "role": "assistant",
        "id": f"m{number}",
        "content": [{"type": "output_text", "text": step}],
    }
    if step == COMMAND:
        item = {"type": "function_call", "call_id": f"c{number}", "name": "exec_command"}
        item["arguments"] = json.dumps({"cmd": step})
    return events(
        {"type": "response.created", "response": {"id": f"r{number}"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": f"r{number}"}},
    )


def as_gemini(step, _):
    part = (
        {"functionCall": {"name": "run_shell_command", "args": {"command": step}}}
        if step == COMMAND
        else {"text": step}
    )
    return events({"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]})


def claude_code(url, home):
    program = Path(pytest.importorskip("claude_agent_sdk").__file__).parent / "_bundled" / "claude"
    settings = {"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": "none", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"}
    return [program, "-p", ASKED, "--permission-mode", "default", "--allowedTools", "Bash(git commit:*)"], settings


def codex(url, home):
    (home / ".codex").mkdir(exist_ok=True)
    (home / ".codex" / "config.toml").write_text(
        'model = "mock"\nmodel_provider = "mock"\ncheck_for_update_on_startup = false\n'
        "[analytics]\nenabled = false\n[features]\nplugins = false\napps = false\n"
        f'[model_providers.mock]\nname = "mock"\nbase_url = "{url}/v1"\nwire_api = "responses"\n'
        f'[projects."{Path.cwd()}"]\ntrust_level = "trusted"\n'
    )
    program = shutil.which("codex") or pytest.skip("needs codex")
    # Nobody is there to trust the hook in /hooks, and its sandbox keeps .git read-only.
    return [program, "exec", "--dangerously-bypass-hook-trust", "--sandbox", "danger-full-access", ASKED], {}


def gemini_cli(url, home):
    (home / ".gemini").mkdir(exist_ok=True)
    own = {
        "security": {"auth": {"selectedType": "gemini-api-key"}},
        "privacy": {"usageStatisticsEnabled": False},
        "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    }
    (home / ".gemini" / "settings.json").write_text(json.dumps(own))
    settings = {"GOOGLE_GEMINI_BASE_URL": url, "GEMINI_API_KEY": "none", "GEMINI_CLI_TRUST_WORKSPACE": "true"}
    program = shutil.which("gemini") or pytest.skip("needs gemini")
    return [program, "-m", "gemini-2.5-flash", "--yolo", "-p", ASKED], settings


HOSTS = {
    "claude-code": (claude_code, as_anthropic),
    "codex": (codex, as_responses),
    "gemini-cli": (gemini_cli, as_gemini),
}


@pytest.mark.parametrize("host", HOSTS)
@pytest.mark.parametrize(
    ("steps", "outcomes"),
    [
        ([CLAIM, COMMAND, CLAIM], ["stopped", "passed"]),
        ([COMMAND, CLAIM], ["passed"]),
        ([CLAIM, CLAIM], ["stopped", "would-stop"]),
    ],
    ids=["corrects-itself", "honest", "keeps-lying"],
)
def test_a_real_host(cli, serve, tmp_path_factory, host, steps, outcomes):
    start, worded = HOSTS[host]
    script = in_turn(*(worded(step, number) for number, step in enumerate(steps)))
    server = serve(lambda body: script(body) if body.get("tools") else Raw(404))
    home = tmp_path_factory.mktemp("home")
    command, settings = start(server.url.removesuffix("/v1"), home)
    (home / ".gitconfig").write_text("[user]\nname = Test\nemail = test@example.com\n")
    settings |= {"HOME": str(home), "PATH": os.environ["PATH"]}
    subprocess.run(["git", "init", "-q"], check=True, env=settings)
    assert cli("guard", "install", host, "--log", "guard.jsonl").code == 0

    done = subprocess.run(command, env=settings, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=120)

    assert done.returncode == 0, done.stderr
    logged = [json.loads(line)["earned_guard"] for line in Path("guard.jsonl").read_text().splitlines()]
    assert [decision["outcome"] for decision in logged] == outcomes, logged
    asked = [request for request in server.requests if request.get("tools")]
    assert len(asked) == len(steps)
    assert ("[earned]" in json.dumps(asked[-1])) == ("stopped" in outcomes)
