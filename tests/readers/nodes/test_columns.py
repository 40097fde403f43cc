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


def test_a_current_needs_a_voltage(owner):
    def asked():
        return owner("zh_drain.csv", sink={"id": "基站"})

    assert asked().paste(0).nodes.drain.max() == pytest.approx(0.010 * 3)
    assert asked().paste(1).nodes.drain is None


@pytest.mark.thorough
def test_leach_structures(owner):
    radio = {"idle": "1 mW", "transmit": 0, "receive": 0, "free_space": 0, "multipath": 0}
    asked = owner("leach_sink_last.mat", battery={"capacity": "1 J", "floor": 0}, radio=radio)
    assert "column 'E': this may or may not be" in asked.told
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
    ("header", "cell", "quantity", "value"),
    [
        ("Akku (kJ)", "2", "energy", 2000),
        ("verbrauch_mw", "2", "drain", 0.002),
        ("I (mA)", "2", "drain", 0.006),
        ("throughput_kbps", "2", "rate", 2000),
        ("Verbrauch", "2 mW", "drain", 0.002),
        ("load", "2", "drain", 2),
        ("每轮耗电", "2", "drain", 2),
        ("battery", "2", "energy", 2),
        ("battery_pct", "50", "energy", 5400),
        ("Battery (mAh)", "2", "energy", 21.6),
        ("energy_level", "2", "energy", 2),
        ("Power (mW)", "2", "drain", 0.002),
        ("PowerMilliwatts", "2", "drain", 0.002),
        ("powermilliwatts", "2", "drain", 0.002),
        ("PowermW", "2", "drain", 0.002),
        ("power.mW.avg", "2", "drain", 0.002),
        ("kJ left", "2", "energy", 2000),
        ("charge", "2", "energy", 2),
        ("charge (%)", "50", "energy", 5400),
        ("throughput", "2", "rate", 2),
    ],
)
def test_an_unclear_column_is_asked_about(owner, header, cell, quantity, value):
    def asked():
        return owner(
            f"a,b,{header}\n0,0,{cell}\n", nodes={"columns": {"x": 1, "y": "b"}}, battery=THREE_VOLTS
        )

    assert header in asked().told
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
    assert owner(text).paste(-1).nodes.energy.tolist() == [900]
    assert owner(text).paste(0).nodes.energy.tolist() == [800]
    both = owner("x,y,energy,Akku (J)\n0,0,900,1000\n").paste().nodes
    assert (both.energy.tolist(), both.capacity.tolist()) == ([900], [1000])


@pytest.mark.parametrize("header", ["drain,consumption", "Load (W),能耗"])
def test_each_of_two_rivals_can_be_chosen(owner, header):
    text = f"x,y,{header}\n0,0,1,2\n"
    assert [owner(text).paste(choice).nodes.drain.tolist() for choice in (0, 1)] == [[1], [2]]


@pytest.mark.parametrize(
    "header",
    [
        "energy_kcal",
        "rate (packets/s)",
        "drain (dBm)",
        "能耗(kcal)",
        "Load (M W)",
        "packets/s",
        "msgs_per_hour",
    ],
)
def test_no_line_reads_an_unknown_unit_as_another(owner, header):
    asked = owner(f"x,y,{header}\n0,0,900\n")
    assert len(asked.lines) == 1
    nodes = asked.paste().nodes
    assert (nodes.energy, nodes.drain, nodes.rate) == (None, None, None)


def test_several_unclear_columns_can_be_left_out_with_one_line(owner):
    assert owner("x,y,charge,throughput,altitude_msl\n0,0,1,2,3\n").paste(-1).nodes.unread == (
        "charge",
        "throughput",
        "altitude_msl",
    )


def test_a_column_with_a_faulty_cell_can_be_left_out(owner):
    asked = owner("x,y,Load (mW)\n0,0,5\n5,0,high\n")
    assert "row 3" in asked.told and asked.paste().nodes.drain is None


@pytest.mark.parametrize(
    ("header", "cell", "joules"), [("Eo", 0.5, 0.5), ("Residual (kJ)", 20, 20_000), ("SoC (%)", 3, 324)]
)
def test_an_energy_that_the_battery_cannot_hold(owner, header, cell, joules):
    text = f"x,y,{header}\n0,0,{cell}\n"
    assert owner(text).paste(0).nodes.energy.tolist() == pytest.approx([joules])
    assert owner(text).paste(-1).nodes.energy is None


@pytest.mark.parametrize(("cell", "battery"), [(2, {}), (1000, {"initial": "5 kJ"})])
def test_a_capacity_that_does_not_fit_the_battery(owner, cell, battery):
    assert owner(f"x,y,最大能量\n0,0,{cell}\n", battery=battery).paste(-1).nodes.capacity is None


def test_rates_beside_targets(owner):
    assert owner("x,y,数据率\n0,0,5\n", targets={"count": 1, "sensing_range": 9}).paste().nodes.rate is None


