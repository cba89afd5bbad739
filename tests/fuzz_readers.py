"""Coverage-guided fuzzing of the readers and the rules: `python tests/fuzz_readers.py -max_total_time=600`.

It needs `atheris`. An input that raises is saved as `crash-*` in the working folder.
"""

import json
import sys
import tempfile
from pathlib import Path

import agent_logs
import atheris
import dialects

with atheris.instrument_imports(include=["earned"]):
    from earned.errors import InputError
    from earned.formats import helpdesk, span_threads  # noqa: F401 - imported late otherwise, and so not instrumented
    from earned.formats.folders import find_logs
    from earned.formats.logs import read_logs
    from earned.verifier import Verifier

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        log, seeds = Path(folder, "log"), Path(folder, "seeds")
        seeds.mkdir()
        (seeds / "table").write_text(dialects.help_desk(), encoding="utf-8")
        for dialect in dialects.IN_FILES:
            (seeds / dialect.__name__).write_text(json.dumps(dialects.plain(dialect(), exclude_none=True)))
        for dialect in agent_logs.SESSIONS | agent_logs.VALUES:
            (seeds / dialect.__name__).write_text(agent_logs.as_file(dialect))

        def attempt(content):
            log.write_bytes(content)
            for found in read_logs(find_logs([str(log)])):
                if not isinstance(found, InputError):
                    Verifier().verify(found)

        atheris.Setup([*sys.argv, "-timeout=20", str(seeds)], attempt)
        atheris.Fuzz()
