"""Whatever a log holds, the readers answer with conversations or with a cause, never with a traceback."""

import copy
import json
from functools import cache
from pathlib import Path

import agent_logs
import dialects
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from earned.errors import InputError
from earned.formats.folders import find_logs
from earned.formats.logs import read_logs
from earned.verifier import Verifier

KEYS = st.sampled_from("role type content parts text name id function tool_calls messages attributes value".split())
SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8) | KEYS
VALUES = st.recursive(SCALARS, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner), max_leaves=5)
own_folder_is_enough = settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=40)


@cache
def sample(dialect):
    return dialects.plain(dialect(), exclude_none=True)


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


def read_and_check(content):
    Path("log").write_bytes(content)
    for found in read_logs(find_logs(["log"])):
        if isinstance(found, InputError):
            assert str(found).startswith("log")
            continue
        for finding in Verifier().verify(found).in_order():
            assert found.messages[finding.message].text[finding.start : finding.end] == finding.text


@pytest.mark.parametrize("dialect", dialects.IN_FILES | agent_logs.SESSIONS | agent_logs.VALUES)
@own_folder_is_enough
@given(st.lists(st.tuples(st.integers(0, 10**6), VALUES), min_size=1, max_size=4))
def test_any_value_in_any_place(dialect, changes):
    data = copy.deepcopy(sample(dialect))
    spots = list(places(data))
    for number, value in changes:
        holder, key = spots[number % len(spots)]
        holder[key] = value
    read_and_check(json.dumps(data).encode())


@pytest.mark.parametrize("text", [dialects.help_desk, lambda: json.dumps([sample(dialects.sharegpt)] * 2, indent=1)])
@own_folder_is_enough
@given(st.integers(0, 900), st.integers(0, 40), st.binary(max_size=6))
def test_any_bytes_in_any_place(text, start, length, noise):
    content = text().encode()
    read_and_check(content[:start] + noise + content[start + length :])
