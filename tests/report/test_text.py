"""Units, escaping, the tables and the methods paragraph."""

from math import nan

import pytest
from scipy import stats

from wrsn.common.scales import quantity, ratio_text, rounded, scale_of
from wrsn.report.plotting.strategy_styles import styles_of
from wrsn.report.selection import Selection
from wrsn.report.text.description import methods_paragraph
from wrsn.report.text.latex import latex_text
from wrsn.report.text.markup import PaperTable, markdown_text
from wrsn.report.text.parameters import parameter_table, strategy_table
from wrsn.report.text.tables import PaperTables


def made(function, results):
    return function(Selection(results), styles_of(results.strategies))


def cells(table):
    return [dict(zip(table.header, row, strict=True)) for group in table.groups for row in group]


@pytest.mark.parametrize(
    ("value", "unit", "text"),
    [
        (10800, "J", "10.8 kJ"),
        (86400, "s", "1 d"),
        (129600, "s", "36 h"),
        (90, "s", "90 s"),
        (5e-8, "J/bit", "50 nJ/bit"),
        (1.3e-15, "J/bit/m^4", "0.0013 pJ/bit/m⁴"),
        (0.4, "%", "40 %"),
        (0, "W", "0 W"),
        (float("inf"), "m", "unlimited"),
        (1234567, "", "1234567"),
    ],
)
def test_settings_read_as_people_write_them(value, unit, text):
    assert quantity(value, unit) == text


def test_axes_take_a_natural_unit_and_numbers_keep_their_digits():
    assert [scale_of([1, top, nan], "s").name for top in (100, 3600, 86400, 1e6)] == ["s", "min", "h", "d"]
    assert [rounded(value) for value in (6, 14.94, 9.996, 365.2, 12345, 0.01234)] == [
        "6.00",
        "14.9",
        "10.0",
        "365",
        "12345",
        "0.0123",
    ]


@pytest.mark.parametrize(
    ("values", "text"),
    [
        ((1.934, 1.8, 2.061, "exact"), "1.93 [1.80, 2.06]"),
        ((1.002, 1.001, 1.004, "exact"), "1.002 [1.001, 1.004]"),
        ((2.1, nan, nan, "exact"), "2.10"),
        ((21.04, 1.85, nan, "at_least"), "≥ 21.0 [1.85, ∞)"),
        ((0.021, nan, 0.4, "at_most"), "≤ 0.021 (0, 0.40]"),
        ((nan, nan, nan, "undecided"), "undecided"),
    ],
)
def test_a_ratio_shows_only_the_limits_that_hold(values, text):
    assert ratio_text(*values) == text


def test_names_are_escaped():
    assert latex_text("a_b & 50% $x$ --") == r"a\_b \& 50\% \$x\$ -{}-"
    assert latex_text("5 m/s or 4 kJ for 3 seeds") == "5~m/s or 4~kJ for 3 seeds"
    assert latex_text("[\\input{x}\n") == r"{[}\textbackslash{}input\{x\} "
    assert markdown_text("a|b <i> $x$ [l](u)\n") == r"a\|b \<i\> \$x\$ \[l\](u) "


def test_a_long_table_continues_in_further_floats_and_loses_no_row():
    source = PaperTable("t", "Long.", ["n"], [[[f"row{row}"]] for row in range(60)], "l").latex("x")
    assert source.count(r"\begin{table}") == source.count(r"\toprule") == 3
    assert all(rf"row{row} \\" in source for row in range(60))


def test_the_comparison_table_holds_the_runs_medians_and_ratios(finished):
    table = finished.runs.pivot(index="seed", columns="strategy", values="lifetime_s")
    *_, fcm = rows = cells(made(PaperTables, finished).lifetimes()[0])
    assert [float(row["Median (h)"]) for row in rows] == pytest.approx(
        list(table[finished.strategies].median() / 3600), rel=5e-3
    )
    ratios = table["fcm"] / table["kmeans"]
    assert float(fcm["Ratio [95 % CI]"].split()[0]) == pytest.approx(stats.gmean(ratios), abs=0.005)
    assert fcm["Wins–losses"] == f"{sum(ratios > 1)}–{sum(ratios < 1)}"


