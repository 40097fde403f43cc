"""The methods and the tables of settings say what ran, whichever version draws them."""

import shutil
from pathlib import Path

import pytest

import wrsn
from wrsn.models.routing.rules import ROUTING_RULES
from wrsn.report import write_report
from wrsn.report.publish import publish, report_folder
from wrsn.report.text import description

STORES = Path(__file__).parents[1] / "experiment" / "stores"
QUICKLY = {"figures": ["ratios"], "formats": []}
RIGHT = {f"tables/{name}.md": b"as it ran" for name in ("methods", "parameters", "strategies")}


def texts(folder):
    return [(folder / name).read_text("utf-8") for name in RIGHT]


@pytest.fixture
def old(tmp_path):
    shutil.copy(STORES / "format-1.sqlite", tmp_path / "results.sqlite")
    return wrsn.open_results(tmp_path)


def test_a_later_model_shows_the_stored_sentences_with_the_labels_of_the_day(finished, tmp_path, monkeypatch):
    write_report(finished, tmp_path / "today", labels={"fcm": "Ours"}, **QUICKLY)
    monkeypatch.setattr(description, "MODEL_VERSION", description.MODEL_VERSION + 1)
    for rule in ROUTING_RULES.values():
        monkeypatch.setattr(rule, "sentence", "a rule that did not run")
    write_report(wrsn.open_results(finished.folder), tmp_path / "later", labels={"fcm": "Ours"}, **QUICKLY)
    methods, _, strategies = texts(tmp_path / "later")
    assert texts(tmp_path / "later") == texts(tmp_path / "today")
    assert "Ours uses fuzzy c-means" in methods and "| Ours |" in strategies and "⟦" not in methods


def test_runs_stored_without_sentences_get_their_version_and_no_rule(old):
    write_report(old, **QUICKLY)
    methods, parameters, strategies = texts(old.folder)
    assert methods.startswith(
        "We used wrsn 0.1.0, an event-driven simulator, with version 1 of its model. The manual of wrsn 0.1.0"
        " describes the rules, and the tables give the scenario's keys in SI units. We varied"
    )
    assert "| chargers.speed | 5.0 |" in parameters and "| network.nodes.file | two.csv |" in parameters
    assert "| No charger | scheduler: none |" in strategies


def test_what_an_older_version_has_said_and_drawn_stays(old):
    publish(report_folder(old.folder), RIGHT | {"figures/maps.pdf": b"maps"}, "of 0.2.0")
    for _ in range(2):
        write_report(old, **QUICKLY)
    assert texts(old.folder) == ["as it ran"] * 3 and (old.folder / "figures/maps.pdf").exists()


def test_in_another_folder_it_is_in_the_way(old, tmp_path):
    publish(report_folder(tmp_path / "paper"), RIGHT, "of 0.2.0")
    with pytest.raises(wrsn.InputError, match=r"an older wrsn described its runs here.*--out"):
        write_report(old, tmp_path / "paper", **QUICKLY)
    assert texts(tmp_path / "paper") == ["as it ran"] * 3


def test_the_report_of_the_first_release_is_in_the_way(old):
    (old.folder / "tables").mkdir()
    (old.folder / "tables/methods.md").write_text("as it ran")
    with pytest.raises(wrsn.InputError, match=r"methods\.md: the results would overwrite.*--out"):
        write_report(old, **QUICKLY)
    assert not (old.folder / "figures").exists()
