import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from models.arrays import Lookup, Ragged, Texts, largest


@given(st.sampled_from([0, 3, 500, 40_000]), st.integers(0, 60), st.sampled_from([2, 10**6]), st.integers(0, 99))
def test_largest_agrees_with_a_full_sort(size, limit, kinds, seed):
    values = np.random.default_rng(seed).integers(kinds, size=size)
    places = largest(values, limit)
    assert values[places].tolist() == sorted(values, reverse=True)[:limit]
    assert len(set(places)) == len(places)


@given(st.lists(st.text()))
def test_texts_and_lookups_keep_every_string(texts):
    assert list(Texts.of(texts)) == texts
    assert Lookup.of(texts).find([*texts, "absent" * 50]).tolist() == [*map(texts.index, texts), -1]


def test_ragged_rows_can_be_taken_and_turned():
    rows = Ragged.of([[2, 0, 2], [], [1, 2]])
    assert [row.tolist() for row in map(rows.take(np.array([2, 1, 0]), 2).__getitem__, range(3))] == [
        [1, 2],
        [],
        [2, 0],
    ]
    assert [row.tolist() for row in map(rows.transposed(3).__getitem__, range(3))] == [[0], [2], [0, 2]]