@pytest.mark.parametrize(
    "text",
    [
        "x,y,drain\nkm,km,mW\n1,2,3\n",
        "km,km,mW\nx,y,drain\n1,2,3\n",
        "x,y,drain\n1 km,2 km,3 mW\n",
        "x,y,drain\n1,2,3\nx: east (km)\ny: north (km)\ndrain: mean power (mW)\n",
    ],
)
def test_a_unit_is_applied_wherever_it_stands(owner, text):
    nodes = owner(text).nodes
    assert (nodes.positions.tolist(), nodes.drain.tolist()) == ([[1000, 2000]], [0.003])


@pytest.mark.parametrize("title", ["Positions in km, power in mW", "# units: km and mW", "单位：千米、毫瓦"])
def test_units_in_a_title_are_asked_about(owner, title):
    read = [owner(f"{title}\nx,y,drain\n1,2,3\n").paste(choice).nodes for choice in (0, 1)]
    assert [(*nodes.positions[0], *nodes.drain) for nodes in read] == [(1000, 2000, 0.003), (1, 2, 3)]
    assert not owner("Positions in meters, on a field of 2 km\nx,y\n1,2\n").told


def test_a_comment_with_a_unit_for_each_column_is_applied(owner):
    nodes = owner("# units: km, km, mW\nx,y,drain\n1,2,3\n").nodes
    assert (*nodes.positions[0], *nodes.drain) == (1000, 2000, 0.003)


def test_a_share_is_of_the_files_own_capacity(owner):
    assert owner("x,y,energy %,capacity\n0,0,50,4000\n").nodes.energy.tolist() == [2000]


@pytest.mark.parametrize("columns", [None, ["id", "x", "y"], {"x": "x"}])
def test_repeated_ids_can_be_replaced_by_a_count(owner, columns):
    assert owner(
        "id,x,y\na,1,2\na,3,4\n", nodes={"columns": columns} if columns else {}
    ).paste().nodes.ids == ("0", "1")


def test_a_sink_is_found_by_a_usual_name_for_ids(owner):
    assert owner("传感器编号,x,y\n1,0,0\n2,5,0\n3,9,0\n", sink={"id": "1"}).nodes.sinks == ((0, 0),)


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
    assert list(owner(text).paste(0).nodes.sinks) == sinks
    assert owner(text).paste(1).nodes.sinks == ()


def test_a_list_of_columns_can_say_that_no_row_is_a_sink(owner):
    asked = owner("a,b,c,drain\nBS,1,2,5\nn,3,4,5\n", nodes={"columns": ["id", "x", "y", "_"]})
    nodes = asked.paste(1).nodes
    assert (nodes.ids, nodes.drain) == (("BS", "n"), None)


@pytest.mark.thorough
def test_unread_columns_are_named_in_the_terminal_and_the_report(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "n.csv").write_text("x,y,room,floor\n0,0,A,1\n10,0,B,2\n")
    (tmp_path / "sun.csv").write_text("time (h),power (mW),wind\n0,1,3\n1,1,3\n")
    network = "{nodes: {file: n.csv}, harvest: {file: sun.csv}}"
    (tmp_path / "s.yaml").write_text(f"{{seeds: 1, horizon: 1 h, strategies: [none], network: {network}}}")
    with pytest.raises(SystemExit) as stopped:
        main(["run", "s.yaml", "--out", "out", "--jobs", "1"])
    lines = [
        "Columns of n.csv that are not read: 'room', 'floor'.",
        "Columns of sun.csv that are not read: 'wind'.",
    ]
    printed = capsys.readouterr()
    assert stopped.value.code == 0 and lines[0] in printed.out and "Warning" not in printed.err
    assert "n.csv that are not read" in (tmp_path / "out/report.html").read_text(encoding="utf-8")
    assert wrsn.open_results("out").notes[:2] == lines


@pytest.mark.parametrize(
    ("text", "factor"),
    [
        ("Positions in KM\nx,y\n1,2\n15,40\n", 1000),
        ("Coordinates (US survey foot)\nx,y\n1,2\n15,40\n", 0.3048),
        ("x,y,units\n1,2,ft\n15,40,ft\n", 0.3048),
    ],
)
def test_a_unit_outside_the_header_is_asked_about(owner, text, factor):
    nodes = owner(text, radio={"range": "unlimited"}).paste().nodes
    assert nodes.positions[0] == pytest.approx([factor, 2 * factor])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Scale: 1 unit = 10 m\nx,y\n1,2\n15,40\n", "a unit of 10 m"),
        ("id,x,y\nA,1,2\nB,3,4\nMean,2,3\nMax,3,4\n", "'Mean' sums up the others"),
    ],
)
def test_a_scale_and_a_summary_are_refused(owner, text, words):
    assert words in owner(text).told
