"""The figures and tables of any metric, and the options that dress them."""

import io

import numpy as np
import pandas as pd
import pytest
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import to_hex
from numpy.testing import assert_allclose
from PIL import Image
from scipy import stats

import wrsn
from wrsn import report
from wrsn.cli import main
from wrsn.report.contents import Contents, Drawing
from wrsn.report.figures.sweeps import errors_as
from wrsn.report.writer import report_files

ONE_PANEL = {"at": {"speed": 5}, "metric": "travel_m"}


def by_clusters(swept, name):
    runs = swept.runs.query(f"strategy == {name!r} and `chargers.speed` == 5")
    return runs.groupby("strategy_defaults.clusters")["travel_m"]


def curves(ax):
    return [line for line in ax.lines if line.get_linestyle() != "None"]


def test_bars_stand_in_groups_with_students_interval_and_a_hatch_each(swept):
    (ax,) = report.bars(swept, units=["km"], **ONE_PANEL).axes
    assert [tick.get_text() for tick in ax.get_xticklabels()] == ["1", "2", "4"]
    assert ax.get_ylabel() == "Distance driven (km)" and ax.get_ylim()[0] == 0
    for name, offset, bars in zip(["kmeans", "fcm"], [-0.2, 0.2], ax.containers, strict=True):
        assert_allclose([bar.get_height() for bar in bars], by_clusters(swept, name).mean() / 1000)
        assert_allclose([bar.get_center()[0] for bar in bars], np.arange(3) + offset)
    limits = stats.ttest_1samp(by_clusters(swept, "fcm").get_group(4) / 1000, 0).confidence_interval()
    assert_allclose(ax.collections[-1].get_segments()[-1][:, 1], limits)
    assert len({bars[0].get_hatch() for bars in ax.containers}) == 2


@pytest.mark.parametrize(("errors", "bands", "bars"), [("bands", 2, 0), ("bars", 0, 6), ("none", 0, 0)])
def test_intervals_are_drawn_as_asked_and_markers_at_their_true_x(swept, errors, bands, bars):
    plot = report.sweep(swept, errors=errors, at={"speed": 5})
    (ax,) = plot.axes
    assert sum(isinstance(each, PolyCollection) for each in ax.collections) == bands
    assert (
        sum(len(each.get_segments()) for each in ax.collections if isinstance(each, LineCollection)) == bars
    )
    at_true_x = all(line.get_transform() == ax.transData for line in ax.lines if len(line.get_xdata()))
    assert at_true_x == ("shifted a little sideways" not in plot.caption) == (errors != "bars")
    assert ("interval" in plot.caption) == (errors != "none")


@pytest.mark.parametrize(("lows", "kind"), [([0, 2, 4], "bands"), ([0, 0.5], "bands"), ([0, 0.5, 4], "bars")])
def test_bands_give_way_to_bars_where_they_would_pile_up(lows, kind):
    intervals = pd.DataFrame({"strategy": range(len(lows)), "x": 1, "low": lows, "high": np.add(lows, 1)})
    assert errors_as({}, intervals, ["x"]) == kind


def test_a_color_goes_before_the_styles_and_the_styles_before_the_presets(swept):
    (ax,) = report.sweep(swept, style="grayscale", colors={"fcm": "red"}, **ONE_PANEL).axes
    assert [to_hex(line.get_color()) for line in curves(ax)] == ["#000000", "#ff0000"]


def test_labels_limits_and_scales(swept):
    plot = report.sweep(swept, xlabel="k", ylabel="Life $x$", ylim=(1, 900), yscale="log", xlim=(None, 9))
    assert (plot.figure.get_supxlabel(), plot.figure.get_supylabel()) == ("k", r"Life \$x\$")
    assert {(ax.get_ylim(), ax.get_yscale(), ax.get_xlim()[1]) for ax in plot.axes} == {((1, 900), "log", 9)}
    ratios = report.ratios(swept, xscale="linear")
    assert ratios.axes[0].get_xscale() == "linear" and "log" not in ratios.caption


