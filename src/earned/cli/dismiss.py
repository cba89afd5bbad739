"""`earned dismiss`."""

from __future__ import annotations

import click

from earned.cli.common import dismissed_option, write_file
from earned.report.text import count, printable, table


@click.command()
@click.argument("names", nargs=-1, metavar="[FINGERPRINT_OR_GROUP]...")
@click.option("--why", metavar="TEXT", help="The reason, for whoever reviews the file.")
@click.option("--list", "listing", is_flag=True, help="Show what has been dismissed.")
@click.option("--undo", is_flag=True, help="Bring these back.")
@dismissed_option
def dismiss(names: tuple[str, ...], why: str | None, listing: bool, undo: bool, dismissed: str | None) -> None:
    """Put a finding or a group of them away, so that `check` and the guard leave it out."""
    from earned.triage.dismissals import DEFAULT_FILE, Dismissals

    if [why is not None, listing, undo].count(True) != 1 or bool(names) == listing:
        raise click.UsageError("Give names with --why TEXT or with --undo, or give --list alone.")
    known = Dismissals(dismissed or DEFAULT_FILE)
    if listing:
        rows = [[entry.id, entry.date, entry.why] for entry in known.entries]
        click.echo(table(["Dismissed", "On", "Why"], rows) if rows else "Nothing has been dismissed.")
    elif undo:
        write_file(known.path, known.text_without(list(names)))
        click.echo(printable(f"Took {count(len(set(names)), 'dismissal')} out of {known.path}."))
    elif new := [name for name in dict.fromkeys(names) if all(name != entry.id for entry in known.entries)]:
        write_file(known.path, known.text_with(new, why or ""))
        click.echo(printable(f"Added {count(len(new), 'dismissal')} to {known.path}."))
    else:
        click.echo(printable(f"{known.path} holds that already."))
