"""At print size no text leaves the page or touches other text, and no strategy relies on color alone."""

from itertools import combinations

import matplotlib as mpl
import pytest
from matplotlib.text import Text

from wrsn import report
from wrsn.report.plotting.strategy_styles import styles_of
from wrsn.strategies import PRESETS


def drawn_texts(figure, monkeypatch):
    """Every text that drawing shows, with its box."""
    found, draw = [], Text.draw

    def spy(text, renderer):
        if text.get_visible() and text.get_text():
            found.append((text, Text.get_window_extent(text, renderer)))
        draw(text, renderer)

    with monkeypatch.context() as patch:
        patch.setattr(Text, "draw", spy)
        figure.draw_without_rendering()
    return found


@pytest.fixture(scope="module")
def fifteen(campaign):
    return campaign(
        seeds=2, strategies=[name for name in PRESETS if name not in ("lp", "periodic-tsp", "learned")]
    )


@pytest.fixture(scope="module")
def lone_survivor(campaign):
    return campaign(seeds=1, horizon="5 min", strategies=["fcm"])


@pytest.mark.parametrize(
    ("results", "names"),
    [
        ("fifteen", "lifetime ladder survival"),
        ("lone_survivor", "lifetime alive maps"),
        ("hostile", "energy residual"),
        ("swept", "sweep ratios"),
    ],
)
@pytest.mark.thorough
def test_text_is_8_pt_on_the_page_and_apart(results, names, request, monkeypatch):
    for name in names.split():
        figure = getattr(report, name)(request.getfixturevalue(results)).figure
        texts = drawn_texts(figure, monkeypatch)
        assert figure.get_figwidth() in (3.5, 7.16)
        assert {text.get_fontsize() for text, _ in texts} == {8}
        page = figure.bbox.padded(0.5)
        assert [text for text, box in texts if page.count_contains(box.corners()) < 4] == [], name
        touching = [
            (a, b) for (a, one), (b, other) in combinations(texts, 2) if one.padded(-1).overlaps(other)
        ]
        assert touching == [], name


def test_names_are_drawn_as_typed(hostile):
    def shown(text):
        content, is_math = text._preprocess_math(text.get_text())
        assert not is_math
        return content

    assert [shown(text) for text in report.survival(hostile).figure.legends[0].get_texts()][
        :6
    ] == hostile.strategies
    assert shown(report.maps(hostile, strategies=["../x"]).axes[0].title).endswith("node $x$ dies first")


def test_a_preset_keeps_its_look_and_no_two_strategies_share_a_marker():
    everyone = styles_of([*PRESETS])
    assert (
        len({look.marker for look in everyone.values()})
        == len({look.color for look in everyone.values()})
        == len(PRESETS)
    )
    mixed = styles_of(["mine", "fcm", "FCM", "kmeans"])
    assert (mixed["kmeans"], mixed["fcm"].color) == (everyone["kmeans"], everyone["fcm"].color)
    assert all(
        len({getattr(look, part) for look in mixed.values()}) == 4 for part in ("marker", "color", "label")
    )


def test_a_users_style_applies_but_cannot_bring_back_type_3_or_tex(finished, tmp_path):
    style = tmp_path / "mine.mplstyle"
    style.write_text("font.size: 10\npdf.fonttype: 3\ntext.usetex: True\n")
    before = dict(mpl.rcParams)
    plot = report.ratios(finished, style=style, labels={"fcm": "Ours"}, width="double")
    pdf, _ = plot.save(tmp_path / "ratios.pdf")
    label = plot.axes[0].get_yticklabels()[-1]
    assert (label.get_text(), label.get_fontsize(), plot.figure.get_figwidth()) == ("Ours", 10, 7.16)
    assert b"/Type3" not in pdf.read_bytes() and b"/FontFile2" in pdf.read_bytes()
    assert dict(mpl.rcParams) == before
