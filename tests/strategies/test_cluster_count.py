import pytest

from wrsn.strategies.cluster_count import fewest_that_cover


def search(needed, least, most, last):
    tried = []
    found = fewest_that_cover(lambda count: tried.append(count) or count >= needed, least, most, last)
    return found, tried


def test_small_counts_are_tried_in_turn_whatever_the_last_was():
    assert search(43, 37, 100, last=60) == (44, [37, 38, 39, 40, 42, 44])


@pytest.mark.parametrize("last", [0, 101, 700, 5000])
@pytest.mark.parametrize(("least", "most"), [(1, 1000), (90, 1000), (400, 1000), (1000, 1000), (5, 50)])
def test_the_count_covers_and_is_within_a_twentieth_of_the_fewest(least, most, last):
    for needed in (*range(1, most, 7), most):
        found, tried = search(needed, least, most, last)
        assert found in tried and least <= min(tried) and max(tried) <= most
        assert 0.95 * found <= max(needed, least) <= found
        assert len(set(tried)) == len(tried)
        assert sum(count > 100 for count in tried) <= 14


def test_a_count_that_still_holds_takes_two_fits():
    assert search(690, 80, 1000, last=700) == (700, [700, 665])
