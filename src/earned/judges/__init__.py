"""Model opinions on what the verifier could not settle."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from earned.config.settings import Settings
from earned.errors import InputError, suggest
from earned.files import FilePath
from earned.verifier import Judge

LOCAL = "local"


@contextmanager
def convene(names: Sequence[str], settings: Settings, store: FilePath, folder: Path = Path()) -> Iterator[Judge | None]:
    """The named judges, as one. Their verdicts are cached in the store."""
    if not names:
        yield None
        return
    from earned.judges.local import LocalJudge
    from earned.judges.panel import Panel
    from earned.judges.review import Review
    from earned.store import Store

    known = {judge.label: judge for judge in settings.judges}
    for name in names:
        if name not in known and name != LOCAL:
            raise InputError(f"earned.yaml lists no judge `{name}` under `judges`; {suggest(name, [*known, LOCAL])}")
    models = [known[name] for name in dict.fromkeys(names) if name != LOCAL]
    with ExitStack() as stack:
        panel = (
            stack.enter_context(closing(Panel(models, stack.enter_context(Store(store)), folder))) if models else None
        )
        yield Review(LocalJudge(settings.local_judge) if LOCAL in names else None, panel)
