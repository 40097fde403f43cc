"""A column that matters is read or asked about, and each suggested line does what it says."""

import pytest

import wrsn
from tests.worlds import play
from wrsn.cli import main

THREE_VOLTS = {"voltage": "3 V", "floor": 0}


def lifetime(owner):
    assert not owner.told
    return play(owner.scenario).summary["lifetime_s"]


def test_units_make_plain_words_into_quantities(owner):
    assert lifetime(owner("units_ignored.csv")) == pytest.approx((900 - 540) / 0.1)


@pytest.mark.parametrize(
    "nodes",
    [
        {"file": "zh_drain.csv"},
        {"file": "zh_drain.csv", "columns": {"drain": "能量消耗速率(mA/h)"}},
        {"file": "zh_gbk.csv", "encoding": "gbk"},
    ],
)
def test_a_chinese_file_gets_its_drains_and_its_sink(owner, nodes):
    asked = owner(nodes["file"], nodes=nodes, battery={"voltage": "3.7 V"})
    assert "'基站' has no value" in asked.told
    assert lifetime(asked.paste()) == pytest.approx((10_800 - 540) / (0.010 * 3.7))


def test_a_current_without_a_voltage_still_runs_but_warns(owner):
    warned = owner("zh_drain.csv", sink={"id": "基站"})
    assert warned.told.startswith("Warning") and "network.battery.voltage" in warned.told
    assert warned.paste().nodes.drain is None


@pytest.mark.thorough
def test_leach_structures(owner):
    radio = {"idle": "1 mW", "transmit": 0, "receive": 0, "free_space": 0, "multipath": 0}
    asked = owner("leach_sink_last.mat", battery={"capacity": "1 J", "floor": 0}, radio=radio)
    assert asked.told.startswith("Warning") and "column 'E': this is not read" in asked.told
    nodes = asked.paste().paste().nodes
    assert (nodes.energy.tolist(), nodes.sinks, lifetime(asked)) == ([0.5, 0.5, 1], ((50, 50),), 500)
    nested = owner("leach_nested.mat", battery={"capacity": "1 J", "floor": 0}).nodes
    assert (nested.positions.tolist(), nested.energy.tolist()) == ([[10, 20], [30, 20], [10, 40]], [0.5] * 3)


@pytest.mark.parametrize(
    ("header", "cell", "quantity", "value"),
    [
        ("remaining_kj", "2", "energy", 2000),
        ("剩余能量（J）", "2", "energy", 2),
        ("节点剩余电量(mAh)", "2", "energy", 21.6),
        ("SoC (%)", "25", "energy", 2700),
        ("energy", "25%", "energy", 2700),
        ("Residual", "2 kJ", "energy", 2000),
        ("最大能量/kJ", "2", "capacity", 2000),
        ("Current draw [uA]", "2", "drain", 6e-6),
        ("能耗mW", "2", "drain", 0.002),
        ("功耗(毫瓦)", "2", "drain", 0.002),
        ("consumption (mAh/d)", "24", "drain", 0.003),
        ("能耗（焦/秒）", "2", "drain", 2),
        ("耗电量(mAh/天)", "24", "drain", 0.003),
        ("consumption_j_per_day", "864", "drain", 0.01),
        ("Load (J/h)", "36", "drain", 0.01),
        ("数据率(kbps)", "2", "rate", 2000),
    ],
)
def test_one_meaning_is_read(owner, header, cell, quantity, value):
    nodes = owner(f"x,y,{header}\n0,0,{cell}\n", battery=THREE_VOLTS).nodes
    assert getattr(nodes, quantity).tolist() == pytest.approx([value])


@pytest.mark.parametrize(
    ("header", "cell", "refused", "quantity", "value"),
    [
        ("Akku (kJ)", "2", False, "energy", 2000),
        ("verbrauch_mw", "2", False, "drain", 0.002),
        ("I (mA)", "2", False, "drain", 0.006),
        ("throughput_kbps", "2", False, "rate", 2000),
        ("Verbrauch", "2 mW", False, "drain", 0.002),
        ("load", "2", False, "drain", 2),
        ("每轮耗电", "2", False, "drain", 2),
        ("battery", "2", True, "energy", 2),
        ("battery_pct", "50", True, "energy", 5400),
        ("Battery (mAh)", "2", True, "energy", 21.6),
        ("energy_level", "2", True, "energy", 2),
        ("Power (mW)", "2", True, "drain", 0.002),
    ],
)
def test_an_unclear_column_is_asked_about(owner, header, cell, refused, quantity, value):
    def asked():
        return owner(
            f"a,b,{header}\n0,0,{cell}\n", nodes={"columns": {"x": 1, "y": "b"}}, battery=THREE_VOLTS
        )

    assert header in asked().told and asked().told.startswith("Warning") != refused
    assert getattr(asked().paste(0).nodes, quantity).tolist() == pytest.approx([value])
    assert getattr(asked().paste(-1).nodes, quantity) is None


@pytest.mark.parametrize(
    "header",
    ["humidity (%)", "Battery (V)", "tx_power_dbm", "w", "Load (kg)", ".", "Site A", "x_error", "T (°C)"],
)
def test_other_columns_pass_quietly(owner, header):
    nodes = owner(f"x,y,{header}\n0,0,3\n").nodes
    assert (nodes.energy, nodes.drain, nodes.rate) == (None, None, None)


def test_a_room_number_is_no_current(owner):
    assert owner("x,y,room\n0,0,12A\n").nodes.drain is None


