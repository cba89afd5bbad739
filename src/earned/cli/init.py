"""`earned init`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from earned.cli.common import DATA, encoding_option, input_format_option, tools_option, write_file
from earned.errors import InputError
from earned.report.text import count, printable

if TYPE_CHECKING:
    from earned.evidence.tools import Profile


@click.command()
@click.argument("logs", nargs=-1)
@click.option("--dir", "folder", metavar="FOLDER", default="evals", show_default=True, help="Where to put the suite.")
@click.option(
    "--example", is_flag=True, help="Add the larger example: an office assistant, with tools and with a shell."
)
@input_format_option
@encoding_option
@tools_option
def init(logs: tuple[str, ...], folder: str, example: bool, input_format: str | None, tools: str | None) -> None:
    """Set up earned.yaml and a working suite. Given logs, draft the tool map from them."""
    from earned.config.settings import DEFAULT_FILE
    from earned.report.tool_map import tool_section

    starter = DATA / "starter"
    found = _tools_in(logs, input_format, tools)
    settings = (starter / "settings.yaml").read_text(encoding="utf-8") + tool_section(found)
    drafted = f", with {count(len(found), 'tool')}" if logs or tools else ""
    if not _write_new(Path(DEFAULT_FILE), settings, drafted) and found:
        click.echo(f"Copy from this draft what you need:\n\n{tool_section(found)}")
    sources = sorted(DATA.glob("basecamp*.yaml")) if example else [starter / "my-bot.yaml", starter / "my_bot.py"]
    if not example and any(path.name != DEFAULT_FILE for path in Path(folder).glob("*.y*ml")):
        click.echo(printable(f"Kept the suites in {folder}."))
    else:
        for source in sources:
            _write_new(Path(folder, source.name), source.read_text(encoding="utf-8"))
    click.echo(printable("Next: earned test" + (f" --dir {folder}" if folder != "evals" else "")))


def _write_new(path: Path, text: str, remark: str = "") -> bool:
    is_new = not path.exists()
    if is_new:
        write_file(path, text)
    click.echo(printable(f"Wrote {path}{remark}." if is_new else f"Kept {path}."))
    return is_new


def _tools_in(logs: tuple[str, ...], input_format: str | None, tool_file: str | None) -> list[Profile]:
    from earned.config.settings import Settings
    from earned.conversation import Conversation
    from earned.evidence.trace import Trace
    from earned.formats.folders import find_logs
    from earned.formats.logs import read_logs
    from earned.formats.tool_lists import read_tool_file, read_tools

    listed = Conversation((), tools=read_tools(read_tool_file(tool_file)) if tool_file else ())
    found = {tool.name: tool for tool in Trace(listed, Settings()).tools}
    described = set(found)
    for conversation in read_logs(find_logs(logs, filter(None, [tool_file])), input_format):
        if isinstance(conversation, InputError):
            raise conversation
        # A tool with its description is better known than one that was only called.
        found |= {tool.name: tool for tool in Trace(conversation, Settings()).tools if tool.name not in described}
        described |= {tool.name for tool in conversation.tools}
    return [found[name] for name in sorted(found)]
