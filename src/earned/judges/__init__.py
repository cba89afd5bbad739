"""Model opinions on what the verifier could not settle."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

from earned.config.bots import JudgeSettings
from earned.config.settings import Settings
from earned.errors import InputError, suggest
from earned.files import FilePath
from earned.verifier import Judge

LOCAL = "local"

#: A name from earned.yaml or `local`, a judge's keys as they would stand there, or a function.
Named = str | Mapping[str, Any] | Callable[..., Any]


def listed(judge: Named | Sequence[Named] | None) -> Sequence[Named]:
    if judge is None:
        return ()
    return judge if isinstance(judge, Sequence) and not isinstance(judge, str) else [judge]


@contextmanager
def convene(
    judges: Sequence[Named], settings: Settings, store: FilePath, folder: Path = Path(), *, errors: bool = False
) -> Iterator[Judge | None]:
    """The judges, as one. Their verdicts are cached in the store. `folder` holds the file that names them."""
    if errors and all(judge == LOCAL for judge in judges):
        raise InputError("errors can be reviewed only by a judge other than `local`; name one")
    if not judges:
        yield None
        return
    from earned.bots.external import PythonBot
    from earned.judges.local import LocalJudge
    from earned.judges.panel import Panel
    from earned.judges.review import Review
    from earned.store import Store

    described = [_settings_of(judge, settings) for judge in judges if judge != LOCAL and not callable(judge)]
    seated = {judge.label: judge for judge in described}
    if clash := next((judge.label for judge in described if seated[judge.label] != judge), None):
        raise InputError(f"two judges are named `{clash}`; give each its own `name`")
    with ExitStack() as stack:
        panel = stack.enter_context(closing(Panel(list(seated.values()), stack.enter_context(Store(store)), folder)))
        for place, function in enumerate(judges, 1):
            if callable(function):
                name = getattr(function, "__name__", "function")
                own = JudgeSettings(python=f"{name} {place}" if name in panel.names else name)
                panel.seat(own, PythonBot(own, folder, function))
        local = LocalJudge(settings.local_judge) if LOCAL in judges else None
        yield Review(local, panel if panel.names else None, errors)


def _settings_of(judge: Named, settings: Settings) -> JudgeSettings:
    from earned.config.loading import convert

    if not isinstance(judge, str):
        return convert(judge, JudgeSettings, "judge")
    known = {one.label: one for one in settings.judges}
    if judge not in known:
        raise InputError(f"earned.yaml lists no judge `{judge}` under `judges`; {suggest(judge, [*known, LOCAL])}")
    return known[judge]
