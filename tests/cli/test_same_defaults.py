"""A command and the function that does the same in Python agree when neither is given options."""

import inspect

import numpy as np
import pandas as pd
import pytest

import wrsn
from tests.worlds import small
from wrsn import clustering, learning, report
from wrsn.cli.clustering.columns import pick_columns
from wrsn.cli.clustering.options import ClusterOptions
from wrsn.cli.clustering.partition import cluster_columns
from wrsn.cli.commands.report import replay
from wrsn.cli.commands.runs import sustain, trace, train
from wrsn.readers import read_table

FIELD = np.random.default_rng(1).uniform(0, 200, (60, 2)).round(1)


@pytest.fixture
def command(tmp_path):
    def command(points=FIELD, **options):
        path = tmp_path / "field.csv"
        pd.DataFrame(points, columns=["x", "y"]).to_csv(path, index=False)
        return cluster_columns(pick_columns(read_table(path)), ClusterOptions(**options))

    return command


def test_choosing_the_clusters_of_a_uniform_field(command):
    scores = clustering.choose_clusters(FIELD).scores
    assert command(scale="none").scores == pytest.approx(scores)
    assert clustering.choose_clusters(FIELD, restarts=1).scores != pytest.approx(scores)


def test_no_more_than_twenty_clusters_are_tried(command):
    points = np.arange(1000.0).reshape(500, 2)
    assert max(clustering.choose_clusters(points, hard=True, restarts=1).scores) == 20
    assert max(command(points, method="hcm", restarts=1).scores) == 20


@pytest.mark.parametrize(
    ("method", "fit"), [("fcm", clustering.fuzzy_cmeans), ("hcm", clustering.hard_cmeans)]
)
def test_a_given_number_of_clusters(command, method, fit):
    assert command(method=method, clusters="7", scale="none").centers == pytest.approx(fit(FIELD, 7).centers)


@pytest.mark.parametrize("options", [{}, {"similarity": "max_min"}])
def test_fuzzy_equivalence(command, options):
    found = command(method="equivalence", **options).equivalence
    assert found.level == clustering.fuzzy_equivalence(FIELD, **options).level


@pytest.mark.parametrize(
    ("command", "function"),
    [(train, learning.train), (trace, wrsn.simulate), (sustain, wrsn.sustain), (replay, report.write_replay)],
)
def test_options_of_one_name_have_one_default(command, function):
    ours, theirs = (inspect.signature(each).parameters for each in (command, function))
    shared = ours.keys() & theirs.keys()
    assert {name: ours[name].default for name in shared} == {name: theirs[name].default for name in shared}


def test_a_single_run_is_on_the_first_seed_of_its_scenario():
    scenario = small({"seeds": [7, 3]})
    unnamed, first, zero = (wrsn.simulate(scenario, "none", *seed).summary for seed in ([], [7], [0]))
    assert unnamed["lifetime_s"] == first["lifetime_s"] != zero["lifetime_s"]
