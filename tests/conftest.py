import json
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings
from server import Server

from earned.cli import earned as earned_command
from earned.cli import run

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def rows(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("EARNED_DEBUG", "1")
    for name in (
        "OPENAI_API_KEY",
        "OPENAI_BASE_URL",
        "AZURE_OPENAI_API_KEY",
        "ANTHROPIC_API_KEY",
        "ANTHROPIC_BASE_URL",
    ):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def cli(capsys):
    def invoke(*arguments, command=earned_command):
        code = run(command, [str(argument) for argument in arguments])
        return Result(code, *capsys.readouterr())

    return invoke


@pytest.fixture
def serve():
    servers = []

    def start(script, **options):
        servers.append(Server(script, **options))
        return servers[-1]

    yield start
    for server in servers:
        server.stop()


@pytest.fixture
def browse():
    from playwright.sync_api import sync_playwright

    complaints = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium") or shutil.which("chrome"))

        def opened(width=1200):
            page = browser.new_page(viewport={"width": width, "height": 800})
            page.on("pageerror", complaints.append)
            page.on("console", lambda message: complaints.append(message.text))
            page.on("request", lambda request: request.url.startswith("file:") or complaints.append(request.url))
            page.goto(Path("report.html").resolve().as_uri())
            return page

        yield opened
    assert complaints == []