def test_numbers_put_a_sweep_over_files_on_a_scale(campaign, tmp_path):
    for name, rows in (("a.csv", 3), ("b.csv", 2)):
        (tmp_path / name).write_text("x,y\n" + "".join(f"{9 * row},{row % 2}\n" for row in range(rows)))
    results = campaign(
        folder=tmp_path,
        seeds=1,
        strategies=["none"],
        lifetime={"dead": "100 %"},
        network={"nodes": {"file": "a.csv"}},
        sweep={"network.nodes.file": ["a.csv", "b.csv"]},
        metrics=["deaths"],
        report={"figures": "sweep", "formats": "svg", "xticks": [30, 20], "xlabel": "Size"},
    )
    assert curves(report.sweep(results, xticks=[30, 20]).axes[0])[0].get_xydata().tolist() == [
        [20, 2],
        [30, 3],
    ]
    files = report_files(results)
    assert b"| Size | Strategy |" in files["tables/metrics.md"]
    assert b"| 30 | No charger | 3.00 |" in files["tables/metrics.md"]
    assert {name for name in files if "figures" in name} == {
        f"figures/sweep-deaths.{end}" for end in ("svg", "csv")
    }
    assert b"2 to 3 for the uncharged network" in files["report.html"]


def test_math_is_set_only_where_it_is_asked_for(swept, tmp_path):
    labels = {"fcm": r"50 % of $\alpha_1$", "kmeans": "$5"}
    legend = report.sweep(swept, labels=labels, math=True, **ONE_PANEL).figure.legends[0]
    assert [text.get_text() for text in legend.get_texts()] == [r"\$5", r"50 % of $\alpha_1$"]
    report.write_report(swept, tmp_path, figures=["energy"], formats=[], labels=labels, math=True)
    table = (tmp_path / "tables/comparison.tex").read_text("utf-8")
    assert r"50~\% of $\alpha_1$" in table and r"\$5" in table


@pytest.mark.thorough
def test_eps_and_tiff_are_as_printers_want_them(swept, caplog):
    plot = report.sweep(swept, errors="bands", **ONE_PANEL)
    before = plot.files("a", ["png"])
    files = plot.files("a", ["eps", "tiff"])
    assert files["a.eps"].startswith(b"%!PS-Adobe-3.0 EPSF") and b"/FontType 42" in files["a.eps"]
    assert b"CreationDate" not in files["a.eps"] and b"colorimage" not in files["a.eps"]
    image = Image.open(io.BytesIO(files["a.tiff"]))
    assert (image.mode, image.width, image.info["compression"]) == ("RGB", 2100, "tiff_lzw")
    assert not caplog.records  # matplotlib would remark on any transparency
    assert plot.files("a", ["png"]) == before


def test_targets_are_on_the_map_and_their_coverage_is_drawn(campaign):
    network = {"targets": {"count": 3, "sensing_range": 15}}
    results = campaign(seeds=1, strategies=["none"], run_until="horizon", network=network)
    targets = pd.DataFrame(results.detail(0)["targets"])
    (marks,) = [line for line in report.maps(results).axes[0].lines if line.get_marker() == "+"]
    assert_allclose(marks.get_xydata(), targets)
    plot = report.coverage(results)
    assert curves(plot.axes[0])[0].get_ydata()[[0, -1]].tolist() == [100, 0] and not plot.says_nothing


@pytest.mark.thorough
def test_a_figure_that_says_nothing_is_left_out_unless_it_is_named(campaign, tmp_path):
    results = campaign(seeds=1, strategies=["none"])
    page = report.write_report(results, tmp_path, formats=[]).read_text("utf-8")
    assert "alive (each run ends at its first death" in page
    assert not {"alive.csv", "survival.csv", "coverage.csv"} & {
        path.name for path in tmp_path.glob("figures/*")
    }
    report.write_report(results, tmp_path, figures=["alive"], formats=[])
    assert (tmp_path / "figures/alive.csv").exists()


def test_the_command_adds_a_metric_to_the_terminal_and_the_tables(swept, tmp_path, capsys):
    choices = (
        "--figure bars --metric travel_m --at speed=5 --format svg --color fcm=#123456 --unit km --ylim 0,"
    )
    with pytest.raises(SystemExit, match="0"):
        main(["report", str(swept.folder), *choices.split(), "--ylabel", "Way", "--out", str(tmp_path)])
    printed = capsys.readouterr().out
    assert "The runs ended at different times" in printed and "is a total" in printed
    assert swept.verdict_on("travel_m") in printed
    picture = (tmp_path / "figures/bars-travel_m.svg").read_text("utf-8")
    assert "#123456" in picture and "<!-- Way -->" in picture
    assert set(pd.read_csv(tmp_path / "metrics.csv")["metric"]) == {"travel_m", "lifetime_s"}

    ours, base = (by_clusters(swept, name).get_group(4).to_numpy() / 1000 for name in ("fcm", "kmeans"))
    last = (tmp_path / "tables/metric-travel_m.md").read_text("utf-8").splitlines()[-1]
    difference = (
        last.replace("−", "-").replace("\\", "").split(" | ")[4].replace("[", ",").strip("]").split(",")
    )
    expected = [np.mean(ours - base), *stats.ttest_rel(ours, base).confidence_interval()]
    assert list(map(float, difference)) == pytest.approx(expected, abs=0.051)


