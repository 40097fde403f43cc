from pathlib import Path

import pytest

from wrsn.cli import main

# The node asks at 600 s. The charger's 250 J, less 200 J of driving, last 10 s, and the node gains 50 J.
SCENARIO = """
seeds: [4]
horizon: 900 s
network:
  sink: [0, 0]
  nodes: {file: nodes.csv}
  battery: {capacity: 1 kJ, floor: 0}
  radio: {range: unlimited}
chargers: {speed: 1, capacity: 250, transfer: {model: contact, received: 5 W}}
strategies: {edf: {}, learned: {policy: not-written-yet.json}}
"""


@pytest.fixture
def trace(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("nodes.csv").write_text("id,x,y,drain\nfar,100,0,1\n")
    Path("s.yaml").write_text(SCENARIO)

    def trace(*options, status=0):
        with pytest.raises(SystemExit) as caught:
            main(["trace", "s.yaml", "--strategy", "edf", *options])
        printed = capsys.readouterr()
        assert caught.value.code == status, printed.err
        return [" ".join(line.split()) for line in (printed.out + printed.err).splitlines()]

    return trace


def test_it_lists_the_decisions_of_the_first_seed(trace):
    lines = trace()
    assert lines[:4] == [
        "Time Charger Took What it was asked, and what ended that",
        "0.0000 min 0 10 min Wait until a node asks or another charger leaves a node."
        " A node asked for charge.",
        "10.0000 min 0 100 s Drive to (100.0, 0.0) m for node far. The charger arrived.",
        "11.6667 min 0 10 s Charge node far until it is full."
        " The charger had only enough energy left to get home.",
    ]
    assert lines[4].endswith("The charger had too little energy, and went to refill instead.")
    assert lines[-1] == "edf, seed 4: 5 decisions. The network outlived the horizon of 15 min."


def test_the_first_and_the_last(trace):
    starts = [line.split()[0] for line in trace("--first", "1", "--last", "2")]
    assert starts == ["Time", "0.0000", "...", "11.8333", "13.5000", "edf,"]


def test_a_run_without_a_charger_has_only_its_end(trace):
    assert trace("--strategy", "none", "--set", "horizon=1 h") == [
        "none, seed 4: 0 decisions. The lifetime ended at 16.667 min."
        " Node far died first: `--node far` tells why."
    ]


def test_the_story_of_a_node(trace):
    assert trace("--node", "far")[:4] == [
        "Charged at For Offered Before After",
        "11.6667 min 10 s 50 J 300 J 340 J",
        "",
        "Node far lived to the end at 15 min, with 150 J of usable energy.",
    ]
    assert "no node has the id 'fra'" in trace("--node", "fra", status=2)[0]


def test_a_warning_is_a_plain_message(trace):
    lines = trace("--strategy", "edf", "--set", "strategies.edf.restarts=3")
    assert lines[-1].startswith("Warning: s.yaml") and "restarts has no effect" in lines[-1]


def test_as_csv_but_never_over_a_users_file(trace):
    trace("--out", "trace.csv")
    assert Path("trace.csv").read_text().splitlines()[3].count("charge,710.0,low_battery,0.0,50.0,0.0,") == 1
    assert "would overwrite this input" in trace("--out", "nodes.csv", status=2)[0]
