"""Chinese figures and tables, with a font for them and without."""

import ast
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from matplotlib import font_manager
from matplotlib.text import Text

from wrsn import report
from wrsn.cli import main
from wrsn.common.declarations import declarations
from wrsn.common.language import Locale
from wrsn.report.plotting import fonts
from wrsn.scenario import Scenario
from wrsn.simulation.recording.catalog import BUILT_IN_METRICS
from wrsn.strategies import StrategyKeys

PHRASES = Locale("zh").phrases()
NAMES_AND_UNITS = r"K-means(-weighted)?|[FH]CM|Holm|min|\b[kM]?[a-zJW]\b"


@pytest.fixture
def install(monkeypatch):
    """Leaves only matplotlib's own fonts, and gives the list of the system's font files to add to."""
    system, manager = [], font_manager.fontManager
    monkeypatch.setattr(manager, "ttflist", [font for font in manager.ttflist if "mpl-data" in font.fname])
    monkeypatch.setattr(font_manager, "findSystemFonts", lambda: system)
    fonts.installed_fallbacks.cache_clear()
    yield system
    fonts.installed_fallbacks.cache_clear()


def write_font(path, characters):
    """A TrueType font that draws each of these characters as a triangle."""
    pen = TTGlyphPen(None)
    pen.moveTo((0, 0))
    pen.lineTo((400, 700))
    pen.lineTo((800, 0))
    pen.closePath()
    builder = FontBuilder(1000, isTTF=True)
    builder.setupGlyphOrder([".notdef", "mark"])
    builder.setupCharacterMap(dict.fromkeys(map(ord, characters), "mark"))
    builder.setupGlyf({".notdef": TTGlyphPen(None).glyph(), "mark": pen.glyph()})
    builder.setupHorizontalMetrics({".notdef": (1000, 0), "mark": (1000, 0)})
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.setupNameTable({"familyName": "SimSun", "styleName": "Regular", "psName": "Triangles"})
    builder.setupOS2()
    builder.setupPost()
    builder.save(path)
    return str(path)


def test_every_phrase_in_the_source_and_every_metric_has_a_translation_with_its_blanks():
    said = {info.title for info in BUILT_IN_METRICS.values()}
    said |= {title for section in (Scenario, StrategyKeys) for _, title, _ in declarations(section) if title}
    said -= {"α", "β"}
    for path in Path(report.__file__).parents[1].rglob("*.py"):
        for call in ast.walk(ast.parse(path.read_text("utf-8"))):
            is_say = isinstance(call, ast.Call) and ast.unparse(call.func).endswith("say")
            if is_say and isinstance(call.args[0], ast.Constant):
                said.add(call.args[0].value)
    assert len(said) > 70 and said - PHRASES.keys() == set()
    for english, chinese in PHRASES.items():
        assert set(re.findall(r"\{\w+\}", english)) == set(re.findall(r"\{\w+\}", chinese))


@pytest.mark.filterwarnings("ignore:No installed font")
@pytest.mark.parametrize("name", ["ladder", "energy", "maps"])
@pytest.mark.thorough
def test_no_english_is_left_in_a_figure(finished, name):
    figure = getattr(report, name)(finished, language="zh").figure
    text = " ".join(text.get_text() for text in figure.findobj(Text))
    assert re.findall("[A-Za-z]+", re.sub(NAMES_AND_UNITS, "", text)) == []


@pytest.mark.filterwarnings("error")
@pytest.mark.thorough
def test_a_font_that_matplotlib_has_not_listed_is_found_and_embedded(finished, install, tmp_path):
    install.append(write_font(tmp_path / "new.ttf", "基站"))
    files = report.bars(finished, labels={"fcm": "基站"}).files("a", ["pdf", "eps"])
    assert b"Triangles" in files["a.pdf"] and b"Triangles" not in files["a.eps"]


@pytest.mark.thorough
def test_without_a_font_one_message_says_what_to_install(swept, install, tmp_path, capsys, recwarn):
    choices = "--figure bars,ratios --metric travel_m --at speed=5 --format svg --language zh"
    with pytest.raises(SystemExit, match="0"):
        main(["report", str(swept.folder), *choices.split(), "--out", str(tmp_path)])
    (message,) = capsys.readouterr().err.splitlines()
    assert message.startswith("Warning: No installed font") and "fonts-noto-cjk" in message and not recwarn
    for name in ("metrics", "metric-travel_m", "comparison"):
        text = (tmp_path / f"tables/{name}.md").read_text("utf-8")
        assert "| 策略 |" in text and re.findall("[A-Za-z]+", re.sub(NAMES_AND_UNITS, "", text)) == []


@pytest.mark.filterwarnings("ignore:No installed font")
def test_the_tables_compile_under_the_cjk_package(swept, tmp_path):
    if not all(map(shutil.which, ["pdflatex", "pdftotext", "kpsewhich"])):
        pytest.skip("LaTeX is not installed")
    if subprocess.run(["kpsewhich", "c70gbsn.fd"], capture_output=True, check=False).returncode:
        pytest.skip("LaTeX's Chinese fonts are not installed")
    options = {"metrics": ["travel_m"], "labels": {"fcm": "本文 $m_2$"}, "math": True, "at": {"speed": 5}}
    report.write_report(swept, tmp_path, figures=["bars"], formats=[], language="zh", **options)
    tables = r"\input{tables/metrics}\input{tables/metric-travel_m}\clearpage"
    body = rf"\begin{{document}}\begin{{CJK}}{{UTF8}}{{gbsn}}{tables}\end{{CJK}}\end{{document}}"
    (tmp_path / "paper.tex").write_text(rf"\documentclass{{article}}\usepackage{{booktabs,CJKutf8}}{body}")
    subprocess.run(["pdflatex", "-halt-on-error", "paper"], cwd=tmp_path, check=True, capture_output=True)
    text = subprocess.check_output(["pdftotext", tmp_path / "paper.pdf", "-"], encoding="utf-8")
    assert "移动距离" in text and "U+" not in text
