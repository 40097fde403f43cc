from pathlib import Path

import numpy as np
import pytest

from wrsn.cli.clustering.columns import Columns
from wrsn.cli.clustering.options import ClusterOptions
from wrsn.cli.clustering.partition import cluster_columns
from wrsn.cli.clustering.plots import brackets, figures


def drawn(points, **settings):
    points = np.array(points, float)
    names = list("abc")[: points.shape[1]]
    columns = Columns(Path("t.csv"), names, points, None, list(range(len(points))), None, [])
    return dict(figures(cluster_columns(columns, ClusterOptions(scale="none", **settings))))


def test_brackets_join_the_middles_of_runs():
    assert brackets(np.array([0.9, 0.4, 0.7])).tolist() == [
        [[0, 1], [0, 0.9], [1, 0.9], [1, 1]],
        [[0.5, 0.9], [0.5, 0.4], [2.5, 0.4], [2.5, 0.7]],
        [[2, 1], [2, 0.7], [3, 0.7], [3, 1]],
    ]


def test_three_columns_are_drawn_on_their_principal_components():
    axes = drawn([[5, 0, 3], [5, 0, -3], [5, 1, 0], [5, -1, 0]], method="hcm", clusters="1")[
        "memberships"
    ].axes[0]
    assert axes.collections[0].get_offsets().data == pytest.approx(
        np.array([[3, 0], [-3, 0], [0, 1], [0, -1]])
    )
    assert "90 %" in axes.get_xlabel()


def test_the_diagram_names_its_leaves_in_tree_order():
    axes = drawn([[0], [10], [1], [4]], method="equivalence")["diagram"].axes[0]
    assert [label.get_text() for label in axes.get_xticklabels()] == ["0", "2", "3", "1"]
    assert axes.lines[0].get_ydata()[0] == pytest.approx(0.7)
