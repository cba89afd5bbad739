from earned.caching import Memo, lazy


def test_a_memo_works_each_key_out_once_and_stays_bounded():
    asked = []
    memo = Memo(lambda key: asked.append(key) or key.upper(), room=100)
    assert [memo["a"], memo["a"], asked] == ["A", "A", ["a"]]
    assert [memo[f"key {n}"] for n in range(1000)] == [f"KEY {n}" for n in range(1000)]
    assert len(memo) < 20


def test_a_lazy_value_is_kept_for_each_holder():
    class Holder:
        @lazy
        def items(self):
            return []

    one, other = Holder(), Holder()
    one.items.append(1)
    assert (one.items, other.items) == ([1], [])
