"""Users' own Python functions, named as `module:function`."""

from __future__ import annotations

import inspect
import sys
import threading
from collections.abc import Callable
from functools import cache, reduce
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from earned.errors import InputError

if TYPE_CHECKING:
    import asyncio

_starting = threading.Lock()


def load_function(name: str, folder: Path) -> Callable[..., Any]:
    """The module is looked for beside the file that names it, and in the working folder."""
    module, _, attribute = name.partition(":")
    if not module or not attribute:
        raise InputError(f"`{name}` must have the form module:function")
    for place in (str(Path.cwd()), str(folder.resolve())):
        if place not in sys.path:
            sys.path.insert(0, place)
    try:
        function = reduce(getattr, attribute.split("."), import_module(module.removesuffix(".py").replace("/", ".")))
    except (Exception, SystemExit) as error:
        raise InputError(f"`{name}` could not be loaded: {type(error).__name__}: {error}") from error
    if not callable(function):
        raise InputError(f"`{name}` is not a function")
    return function


def finish(result: Any) -> Any:
    """The value, awaited if need be. All coroutines share one loop, as the clients that they hold expect."""
    if not inspect.isawaitable(result):
        return result
    import asyncio

    async def wait() -> Any:
        return await result

    with _starting:
        loop = _loop()
    return asyncio.run_coroutine_threadsafe(wait(), loop).result()


@cache
def _loop() -> asyncio.AbstractEventLoop:
    import asyncio

    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return loop