@pytest.mark.thorough
def test_tables_show_censoring_sweep_points_and_the_sustain_search(cut_short, swept, sustained):
    fcm = cells(made(PaperTables, cut_short).lifetimes()[0])[-1]
    assert fcm["Ratio [95 % CI]"].startswith("≥")
    assert int(fcm["Censored"]) == cut_short.runs.query("strategy == 'fcm'")["censored"].sum()
    points = [group[0][:2] for group in made(PaperTables, swept).lifetimes()[0].groups]
    assert points == [[speed, clusters] for speed in ("0.5 m/s", "5 m/s") for clusters in "124"]
    _, table = made(PaperTables, sustained).lifetimes()
    values = [float(row["Mean for 3 h [95 % CI]"].split()[0]) for row in cells(table)]
    assert values == pytest.approx(list(sustained.sustain["value"]), abs=0.005)


def test_the_methods_paragraph_and_parameters_give_the_scenarios_own_values(swept):
    text = made(methods_paragraph, swept)
    for phrase in (
        "12 nodes placed uniformly at random in a field of 80 m × 80 m",
        "holds 1 kJ",
        "uniform from 50 % to 100 %",
        "log-normal with mean 220 kbit/s and σ = 0.4",
        "moves at 0.5 m/s or 5 m/s",
        "the centers of 1, 2 or 4 clusters",
        "K-means uses hard c-means on position;",
        "FCM uses fuzzy c-means on position, residual energy and traffic, weighted by urgency",
        "the first node dies, censored at 10 d",
        "Each combination was run with 3 seeds",
    ):
        assert phrase in text
    values = {row["Parameter"]: row["Value"] for row in cells(parameter_table(swept))}
    assert {
        "Charger speed": "0.5 m/s or 5 m/s",
        "Sink": "(40 m, 40 m)",
        "Battery floor": "10 J",
    }.items() <= values.items()


def test_the_methods_paragraph_follows_every_part_of_the_model(campaign):
    results = campaign(
        seeds=1,
        horizon="1 min",
        lifetime={"dead": "30 %"},
        network={
            "targets": {"count": 4, "sensing_range": "20 m"},
            "battery": {"revive_at": "20 %"},
            "traffic": {
                "steps": [{"at": "30 s", "factor": 2}],
                "hot_spots": {"every": "1 h", "duration": "10 min", "radius": "15 m", "factor": 5},
            },
        },
        chargers={"count": 2, "hover": "200 W", "refill": "1 kW", "transfer": {"model": "resonant"}},
        strategies={"fcm": {"method": "hard", "service": "members", "fleet": "territory"}, "njnp": {}},
        sweep={"network.routing": ["min_hop", "energy_aware"]},
    )
    text = made(methods_paragraph, results)
    for phrase in (
        "revives when charged to 20 %",
        "within 20 m of a target",
        "multiplied by 2 from 30 s on",
        "Hot spots of radius 15 m",
        "renewed every 1 h",
        "Each of 2 chargers",
        "200 W while hovering",
        "refills there at 1 kW",
        "5 W × (1 − 0.0377 d − 0.0958 d²) if that is at least 1 W",
        "FCM uses hard c-means",
        "each in its own territory",
        "the level that a node is charged to is 100 %",
        "until 30 % of the nodes are dead",
    ):
        assert phrase in text
    assert not any(word in text for word in ("unset", "None", "fuzz", "interval"))
    assert (
        "on the way (battery level at which a node asks: 40 %;"
        in cells(made(strategy_table, results))[1]["Definition"]
    )


def test_values_that_the_node_file_overrides_are_not_claimed(hostile):
    text = made(methods_paragraph, hostile)
    assert "the nodes listed in nodes.csv" in text and "kbit/s" not in text
    assert {row["Parameter"]: row["Value"] for row in cells(parameter_table(hostile))}[
        "Traffic rate"
    ] == "from the file"
