import base64
import csv
import os
import re
import shutil
import subprocess
from functools import partial
from html.parser import HTMLParser

import pandas as pd
import pytest
from PIL import Image

import wrsn
from wrsn.report import write_report
from wrsn.report.text.markup import PaperTable


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        if data.strip() and self.lasttag not in ("style", "title"):
            self.texts.append(data.strip())


def tool(name):
    return shutil.which(name) or pytest.skip(f"{name} is not installed")


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


@pytest.fixture(scope="module")
def folder(hostile, tmp_path_factory):
    return write_report(hostile, tmp_path_factory.mktemp("around") / "report").parent


@pytest.mark.thorough
def test_names_never_steer_a_path(folder):
    figures = ["lifetime", "ratios", "ladder", "survival", "maps", "residual", "spread", "alive", "energy"]
    figures += ["deployment", "clusters", "path", "memberships", "convergence", "validity"]
    tables = ["comparison", "parameters", "strategies", "methods"]
    assert set(contents(folder.parent)) == {
        *(f"report/figures/{name}.{suffix}" for name in figures for suffix in ("pdf", "png", "csv")),
        *(f"report/tables/{name}.{suffix}" for name in tables for suffix in ("tex", "md")),
        "report/report.html",
        "report/.wrsn-files.json",
    }


def test_figures_have_the_size_of_a_column_and_embedded_fonts(folder):
    assert [Image.open(folder / f"figures/{name}.png").width for name in ("lifetime", "maps")] == [1050, 2148]
    for path in folder.glob("figures/*.pdf"):
        assert b"/Type3" not in path.read_bytes() and b"/FontFile2" in path.read_bytes()


def test_the_csv_beside_a_figure_holds_its_numbers_and_no_formula(folder, hostile):
    drawn = pd.read_csv(folder / "figures/lifetime.csv")
    assert drawn["lifetime_s"].tolist() == pytest.approx(hostile.runs["lifetime_s"].tolist(), rel=1e-14)
    cells = [
        cell
        for path in folder.glob("figures/*.csv")
        for row in csv.reader(path.read_text().splitlines())
        for cell in row
    ]
    assert any("=1+1" in cell for cell in cells) and not any(cell.startswith("=") for cell in cells)


def test_the_page_opens_with_the_answer_and_needs_nothing_else(folder, hostile):
    page = Page(folder / "report.html")
    assert page.texts[:2] == [hostile.name, hostile.verdict]
    assert {*hostile.strategies, *hostile.notes} <= set(page.texts)
    assert not {"script", "b"} & {tag for tag, _ in page.tags}
    images = [
        base64.b64decode(keys["src"].removeprefix("data:image/png;base64,"))
        for _, keys in page.tags
        if "src" in keys
    ]
    assert sorted(images) == sorted(path.read_bytes() for path in folder.glob("figures/*.png"))
    links = [keys["href"] for _, keys in page.tags if "href" in keys]
    assert all(link.startswith(("#", "data:")) or (folder / link).is_file() for link in links)


def test_chromium_shows_the_page_without_a_complaint(folder, tmp_path):
    quiet = "--disable-gpu --disable-quic --disable-background-networking --disable-component-update"
    flags = [
        "--headless",
        "--no-first-run",
        "--disable-sync",
        *quiet.split(),
        f"--user-data-dir={tmp_path}",
        "--enable-logging=stderr",
    ]
    flags += ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    command = [tool("chromium"), *flags, "--dump-dom", (folder / "report.html").as_uri()]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=True, timeout=120)
    assert "&lt;script&gt;alert(1)" in done.stdout
    assert ":CONSOLE" not in done.stderr  # where the page's own policy would report any request


def test_the_tables_compile_and_print_names_as_typed(folder, hostile, tmp_path):
    body = "\n".join(path.read_text("utf-8") for path in sorted(folder.glob("tables/*.tex")))
    source = rf"\documentclass{{article}}\usepackage{{booktabs}}\begin{{document}}{body}\end{{document}}"
    (tmp_path / "paper.tex").write_text(source, "utf-8")
    subprocess.run(
        [tool("pdflatex"), "-halt-on-error", "paper"], cwd=tmp_path, check=True, capture_output=True
    )
    text = subprocess.check_output([tool("pdftotext"), tmp_path / "paper.pdf", "-"], encoding="utf-8")
    # LaTeX's default font draws an underscore as a rule, which has no text.
    assert all(re.search(re.escape(name).replace("_", ".?"), text) for name in hostile.strategies)


def test_names_in_any_script_compile(tmp_path):
    names = ["Δ-fcm ΩΣΑς", "x₁ ≠ y³", "Zürich Łęk «þ»", "基站", "Ж😀", "e\u0301"]
    table = PaperTable("names", " ".join(names), ["Name"], [[[name] for name in names]], "l").latex("基 %")
    assert r"$\Delta$-fcm $\Omega$$\Sigma$A$\varsigma$" in table
    source = rf"\documentclass{{article}}\usepackage{{booktabs}}\begin{{document}}{table}\end{{document}}"
    (tmp_path / "paper.tex").write_text(source, "utf-8")
    for _ in range(2):  # the second pass reads the caption back
        subprocess.run(
            [tool("pdflatex"), "-halt-on-error", "paper"], cwd=tmp_path, check=True, capture_output=True
        )
    text = subprocess.check_output([tool("pdftotext"), tmp_path / "paper.pdf", "-"], encoding="utf-8")
    assert "[U+57FA][U+7AD9]" in text and "00FC" not in text


def test_the_same_results_give_the_same_bytes(sustained, tmp_path, monkeypatch):
    for name, epoch in (("first", "0"), ("second", "1000000000")):
        monkeypatch.setenv("SOURCE_DATE_EPOCH", epoch)
        write_report(sustained, tmp_path / name, figures=["sustain"], formats=["pdf", "png", "svg"])
    assert "figures/sustain-traffic.svg" in contents(tmp_path / "first")
    assert contents(tmp_path / "first") == contents(tmp_path / "second")


@pytest.mark.thorough
def test_a_strategy_whose_runs_all_failed_is_left_out_and_reported(campaign, tmp_path):
    class Broken:
        def decide(self, view):
            raise ZeroDivisionError

    with pytest.raises(wrsn.RunError), pytest.warns(UserWarning, match="ZeroDivisionError"):
        campaign(
            tmp_path, partial(wrsn.run, schedulers={"mine": Broken}), seeds=1, strategies=["mine", "none"]
        )
    write_report(wrsn.open_results(tmp_path), formats=[])
    assert pd.read_csv(tmp_path / "figures/lifetime.csv")["strategy"].tolist() == ["none"]
    assert not (tmp_path / "figures/ratios.csv").exists()
    assert any("1 of 2 runs are missing" in text for text in Page(tmp_path / "report.html").texts)


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"figures": ["lifetme"]}, "Did you mean 'lifetime'"),
        ({"formats": ["jpg"]}, "not a figure format"),
        ({"figures": ["sweep"]}, "Add a sweep"),
        ({"metrics": ["visit"]}, "Did you mean 'visits'"),
        ({"figures": ["ratios", "maps"], "seed": 7}, "no run with seed 7"),
    ],
)
def test_bad_input_writes_nothing(finished, tmp_path, keywords, message):
    with pytest.raises(wrsn.InputError, match=message):
        write_report(finished, tmp_path, **keywords)
    assert not contents(tmp_path)
