"""The manual's Python examples run, and its links lead somewhere."""

import re
import shutil
from pathlib import Path

import pytest

import wrsn
from wrsn.strategies import PRESETS, StrategyKeys

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), ROOT / "results/study/README.md"]
SCENARIO = (
    "seeds: 2\nhorizon: 20 d\nnetwork: {nodes: {count: 20}, field: [80, 80], traffic: {rate: 90 kbps}}\n"
)


def text(page):
    return (ROOT / page).read_text(encoding="utf-8")


def examples(page):
    return re.findall(r"^```python\n(.*?)^```", text(page), re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda page: page.name)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "scenario.yaml").write_text(SCENARIO)
    for folder in ("scenarios", "examples"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    exec("\n".join(examples(page)), {"__name__": "example"})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text(page)):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", text(target), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings
            ]


def test_every_metric_preset_and_strategy_key_is_described():
    summary = wrsn.simulate(ROOT / "scenarios/fcm_vs_kmeans.yaml", "none").summary
    assert [name for name in summary if name not in text("docs/metrics.md")] == []
    names = [*PRESETS, *(about.alias or key for key, about in StrategyKeys.model_fields.items())]
    assert [name for name in names if f"`{name}`" not in text("docs/strategies.md")] == []
