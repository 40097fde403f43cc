import pytest

from wrsn.cli import main

# A chain from the sink: a - b, then c and d, which both hang on b. At 100 bit/s each, a node pays
# 1 W to send its own data and 3 W for each stream that it relays: a 10 W, b 7 W, c and d 1 W.
NODES = (
    "Lab\nName;X (m);Y (m);Rate;note\nbs;0;0;;\na;10;0;100;\nb;20;0;100;\nc;30;0;100;\n[bold]d;20;10;100;\n"
)
SCENARIO = """
name: chain
seeds: 3
horizon: 1 h
network:
  sink: {id: bs}
  nodes: {file: nodes.csv}
  battery: {capacity: 1 kJ, floor: 0}
  radio: {range: 10 m, transmit: 0.01, receive: 0.02, free_space: 0, multipath: 0, idle: 0}
  routing: min_hop
chargers:
  transfer: {model: contact, received: 5 W}
strategies: [none, kmeans]
strategy_defaults: {clusters: 1}
"""


@pytest.fixture
def check(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def check(*options, nodes=NODES, scenario=SCENARIO, status=0):
        (tmp_path / "nodes.csv").write_text(nodes)
        (tmp_path / "s.yaml").write_text(scenario)
        with pytest.raises(SystemExit) as caught:
            main(["check", "s.yaml", *options])
        printed = capsys.readouterr()
        assert caught.value.code == status, printed.err
        return " ".join((printed.out + printed.err).split())

    return check


def test_a_network_worked_by_hand(check, tmp_path):
    text = check()
    for expected in [
        "semicolons between cells; the header in row 2; row 1 passed over as a title",
        "x: 'X (m)', in m",
        "rate: 'Rate', in bit/s (no unit is stated)",
        "ignored: 'note'",
        "Row 3, 'bs', is a sink",
        "4 nodes over 20 m × 10 m, and 1 sink at (0, 0) m. Connected",
        "2.25 on average, 3 at most",
        "node a (3), node b (2).",
        "a 10 W 52.6 % of all, lasts 100 s",
        "[bold]d 1 W",
        "node a dies first, after 100 s",
        "the nodes drain 19 W",
        "can deliver 5 W",
        "3.8 times that",
        "less than the drain of nodes a, b.",
        "beyond 2.75 min",  # a and b share 5 W, but for 4 s of driving: (2000 - 20) J / (10 + 7 - 5) W
        "6 runs: 2 strategies × 3 seeds",
    ]:
        assert expected in text
    assert sorted(path.name for path in tmp_path.iterdir()) == ["nodes.csv", "s.yaml"]


def test_changes_and_sweeps_count_toward_the_work(check):
    text = check(
        "--seeds", "5", "--set", "horizon=2 h", scenario=SCENARIO + "sweep: {chargers.count: [2, 3]}"
    )
    assert "20 runs: 2 strategies × 5 seeds × 2 sweep points" in text
    assert "at chargers.count = 2" in text
    assert "2 chargers can deliver 10 W" in text
    assert "The horizon is 2 h" in text


@pytest.mark.parametrize(("power", "supply"), [("", "1.75 W"), ("\n  power: 1.5 W", "1.5 W")])
def test_a_broadcast_supplies_all_nodes_in_range(check, power, supply):
    # From b: 100 / 10² for b itself, and 100 / 20² for each of the three others.
    friis = "{model: friis, alpha: 100, beta: 10, range: 10}" + power
    assert f"deliver {supply}" in check(scenario=SCENARIO.replace("{model: contact, received: 5 W}", friis))


def test_a_second_sink_closes_the_chain(check):
    assert "No cut vertices" in check("--set", "network.sink=[{id: bs}, [30, 10]]")


def test_a_disconnected_network_is_refused_after_the_reading_is_shown(check):
    nodes = NODES + "e;500;0;1;\nf;510;0;1;\ng;520;0;1;\n"
    assert "x: 'X (m)', in m" in check(nodes=nodes, status=2)
    text = check("--set", "network.allow_disconnected=true", nodes=nodes)
    assert "Disconnected: nodes e, f, g cannot reach a sink" in text
    assert "node a (3), node b (2)." in text


def test_one_silent_node_on_the_sink(check):
    text = check(nodes="id,x,y,rate\nbs,0,0,\na,0,0,0\n")
    assert "1 node over 0 m × 0 m" in text
    assert "none will die" in text


def test_an_energy_above_capacity_names_its_cell(check):
    text = check(nodes="id,x,y,energy\nbs,0,0,\na,1,0,900\nb,2,0,1001\n", status=2)
    assert "nodes.csv, row 4, column 'energy': 1001 J is above the capacity of 1000 J" in text


def test_the_remedy_for_an_ambiguous_number_works(check):
    nodes = 'id,x,y,rate\nbs,0,0,\na,1,0,"1,000"\n'
    assert "`decimal: point` under `nodes`" in check(nodes=nodes, status=2)
    assert "drain 10 W" in check("--set", "network.nodes.decimal=point", nodes=nodes)


def test_a_plugin_makes_its_strategy_known(check, tmp_path):
    (tmp_path / "mine.py").write_text(
        "class Idle:\n    def decide(self, view): ...\nSCHEDULERS = {'idle': Idle}"
    )
    assert "idle" in check("--set", "strategies=[idle]", status=2)
    assert "Strategies: idle." in check("--set", "strategies=[idle]", "--plugin", "mine.py")


@pytest.mark.parametrize(("detour", "hinted"), [("e;0;10;100;\n", True), ("", False)])
def test_it_says_when_routing_is_the_limit(check, detour, hinted):
    # With the charger's 1 W, relay a lasts 1000 / (10 - 1) s. Sharing with e, it lasts 1000 / (5.5 - 0.5) s.
    nodes = "Name;X;Y;Rate;note\nbs;0;0;;\na;10;0;100;\nb;10;10;100;\nc;10;10;100;\nd;10;10;100;\n" + detour
    text = check("--set", "chargers.transfer.received=1 W", nodes=nodes)
    assert "beyond 110.89 s" in text  # the 2 s drive to a costs it 2 J
    assert ("Routing limits this network" in text and "bound is 3.3333 min" in text) == hinted


def test_routing_is_not_blamed_where_relaying_would_cut_a_node_off(check):
    nodes = "Name;X;Y;Rate;note\nbs;0;0;;\na;10;0;1;\nfar;500;0;100;\n"
    changes = [
        "network.routing=direct",
        "network.allow_disconnected=true",
        "chargers.transfer.received=0.1 W",
    ]
    text = check(*(word for change in changes for word in ("--set", change)), nodes=nodes)
    assert "Under direct routes, no schedule can" in text
    assert "Routing limits" not in text


@pytest.mark.parametrize(("capacity", "share"), [("unlimited", 10), (940, 25)])
def test_it_says_how_long_filling_and_driving_take(tmp_path, capsys, capacity, share):
    # 900 J at 5 W take 180 s, and 20 m at 1 m/s take 20 s. With 940 J, each node needs a trip of 40 s more.
    (tmp_path / "n.csv").write_text("x,y\n-20,0\n20,0\n")
    (tmp_path / "s.yaml").write_text(
        "network: {nodes: {file: n.csv}, battery: {capacity: 1000, floor: 100}}\n"
        "chargers: {speed: 1, transfer: {model: contact, received: 5}}\nstrategies: [edf]\n"
    )
    with pytest.raises(SystemExit):
        main(["check", str(tmp_path / "s.yaml"), "--set", f"chargers.capacity={capacity}"])
    printed = " ".join(capsys.readouterr().out.split())
    assert "takes 3 min, and a typical drive 20 s" in printed and f"{share} % of its time driving" in printed


def test_one_battery_is_set_against_what_the_nodes_need(tmp_path, capsys):
    # Each node uses 3000 J in the run, and has 900 J.
    (tmp_path / "n.csv").write_text("x,y,drain\n-20,0,1\n20,0,1\n")
    (tmp_path / "s.yaml").write_text(
        "horizon: 3000\nnetwork: {nodes: {file: n.csv}, battery: {capacity: 1000, floor: 100}}\n"
        "chargers: {capacity: 500, refill: never, transfer: contact}\nstrategies: [edf]\n"
    )
    with pytest.raises(SystemExit):
        main(["check", str(tmp_path / "s.yaml")])
    printed = " ".join(capsys.readouterr().out.split())
    assert "has 500 J for the whole run" in printed and "need 4.2 kJ" in printed and "trips" not in printed
