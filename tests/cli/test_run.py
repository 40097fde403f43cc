import io
import os
import shutil
from pathlib import Path

import pandas as pd
import pytest

from wrsn.cli import main

# One node that drains 1 W from 1900 J, so it lives 1900 s alone and 3800 s with 0.5 W coming in.
SCENARIO = """
name: one
seeds: 1
horizon: 19000 s
bound: true
network:
  nodes: {file: one.csv}
  battery: {capacity: 2 kJ, floor: 100 J}
  radio: {transmit: 1 uJ/bit, idle: 0 W}
chargers: {capacity: unlimited, transfer: {model: contact, received: 0.5 W}}
strategies: [none, parked]
baseline: none
"""

PLUGIN = """
import wrsn

class Parked:
    def decide(self, view):
        return wrsn.Charge(0, until=wrsn.Until())

SCHEDULERS = {"parked": Parked}
"""


@pytest.fixture
def wrsn(tmp_path, monkeypatch, capsys):
    """Runs a command on one.yaml, and gives its status, the words of each line of output, and its errors."""
    monkeypatch.chdir(tmp_path)
    Path("one.yaml").write_text(SCENARIO)
    Path("one.csv").write_text("x,y,rate\n0,0,1000000\n")
    Path("parked.py").write_text(PLUGIN)

    def wrsn(*options, command="run", report=False):
        usual = ["--plugin", "parked.py", "--jobs", "1", *["--no-report"] * (not report)]
        with pytest.raises(SystemExit) as ended:
            main([command, "one.yaml", *usual, *options])
        out, err = capsys.readouterr()
        return ended.value.code, [" ".join(line.split()) for line in out.splitlines()], err

    return wrsn


def test_the_summary_by_hand(wrsn):
    status, lines, progress = wrsn()
    assert (status, progress) == (0, "one: 3 runs and bounds.\n")
    assert "none 31.7 baseline 50.0" in lines
    assert "parked 63.3 2.00 1–0 100.0" in lines
    verdict = "parked lives longest: 2.00 times as long as none (one seed gives no interval)."
    assert f"{verdict} One seed cannot show whether a difference is chance." in lines
    assert pd.read_csv("results/one/runs.csv").lifetime_s.tolist() == pytest.approx([1900, 3800])
    assert "stored already" in wrsn()[2]


def test_censoring_shows_in_the_summary(wrsn):
    _, lines, _ = wrsn("--set", "chargers.transfer.received=5 W", "--seeds", "2", "--out", "there")
    assert "parked ≥ 5.28 2 ≥ 10.0 2–0 100.0" in lines
    assert Path("there/comparison.csv").exists()


def test_each_sweep_point_has_its_table(wrsn):
    _, lines, _ = wrsn("--set", "sweep={chargers.transfer.received: [250 mW, 0.5 W]}")
    titles = [line for line in lines if line.startswith("chargers")]
    assert titles == ["chargers.transfer.received = 0.25 W", "chargers.transfer.received = 0.5 W"]
    assert [line.split()[2] for line in lines if line.startswith("parked ")][:2] == ["1.33", "2.00"]


def test_names_stay_text(wrsn):
    _, lines, _ = wrsn("--set", 'strategies={none: {}, "[red]x[/] :cat:": {from: parked}}')
    assert "[red]x[/] :cat: 63.3 2.00 1–0 100.0" in lines


def test_bad_input_exits_with_2_and_writes_nothing(wrsn):
    status, lines, message = wrsn("--set", "chargers.sped=1")
    assert (status, lines) == (2, [])
    assert "speed" in message and len(message.splitlines()) == 1
    assert not Path("results").exists()


def test_a_failed_run_exits_with_1_after_the_summary_of_the_rest(wrsn):
    Path("bad.py").write_text("def bad(): raise OSError('\\x1b[2J')\nSCHEDULERS = {'bad': bad}\n")
    status, lines, message = wrsn("--plugin", "bad.py", "--set", "strategies=[none, bad]")
    assert status == 1
    assert any(line.startswith("none 1 31.7") for line in lines)
    assert "1 run failed" in message and r"\x1b[2J" in message and "Traceback" not in message


def test_only_prune_deletes_runs(wrsn):
    wrsn("--seeds", "2")
    wrsn("--set", "horizon=1 h")
    assert "all 6" in wrsn("--seeds", "2")[2]
    wrsn("--prune")
    assert "3 of them stored" in wrsn("--seeds", "2")[2]
    assert "stored" not in wrsn("--set", "horizon=1 h")[2]


def test_the_report_is_drawn_only_when_the_results_have_changed(wrsn, monkeypatch):
    drawn = []

    def report_files(results):
        drawn.append(len(results.runs))
        return {"report.html": b"%d runs" % len(results.runs), "figures/a.csv": b"1"}

    monkeypatch.setattr("wrsn.report.writer.report_files", report_files)
    wrsn(report=True)
    assert wrsn(report=True)[1][-1] == f"Report: {Path('results/one/report.html')}"
    assert "earlier results" in wrsn("--seeds", "2")[2]
    shutil.copytree("results/one", "copy")
    Path("copy/report.html").touch()
    wrsn("--seeds", "2", "--out", "copy", report=True)
    assert drawn == [2, 4]

    os.utime("copy/report.html", (0, 0))
    wrsn("--seeds", "2", "--out", "copy", report=True)
    assert drawn == [2, 4]

    shutil.rmtree("copy/figures")
    wrsn("--seeds", "2", "--out", "copy", report=True)
    assert Path("copy/figures/a.csv").exists()
    Path("copy/report.html").write_text("4 r")
    wrsn("--seeds", "2", "--out", "copy", report=True)
    assert Path("copy/report.html").read_text() == "4 runs"


def test_a_terminal_without_our_symbols_gets_them_spelled_out(wrsn, monkeypatch):
    stream = io.TextIOWrapper(io.BytesIO(), "ascii", write_through=True)
    with monkeypatch.context() as patch:
        patch.setattr("sys.stdout", stream)
        wrsn("--set", "chargers.transfer.received=5 W", "--set", "strategies={none: {}, Δ基: {from: parked}}")
    shown = " ".join(stream.buffer.getvalue().decode().replace("|", " ").split())
    assert r"\u0394\u57fa >= 5.28 1 >= 10.0" in shown and "limits (>=)" in shown
    assert "Δ基" in Path("results/one/resolved.yaml").read_text("utf-8")


def test_sustain_by_hand(wrsn):
    # Over the horizon the battery gives 0.1 W and each charger 0.5 W, against a drain of 1 W.
    status, lines, _ = wrsn(command="sustain")
    found = {line.split()[0]: float(line.split()[1]) for line in lines[5:8]}
    assert (status, found) == (0, pytest.approx({"none": 0.1, "parked": 0.6, "(bound)": 0.6}, abs=0.011))
    assert "(bound) 2.00 –" in wrsn("--find", "chargers", command="sustain")[1]