def test_keywords_go_before_the_scenario_and_axis_options_stay_with_their_figures():
    section = {
        "labels": {"a": "A", "b": "B", "fcm": "Left out of this run"},
        "xlabel": "Size",
        "ylabel": "Lost",
        "per_figure": {"deaths": {"errors": "none"}, "sweep-deaths": {"ylim": [0, 1]}, "maps": {"seed": 3}},
    }
    scenario = {"strategies": ["a", "b"], "sweep": {"k": [1, 2]}, "metrics": ["deaths"], "report": section}
    contents = Contents(
        {"network": {}, **scenario}, keywords={"metrics": ["visits"], "labels": {"b": "Ours"}}
    )
    shared = {"labels": {"a": "A", "b": "Ours"}}
    sweep = shared | {"x": None, "xlabel": "Size"}
    assert contents.columns == ["visits", "deaths"]
    assert contents.keywords(Drawing("sweep", "visits")) == sweep | {"metric": "visits"}
    own = {"metric": "deaths", "ylabel": "Lost", "errors": "none", "ylim": [0, 1]}
    assert contents.keywords(Drawing("sweep", "deaths")) == sweep | own
    assert contents.keywords(Drawing("maps")) == shared | {"seed": 3, "layers": None}


def test_a_style_file_is_kept_with_the_results(campaign, tmp_path):
    lines = ["# Mine", "font.size: 9  # larger", """axes.prop_cycle: cycler(color=["#112233"])"""]
    (tmp_path / "mine.mplstyle").write_text("\r\n".join(lines), "utf-8-sig")
    results = campaign(folder=tmp_path, seeds=1, strategies=["none"], report={"style": "mine.mplstyle"})
    (tmp_path / "mine.mplstyle").unlink()
    (ax,) = report.bars(results).axes
    assert (ax.yaxis.label.get_fontsize(), to_hex(ax.patches[0].get_facecolor())) == (9, "#112233")


@pytest.mark.parametrize(
    ("section", "message"),
    [
        ({"figures": ["swep"]}, "report.figures: .* Did you mean 'sweep'"),
        ({"colors": {"fcm": "bleu"}}, "report.colors: 'bleu' is not a color"),
        ({"colors": {"fcm": None}}, "in quotes"),
        ({"labels": {"fmc": "Ours"}}, "Did you mean 'fcm'"),
        ({"per_figure": {"death": {}}}, "Did you mean 'deaths'"),
        ({"per_figure": {"deaths": {"ylable": "a"}}}, "Did you mean 'ylabel'"),
        ({"style": "absent.mplstyle"}, "cannot read absent.mplstyle"),
        ({"style": {"font.sise": 9}}, "refuses a setting"),
        ({"style": {"axes.prop_cycle": "cycler(color=[c for c in 'rg'])"}}, "not a plain cycler"),
        ({"units": ["hours"]}, "cannot be shown in 'hours'"),
        ({"ylim": [2, 1]}, "Give the lower limit first"),
        ({"x": "speed"}, "does not name one swept key"),
        ({"math": True, "xlabel": r"$\input{a}$"}, "is not a formula"),
        ({"math": True, "xlabel": r"$\text{\input a}$"}, "has a command inside"),
    ],
)
def test_a_wrong_option_in_the_scenario_is_refused_before_any_run(campaign, tmp_path, section, message):
    with pytest.raises(wrsn.InputError, match=message):
        campaign(tmp_path / "out", lambda scenario, out, **_: wrsn.run(scenario, out), report=section)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("name", "keywords", "message"),
    [
        ("bars", {"xscale": "log"}, "lists names"),
        ("bars", {"xticks": [1, 2]}, "has 3 values, and there are 2 ticks"),
        ("sweep", {"metric": "hover_j", "yscale": "log"}, "cannot show a value of zero"),
        ("sweep", {"errors": "band"}, "Did you mean 'bands'"),
        ("ratios", {"xlim": (0, 2)}, "a log scale cannot reach 0"),
    ],
)
def test_an_option_that_does_not_fit_its_figure_gets_a_remedy(swept, name, keywords, message):
    with pytest.raises(wrsn.InputError, match=message):
        getattr(report, name)(swept, **keywords)
