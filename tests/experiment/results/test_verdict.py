"""Statistics and sentences from lifetimes that are made up here. The horizon is 100."""

import numpy as np
import pytest

from wrsn.experiment.results.caveats import idle_charger_notes
from wrsn.experiment.results.comparison import compare
from wrsn.experiment.results.sample import Sample
from wrsn.experiment.results.verdict import Verdict
from wrsn.experiment.storage.manifest import Entry, SweepPoint
from wrsn.simulation.recording.catalog import BUILT_IN_METRICS

TEST = "(paired test, Holm-corrected p ≥ 0.05)"
BASE = np.array([10.0, 20, 15, 12])


def point(uncharged=1.0, reach=1.0, **lifetimes):
    """Samples whose baseline is the first; NaN is a run that is missing."""
    place = SweepPoint({}, "", 100, next(iter(lifetimes)), [])
    samples = []
    for name, spans in lifetimes.items():
        seeds = np.flatnonzero(~np.isnan(spans))
        seen = np.array(spans)[seeds]
        columns = {
            "first_death_s": np.where(seen > 100, np.nan, seen),
            "uncharged_s": np.broadcast_to(uncharged, len(spans))[seeds],
            "reach_share": np.full(len(seeds), reach),
            "bound_share": np.full(len(seeds), np.nan),
        }
        entry = Entry(name, name, name != "none", {"service": "center"})
        samples.append(Sample(place, entry, seeds.tolist(), np.minimum(seen, 100), seen > 100, columns))
    return samples


def verdict(points, labels=None):
    def where(place):
        return f"point {[samples[0].point is place for samples in points].index(True)}"

    return Verdict("lifetime_s", BUILT_IN_METRICS["lifetime_s"], labels, where).of(points)


def test_only_seeds_that_both_have_finished_are_paired():
    _, row = compare(point(a=[10, np.nan, 30, 40], b=[20, 99, 90, np.nan]))
    assert (row["runs"], row["pairs"], row["wins"], row["median_lifetime_s"]) == (3, 2, 2, 90)
    assert (row["ratio"], row["difference_s"]) == pytest.approx((6**0.5, 35))


def test_the_restricted_mean_counts_a_censored_run_as_the_horizon():
    _, row = compare(point(a=BASE, b=[40, 60, 500, 500]))
    assert (row["restricted_mean_s"], row["censored_runs"], row["median_censored"]) == (75, 2, True)
    assert row["restricted_mean_high_s"] == 100


def test_holm_corrects_for_the_strategies_but_not_the_baseline():
    rows = compare(point(a=BASE, b=BASE * [2, 2.1, 1.9, 2], c=BASE * [1, 1.1, 0.9, 1.05]))
    assert np.isnan(rows[0]["p_holm"])
    assert [row["p_holm"] for row in rows[1:]] == [2 * rows[1]["p_value"], rows[2]["p_value"]]


def test_a_clear_winner_is_named_with_its_ratio():
    assert verdict([point(a=[10, 20, 20], b=[10 * 2**1.9, 80, 20 * 2**2.1])]) == (
        "b lives longest: 4.00 times as long as a (95 % interval 3.37 to 4.75)."  # 2 ** (2 ± 0.2484)
    )


def test_a_leader_that_the_seeds_do_not_separate_from_another_is_not_called_longest():
    samples = point(kmeans=BASE, hcm=BASE * [2, 1.8, 2.1, 1.9], fcm=BASE * [1.9, 2, 2, 2.1])
    said = verdict([samples], {"fcm": "Ours", "kmeans": "K-means"})
    assert said.startswith("Ours lives 2.00 times as long as K-means (95 % interval")
    assert said.endswith(f"It is not significantly better than hcm {TEST}.")


def test_a_wide_interval_gives_no_winner():
    said = verdict([point(a=BASE, b=BASE * [3, 0.5, 2, 1])])
    # The geometric mean of 30, 10, 30 and 12 s.
    assert said.startswith("No strategy clearly lives longest. The best mean is 18.1 s, for b.")


def test_strategies_that_outlive_the_horizon_are_never_called_a_tie():
    assert "b and c outlive the horizon in every run" in verdict([point(a=BASE, b=BASE * 50, c=BASE * 90)])
    said = verdict([point(a=BASE, b=[500, 500, 50, 60], c=[500, 500, 50, 60])])
    assert "tie" not in said and "longest" not in said and "at least" in said


def test_a_sweep_counts_the_points_and_gives_the_largest_and_the_smallest_lead():
    double, triple = (point(a=BASE, b=BASE * gain * [1, 1.05, 1 / 1.05, 1]) for gain in (2, 3))
    assert verdict([double, triple, point(a=BASE, b=BASE)]) == (
        "b has the longest mean lifetime at 2 of the 3 sweep points. At 1 point, the best is not clearly"
        " ahead of any other. b is furthest ahead of a at point 1, where it lives 3.00 times as long as a."
        " Its smallest clear lead is at point 0, where it lives 2.00 times as long as a."
    )


