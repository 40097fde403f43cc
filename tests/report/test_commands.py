"""wrsn report and wrsn replay. They are here because they share this folder's campaigns."""

import pandas as pd
import pytest

from wrsn.cli import main


def status(*arguments):
    with pytest.raises(SystemExit) as leaving:
        main([str(argument) for argument in arguments])
    return leaving.value.code


def test_report_passes_every_choice_on(swept, tmp_path, capsys):
    choices = "--figure sweep --format svg --metric travel_m,ratio --x speed --at clusters=4 --strategy fcm"
    assert (
        status("report", swept.folder, *choices.split(), "--label", "fcm=Ours, m=2", "--out", tmp_path) == 0
    )
    assert str(tmp_path / "figures") in capsys.readouterr().out
    made = {path.name for path in tmp_path.glob("figures/*")}
    assert made == {
        f"sweep-{metric}.{suffix}" for metric in ("travel_m", "ratio") for suffix in ("svg", "csv")
    }
    runs = swept.runs.query("strategy == 'fcm' and `strategy_defaults.clusters` == 4")
    drawn = pd.read_csv(tmp_path / "figures/sweep-travel_m.csv")["value"]
    assert list(drawn) == pytest.approx(list(runs.groupby("chargers.speed")["travel_m"].mean()))
    assert "Ours, m=2" in (tmp_path / "tables/comparison.md").read_text("utf-8")


def test_a_label_can_be_given_to_a_name_with_an_equals_sign(hostile, tmp_path):
    assert (
        status(
            "report",
            hostile.folder,
            "--figure",
            "energy",
            "--format",
            "svg",
            "--label",
            "=1+1=two",
            "--out",
            tmp_path,
        )
        == 0
    )
    assert "| two |" in (tmp_path / "tables/comparison.md").read_text("utf-8")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["report", "--label", "fcm"], "--label fcm=Ours"),
        (["report", "--strategy", "[red]\x1b[2J"], "no strategy '[red]\\x1b[2J'"),
        (["replay", "--seed", "99"], "no run with seed 99"),
        (["replay", "--at", "speed=1"], "no sweep"),
    ],
)
def test_bad_input_is_status_2_and_one_message(finished, capsys, arguments, message):
    assert status(*arguments, finished.folder) == 2
    assert message in capsys.readouterr().err


@pytest.mark.parametrize("command", ["report", "replay"])
def test_a_folder_without_results(command, tmp_path, capsys):
    assert status(command, tmp_path) == 2
    assert "wrsn run" in capsys.readouterr().err
