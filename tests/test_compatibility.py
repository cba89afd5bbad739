"""What each release offered still works, and what it stored still opens. Nothing under `released/` is ever edited."""

import json
import shutil
from pathlib import Path

import jsonschema
import pytest
import yaml

import earned
from earned.cli.common import DATA
from scripts import schemas
from scripts.surface import surface

RELEASES = Path(__file__).parent / "released"


@pytest.fixture(params=sorted(path.parent.name for path in RELEASES.glob("*/log.jsonl")))
def release(request):
    shutil.copytree(RELEASES / request.param, ".", dirs_exist_ok=True)


def keys(value, place=""):
    if isinstance(value, list):
        return {key for item in value for key in keys(item, place)}
    held = value.items() if isinstance(value, dict) else ()
    return {place}.union(*(keys(inner, f"{place}.{name}") for name, inner in held))


def stored_rows(name):
    return list(map(json.loads, Path(name).read_text(encoding="utf-8").splitlines()))


def test_no_name_argument_flag_or_key_has_gone(release):
    # The keys of a judge are pinned under the name that their internal class had.
    pinned = Path("surface.txt").read_text().replace("yaml ModelSettings.", "yaml JudgeSettings.")
    assert set(pinned.splitlines()) <= surface()


def test_nothing_is_offered_that_is_not_pinned():
    assert surface() == set((RELEASES / earned.__version__ / "surface.txt").read_text().splitlines())


@pytest.mark.parametrize("command", ["check", "score"])
def test_no_output_key_has_gone(release, cli, command):
    assert keys(stored_rows(f"{command}.out")) <= keys(cli(command, "log.jsonl", "--format", "jsonl").rows)


def test_a_baseline_still_accepts_its_findings(release, cli):
    assert cli("check", "log.jsonl").code == 1
    assert cli("check", "log.jsonl", "--baseline", "baseline.json").code == 0


def test_a_stored_run_opens_whole(release, cli):
    Path("evals/pinned.py").write_text("def answer(request): raise RuntimeError('asked again')")
    result = cli("test", "--runs", 2, "--store", "runs.sqlite", "--resume", "--format", "jsonl")
    for old, new in zip(stored_rows("test.out"), result.rows, strict=True):
        assert keys(old) <= keys(new)
        assert [old[key] for key in ("passed", "failed", "reasons")] == [
            new[key] for key in ("passed", "failed", "reasons")
        ]


def test_a_stored_study_opens_whole(release, cli):
    old = json.loads(Path("summary.json").read_text())
    assert cli("bench", "judge", "study.yaml", "--out", "study").code == 0
    new = json.loads(Path("study/summary.json").read_text())
    assert keys(old) <= keys(new)
    sheets = (path.read_text(encoding="utf-8").splitlines()[0] for path in sorted(Path("study").glob("*.csv")))
    for columns, header in zip(Path("columns.txt").read_text(encoding="utf-8").splitlines(), sheets, strict=True):
        assert header.startswith(columns)
    assert (new["missing_answers"], new["spot_check"][0]["agreement"]["n"]) == (0, 3)


@pytest.mark.parametrize(
    ("kind", "sample"),
    [
        ("earned", "starter/settings.yaml"),
        ("suite", "basecamp.yaml"),
        ("outline", "store.yaml"),
        ("fixtures", "fixtures/english.yaml"),
        ("study", RELEASES / "0.1.0" / "study.yaml"),
    ],
)
def test_each_schema_is_current_and_fits_a_real_file(cli, kind, sample):
    printed = cli("schema", kind).out
    assert printed == schemas.schema_text(kind), "run: python -m scripts.schemas"
    data = json.loads(json.dumps(yaml.safe_load((DATA / sample).read_text(encoding="utf-8")), default=str))
    validator = jsonschema.Draft202012Validator(json.loads(printed))
    validator.validate(data)
    assert not validator.is_valid({**data, "misspelt": 1})
