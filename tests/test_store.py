import sqlite3
from contextlib import closing

import pytest
from helpers import write

from earned.errors import EarnedError
from earned.store import Store


def change(statement):
    with closing(sqlite3.connect("s.sqlite")) as database:
        database.execute(statement)


def test_any_text_survives():
    text = "'; DROP TABLE runs; -- \ud800 \x00 退款"
    with Store("s.sqlite") as store:
        store.put(store.start("test", {"a": text}).id, "key", [text])
    with Store("s.sqlite") as store:
        assert (store.runs("test")[0].plan, store.get(1, "key", list)) == ({"a": text}, [text])


def test_a_file_from_a_later_release_is_refused():
    with Store("s.sqlite"):
        pass
    change("PRAGMA user_version = 99")
    with pytest.raises(EarnedError, match="later release"):
        Store("s.sqlite")


def test_other_files_are_left_alone():
    change("CREATE TABLE theirs (a)")
    with pytest.raises(EarnedError, match="another program's"):
        Store("s.sqlite")
    with pytest.raises(EarnedError, match="cannot be used"):
        Store(write("notes.txt", "Some text of the user's own. " * 20))