def test_a_tie_is_no_win_for_the_strategy_that_is_listed_first():
    tie = point(none=BASE, a=BASE * 2, b=BASE * 2)
    said = verdict([tie, tie, point(none=BASE, a=BASE * 2, b=BASE * 3)])
    assert said.startswith("b has the longest mean lifetime, alone or in a tie, at all 3 sweep points.")
    assert said.endswith("It ties on every seed with a at 2 of its 3 points.")


def test_having_no_charger_is_not_the_best_way_to_save_driving():
    samples = point(none=BASE * 0, a=BASE, b=BASE * 2)
    for sample in samples:
        sample.columns["ended_s"] = np.full(len(BASE), 100)
    assert "a does best" in Verdict("travel_m", BUILT_IN_METRICS["travel_m"]).of([samples])


@pytest.mark.parametrize("evidence", [{"none": BASE}, {"uncharged": BASE}])
def test_a_strategy_that_hardly_helps_gets_a_warning_with_the_remedy(evidence):
    (note,) = idle_charger_notes([point(weak=BASE * 1.05, good=BASE * 2, reach=0.1, **evidence)])
    assert note.startswith("weak hardly beats having no charger") and "service: members" in note


def test_the_remedy_is_not_offered_where_every_node_is_in_reach():
    (note,) = idle_charger_notes([point(weak=BASE, none=BASE)])
    assert "service: members" not in note


def test_a_network_that_needs_no_charger_gets_no_warning():
    assert idle_charger_notes([point(fcm=BASE * 50, none=BASE * 50)]) == []


@pytest.mark.parametrize(("lead", "is_tie"), [(1.019, True), (1.021, False)])
def test_a_sure_lead_is_a_tie_only_below_two_percent(lead, is_tie):
    said = verdict([point(a=BASE, b=BASE * lead * [1, 1.0001, 0.9999, 1])])
    assert ("It is within 2 % of a, which counts as a tie." in said) == is_tie


def test_equal_lifetimes_are_not_given_as_a_ratio_of_one():
    assert verdict([point(a=BASE, b=BASE)]) == (  # (10 × 20 × 15 × 12) ** (1/4)
        "No strategy clearly lives longest. The best mean is 13.8 s, for a. It ties on every seed with b."
    )


def test_a_sweep_that_separates_nothing_says_so():
    assert (
        verdict([point(a=BASE, b=BASE)] * 2)
        == "No strategy clearly lives longest at any of the 2 sweep points."
    )
    assert "a and b outlive the horizon in every run" in verdict([point(a=BASE * 50, b=BASE * 50)] * 2)


def test_a_charger_is_judged_against_no_charger_under_the_same_routing():
    fixed, priced, none = point(fixed=BASE * 2, priced=BASE * 3.1, none=BASE * 3, uncharged=BASE)
    priced.entry.options["routing"] = none.entry.options["routing"] = "priced"
    (note,) = idle_charger_notes([[fixed, priced, none]])
    assert note.startswith("priced hardly beats having no charger")


@pytest.mark.parametrize("keys", [{"heads": "leach"}, {"aggregate": "relays"}])
def test_a_charger_is_not_judged_against_a_strategy_that_shrinks_data(keys):
    plain, shrinking, none = point(plain=BASE * 2, shrinking=BASE * 3.1, none=BASE * 3, uncharged=BASE)
    shrinking.entry.options.update(keys)
    none.entry.options.update(keys)
    (note,) = idle_charger_notes([[plain, shrinking, none]])
    assert note.startswith("shrinking hardly beats having no charger")


def test_a_wide_interval_leaves_even_the_worst_strategy_open():
    samples = point(worst=[1, 8], second=[40, 41], best=[80, 81])
    said = verdict([samples])
    assert said.startswith("best lives 1.99 times as long as second")  # √(80 / 40 × 81 / 41)
    assert said.endswith(f"It is not significantly better than worst {TEST}.") and "longest" not in said


@pytest.mark.parametrize(
    "lifetimes",
    [
        {"a": [500, 500, 500, 40], "b": [90, 91, 92, 93]},  # a may live far longer than the horizon shows
        {"a": [50, 60, 70, 80], "b": [500, 500, 20, 95]},  # b is ahead by 3 %, and lost a seed badly
    ],
)
def test_censored_runs_that_leave_the_order_open_give_no_winner(lifetimes):
    said = verdict([point(**lifetimes)])
    assert said.startswith("No strategy clearly lives longest.") and "not significantly better than a" in said