def test_a_second_column_never_displaces_a_plainly_named_one(owner):
    text = "x,y,energy,Residual (J)\n0,0,900,800\n"
    assert owner(text).told.startswith("Warning")
    assert owner(text).paste(-1).nodes.energy.tolist() == [900]
    assert owner(text).paste(0).nodes.energy.tolist() == [800]
    both = owner("x,y,energy,Akku (J)\n0,0,900,1000\n").paste().nodes
    assert (both.energy.tolist(), both.capacity.tolist()) == ([900], [1000])


@pytest.mark.parametrize("header", ["drain,consumption", "Load (W),能耗"])
def test_each_of_two_rivals_can_be_chosen(owner, header):
    text = f"x,y,{header}\n0,0,1,2\n"
    assert [owner(text).paste(choice).nodes.drain.tolist() for choice in (0, 1)] == [[1], [2]]


@pytest.mark.parametrize(
    "header", ["energy_kcal", "rate (packets/s)", "drain (dBm)", "能耗(kcal)", "Load (M W)"]
)
def test_no_line_reads_an_unknown_unit_as_another(owner, header):
    asked = owner(f"x,y,{header}\n0,0,900\n")
    assert len(asked.lines) == 1
    nodes = asked.paste().nodes
    assert (nodes.energy, nodes.drain, nodes.rate) == (None, None, None)


def test_a_fault_in_a_column_that_nobody_asked_for_brings_a_warning(owner):
    text = "x,y,Load (mW)\n0,0,5\n5,0,high\n"
    assert owner(text).told.startswith("Warning") and "row 3" in owner(text).told
    assert owner(text).paste().nodes.drain is None
    assert not owner(text, nodes={"columns": {"drain": 3}}).told.startswith("Warning")


@pytest.mark.parametrize(
    ("header", "cell", "joules"), [("Eo", 0.5, 0.5), ("Residual (kJ)", 20, 20_000), ("SoC (%)", 3, 324)]
)
def test_a_loosely_named_energy_that_the_battery_cannot_hold_brings_a_warning(owner, header, cell, joules):
    text = f"x,y,{header}\n0,0,{cell}\n"
    assert owner(text).told.startswith("Warning") and owner(text).scenario.network.nodes.table.energy is None
    assert owner(text).paste(0).nodes.energy.tolist() == pytest.approx([joules])
    assert owner(text).paste(-1).nodes.energy is None
    assert not owner(text, nodes={"columns": {"energy": 3}}).told.startswith("Warning")


@pytest.mark.parametrize(
    ("text", "battery"),
    [
        ("x,y,最大能量\n0,0,2\n", {}),
        ("x,y,最大能量\n0,0,1000\n", {"initial": "5 kJ"}),
        ("x,y,energy,最大能量\n0,0,900,800\n", {}),
    ],
)
def test_so_does_a_loosely_named_capacity(owner, text, battery):
    assert owner(text, battery=battery).told.startswith("Warning")
    assert owner(text, battery=battery).paste(-1).nodes.capacity is None


def test_targets_make_a_usual_name_for_the_rate_beside_the_point(owner):
    assert owner("x,y,数据率\n0,0,5\n", targets={"count": 1, "sensing_range": 9}).nodes.rate is None


def test_a_share_is_of_the_files_own_capacity(owner):
    assert owner("x,y,energy %,capacity\n0,0,50,4000\n").nodes.energy.tolist() == [2000]


@pytest.mark.parametrize("columns", [None, ["id", "x", "y"], {"x": "x"}])
def test_repeated_ids_can_be_replaced_by_a_count(owner, columns):
    assert owner(
        "id,x,y\na,1,2\na,3,4\n", nodes={"columns": columns} if columns else {}
    ).paste().nodes.ids == ("0", "1")


def test_a_new_name_for_ids_does_not_move_a_sink_that_is_counted(owner):
    text = "传感器编号,x,y\n1,0,0\n2,5,0\n3,9,0\n"
    assert owner(text).nodes.ids == ("1", "2", "3")
    assert owner(text, sink={"id": "1"}).scenario.network.sinks == ((5, 0),)
    assert [owner(text, sink={"id": "1"}).paste(choice).nodes.sinks for choice in (0, 1)] == [
        ((0, 0),),
        ((5, 0),),
    ]


@pytest.mark.parametrize(
    ("text", "sinks"),
    [
        ("id,x,y\nBS,1,2\na,3,4\n", [(1, 2)]),
        ("x,y,role\n1,2,sensor\n3,4,Gateway\n", [(3, 4)]),
        ("x,y,is_sink\n1,2,1\n3,4,0\n5,6,1\n7,8,0\n", [(1, 2), (5, 6)]),
        ("xd,yd,G,type\n1,2,0,N\n3,4,0,N\n5,6,0,N\n7,8,,\n", [(7, 8)]),
    ],
)
def test_a_row_that_seems_to_be_the_sink(owner, text, sinks):
    assert owner(text).told.startswith("Warning")
    assert list(owner(text).paste().nodes.sinks) == sinks


@pytest.mark.thorough
def test_warnings_reach_the_terminal_and_the_report(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "n.csv").write_text("x,y,Akku (kJ)\n0,0,1\n10,0,2\n")
    (tmp_path / "s.yaml").write_text(
        "{seeds: 1, horizon: 1 h, strategies: [none], network: {nodes: {file: n.csv}}}"
    )
    with pytest.raises(SystemExit) as stopped:
        main(["run", "s.yaml", "--out", "out", "--jobs", "1"])
    assert stopped.value.code == 0 and "Akku (kJ)" in capsys.readouterr().err
    report = (tmp_path / "out/report.html").read_text(encoding="utf-8")
    assert "this is not read, though it may be" in report
    assert wrsn.open_results("out").notes[0].startswith("n.csv, column 'Akku (kJ)'")
    with pytest.warns(UserWarning, match="Akku"):
        wrsn.simulate("s.yaml", "none")
