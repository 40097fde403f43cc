"""The manual's Python examples run, and its links lead somewhere, and it leaves nothing out."""

import re
import runpy
import shutil
import tomllib
from pathlib import Path

import pytest
from ruamel.yaml import YAML

ROOT = Path(__file__).parents[1]
PAGES = [
    *sorted(ROOT.glob("*.md")),
    *sorted(ROOT.glob("docs/**/*.md")),
    *sorted(ROOT.glob("results/study/**/*.md")),
]
SCENARIO = (
    "seeds: 2\nhorizon: 20 d\nnetwork: {nodes: {count: 20}, field: [80, 80], traffic: {rate: 90 kbps}}\n"
)


def text(page):
    return (ROOT / page).read_text(encoding="utf-8")


def examples(page):
    return re.findall(r"^```python\n(.*?)^```", text(page), re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda page: page.name)
@pytest.mark.thorough
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("scenario.yaml", "field.yaml"):
        (tmp_path / name).write_text(SCENARIO)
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


def test_the_readme_takes_its_figures_from_the_study():
    rows = re.findall(r"\| (\d\.\d+ \[.*?\]) \| (\d\.\d+ \[.*?\]) \|$", text("README.md"), re.MULTILINE)
    names = ["hcm-unweighted", "fcm-unweighted", "hcm", "fcm", "kmeans-neediest"]
    tables = text("results/study/tables/README.md").replace("\N{NO-BREAK SPACE}", " ")
    assert rows == [
        re.search(rf"\| `{name}` \| [\d.]+ \| (.*?) \| (.*?) \|", tables).groups() for name in names
    ]


def test_the_index_names_every_page():
    pages = [page.relative_to(ROOT / "docs").as_posix() for page in ROOT.glob("docs/**/*.md")]
    assert [name for name in pages if f"]({name})" not in text("docs/README.md")] == ["README.md"]


@pytest.mark.parametrize("name", sorted(file.stem for file in ROOT.glob("scenarios/*.yaml")))
def test_the_gallery_has_the_command_and_a_picture_of_each_scenario(name):
    assert f"wrsn run scenarios/{name}.yaml" in text("docs/gallery.md")
    assert f"](images/{name}.png)" in text("docs/gallery.md")


def test_the_pictures_shown_are_those_kept_and_those_that_the_script_draws():
    shown = {name for page in PAGES for name in re.findall(r"images/([\w-]+)\.png\)", text(page))}
    script = runpy.run_path(str(ROOT / "docs/pictures.py"))
    assert shown == {file.stem for file in ROOT.glob("docs/images/*")}
    assert shown == set(script["DRAWINGS"])


def test_the_citation_agrees_with_the_package_and_the_license():
    project = tomllib.loads(text("pyproject.toml"))["project"]
    citation = YAML(typ="safe").load(text("CITATION.cff"))
    assert (citation["version"], citation["license"]) == (project["version"], project["license"])
    assert citation["authors"][0]["name"] in text("LICENSE")
