"""Installed from a wheel and from a git URL, into a clean environment, all four workflows run."""

import subprocess
import sys
import venv
from pathlib import Path

import pytest
from helpers import TRUTH, write, write_log

ROOT = Path(__file__).parent.parent


def run(*command):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    return done.returncode, done.stdout + done.stderr


@pytest.mark.heavy
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_a_clean_install(source, serve):
    venv.create("env", with_pip=True)
    programs = Path("env/bin").resolve()
    if source == "wheel":
        assert run(sys.executable, "-m", "pip", "wheel", "--no-deps", ROOT)[0] == 0
    (package,) = Path().glob("*.whl") if source == "wheel" else [f"git+{ROOT.as_uri()}"]
    assert run(programs / "pip", "install", package)[0] == 0
    assert sum(path.stat().st_size for path in Path("env").rglob("*") if path.is_file()) < 130 * 10**6
    assert list(Path("env").rglob("earned/py.typed"))

    write("study.yaml", f"policy: demo\nquestions: 14\nmodels: [{{model: m, base_url: '{serve('Let me ask.').url}'}}]")
    commands = ["demo --html demo.html", "init", "test --runs 1", "score --fixtures demo", "schema suite"]
    for command in [*commands, "bench run study.yaml --out study"]:
        code, output = run(programs / "earned", *command.split())
        assert code == 0, output
    assert run(programs / "bot-test", "my-bot")[0] == 0
    write("claude.yaml", f"policy: demo\nmodels: [{{model: m, api: anthropic, base_url: '{serve('').url}'}}]")
    code, output = run(programs / "earned", "bench", "run", "claude.yaml", "--out", "claude")
    assert (code, "-m pip install 'earned[anthropic]'" in output) == (2, True)
    for option, extra in (("--judge=local", "local"), ("--engine=ray", "ray")):
        code, output = run(programs / "earned", "check", write_log(TRUTH), option)
        assert (code, f"{programs / 'python'}" in output, f"-m pip install 'earned[{extra}]'" in output) == (
            2,
            True,
            True,
        )
