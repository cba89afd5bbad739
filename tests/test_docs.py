"""Runs the examples of each page, in order, in one folder.

A block with `title="NAME"` is a file. A `console` block is run and compared, with `...` for any text. A `python` block
is run. The examples' model server is a scripted one.
"""

import doctest
import re
import shlex
from pathlib import Path

import pytest
from helpers import write

from earned.cli import earned
from earned.cli.test import test as bot_test_command
from earned.formats.names import FORMATS
from earned.rules import RULES
from scripts.surface import surface

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r'^```(\w+)(?: title="(.*?)")?\n(.*?)^```', re.M | re.S)
RUNNABLE = [page for page in PAGES if re.search(r"^```(?:console|python)$", page.read_text(encoding="utf-8"), re.M)]


@pytest.mark.parametrize("page", RUNNABLE, ids=lambda page: page.name)
def test_the_examples_do_what_they_show(page, cli, serve):
    server, names = serve("I can't decide that, so a team member will. [HANDOFF]"), {}
    for kind, title, text in BLOCK.findall(page.read_text(encoding="utf-8")):
        if title:
            write(title, text.replace("http://127.0.0.1:8080/v1", server.url))
        elif kind == "python":
            exec(text, names)
        for step in re.split(r"(?m)^\$ ", text)[1:] if kind == "console" else ():
            line, _, shown = step.partition("\n")
            program, *arguments = shlex.split(line, comments=True)
            result = cli(*arguments, command={"earned": earned, "bot-test": bot_test_command}[program])
            options = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
            assert result.code != 2, result.err
            assert not shown or doctest.OutputChecker().check_output(shown, result.out + result.err, options), (
                result.out
            )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        path = page.parent / target if target else page
        assert path.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", path.read_text(encoding="utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_every_flag_key_rule_and_format_is_in_the_manual():
    words = set(re.findall(r"[\w-]+", " ".join(page.read_text(encoding="utf-8") for page in PAGES)))
    flags = {word for line in surface() if line.startswith("$") for word in line.split() if word.startswith("--")}
    keys = {line.rpartition(".")[2] for line in surface() if line.startswith("yaml")}
    assert {*flags, *keys, *RULES, *FORMATS} - words == set()
