"""Sets up `.venv` when it is missing or out of date, then runs a task in it. Needs only Python.

python3 scripts/dev.py demo | test [pytest options] | lint
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")
PINS = ROOT / "constraints.txt"

TASKS = {
    "demo": (".", [["earned", "demo"]]),
    "test": (".[dev]", [["python", "-m", "pytest"]]),
    "lint": (".[dev]", [["ruff", "check", "."], ["ruff", "format", "--check", "."], ["mypy"], ["lint-imports"]]),
}


def run(program: str, *arguments: str) -> None:
    if code := subprocess.call([str(PROGRAMS / program), *arguments], cwd=ROOT):
        sys.exit(code)


def set_up(package: str) -> None:
    inputs = package.encode() + bytes(ROOT) + PINS.read_bytes() + (ROOT / "pyproject.toml").read_bytes()
    stamp = VENV / f"installed-{hashlib.sha256(inputs).hexdigest()[:16]}"
    if stamp.exists():
        return
    print(f"Installing {package} into .venv ...", file=sys.stderr)
    if not PROGRAMS.exists():
        venv.create(VENV, with_pip=True)
    run("python", "-m", "pip", "install", "--quiet", "--constraint", str(PINS), "--editable", package)
    stamp.touch()


def main() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("earned needs Python 3.11 or later.")
    if len(sys.argv) < 2 or sys.argv[1] not in TASKS:
        sys.exit(__doc__)
    package, commands = TASKS[sys.argv[1]]
    set_up(package)
    for command in commands:
        run(*command, *sys.argv[2:])


if __name__ == "__main__":
    main()
