"""A user's rule for heads that sees the clusters."""

import numpy as np
import pytest

import wrsn
from tests.worlds import by_hand, small
from wrsn import InputError, RunError

# Two clusters on a line. Node 2 is in the left one, but is nearer to the right one's head.
LINE = {"x": [0, 10, 40, 70, 100, 110], "y": [0] * 6, "rate": [1] * 6, "role": [1, 0, 0, 1, 0, 0]}


class ByRole:
    needs_clusters = True

    def elect(self, view):
        return (view.column("role") > 0) & view.alive


class RichestAgain:
    needs_clusters = True

    def elect(self, view):
        return [np.where(view.cluster == one, view.usable, -1).argmax() for one in set(view.cluster) - {-1}]


def run_on_line(tmp_path, rule, **keys):
    mine = {"from": "kmeans-heads", "heads": "mine", "clusters": 2, "restarts": 9} | keys
    return wrsn.simulate(
        by_hand(tmp_path, LINE, {"strategies": {"s": mine}, "horizon": 9}), "s", heads={"mine": rule}
    )


@pytest.mark.parametrize(("join", "head"), [("cluster", 0), ("nearest", 3)])
def test_a_node_joins_the_head_of_its_cluster(tmp_path, join, head):
    assert run_on_line(tmp_path, ByRole, join=join).nodes["head"].tolist() == [0, 0, head, 3, 3, 3]


@pytest.mark.parametrize("join", ["cluster", "split", "nearest"])
def test_the_built_in_rule_written_again_gives_the_same_run(join, tmp_path):
    keys = {"from": "fcm-heads", "join": join, "round": 300}
    scenario = small(
        {"network.radio.range": "unlimited", "strategies": {"a": keys, "b": keys | {"heads": "mine"}}}
    )
    results = wrsn.run(scenario, tmp_path, jobs=1, heads={"mine": RichestAgain})
    assert results.runs.consumed_j[0] == pytest.approx(results.runs.consumed_j[1], rel=1e-12)
    assert "chosen by the rule mine" in (tmp_path / "tables/methods.md").read_text("utf-8")


def test_two_heads_in_one_cluster_are_refused(tmp_path):
    class All(ByRole):
        def elect(self, view):
            return view.alive

    with pytest.raises(RunError, match="several heads in cluster 0"):
        run_on_line(tmp_path, All, join="cluster")


def test_a_rule_must_ask_for_the_clusters():
    class Silent(RichestAgain):
        needs_clusters = False

    for keys, error in (({}, RunError), ({"join": "cluster"}, InputError)):
        scenario = small({"strategies": {"s": {"from": "fcm-heads", "heads": "mine", **keys}}})
        with pytest.raises(error, match="needs_clusters = True"):
            wrsn.simulate(scenario, "s", heads={"mine": Silent})
