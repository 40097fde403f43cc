"""A file past a limit is refused before its rows are built."""

import tracemalloc
import zipfile

import numpy as np
import openpyxl
import pytest
from scipy.io import savemat

from wrsn.errors import InputError
from wrsn.readers import read_table

ROW = "<row><c><v>1</v></c><c><v>2</v></c></row>"


def workbook(path, rows):
    """Its first sheet has this XML, and its second one number."""
    book = openpyxl.Workbook()
    book.create_sheet("small").append([5])
    book.save(path)
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    space = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
    parts["xl/worksheets/sheet1.xml"] = (
        f'<worksheet xmlns="{space}"><sheetData>{rows}</sheetData></worksheet>'
    )
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return path


@pytest.mark.parametrize(
    ("rows", "message"),
    [(ROW * 12, "limit of 10 rows"), ("<row>" + "<c/>" * 600_000, "limit of 16,384 cells")],
    ids=["rows", "one row"],
)
def test_a_sheet_is_measured_before_it_is_parsed(tmp_path, rows, message):
    with pytest.raises(InputError, match=message):
        read_table(workbook(tmp_path / "t.xlsx", rows + "<not XML"), most_rows=10)


def test_rows_that_are_only_formatted_and_sheets_that_are_not_read_do_not_count(tmp_path):
    path = workbook(tmp_path / "t.xlsx", ROW * 10 + '<row><c s="0"/></row>' * 50)
    assert len(read_table(path, sheet=1, most_rows=10).rows) == 10
    assert read_table(path, sheet="small", most_rows=1).cells == (("5",),)


@pytest.mark.parametrize(
    ("line", "options"), [("1,2\n", {"most_rows": 1000}), ("1 " * 50 + "\n", {})], ids=["rows", "cells"]
)
def test_text_is_measured_a_piece_at_a_time(tmp_path, monkeypatch, line, options):
    monkeypatch.setattr("wrsn.readers.source.MAX_CELLS", 1_000_000)
    monkeypatch.setattr("wrsn.readers.text.CHUNK", 10_000)
    (tmp_path / "t.txt").write_text(line * (4_000_000 // len(line)))
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="over the limit"):
            read_table(tmp_path / "t.txt", **options)
        assert tracemalloc.get_traced_memory()[1] < 1_000_000
    finally:
        tracemalloc.stop()


def test_the_limit_on_rows_is_exact(tmp_path):
    (tmp_path / "t.csv").write_text("# 3 nodes\nx1,y1\n1,2\n\n3,4\n5,6\n")
    assert len(read_table(tmp_path / "t.csv", most_rows=3).rows) == 3
    with pytest.raises(InputError, match="limit of 2 rows"):
        read_table(tmp_path / "t.csv", most_rows=2)
    savemat(tmp_path / "t.mat", {"nodes": np.ones((11, 2))})
    with pytest.raises(InputError, match="limit of 10 rows"):
        read_table(tmp_path / "t.mat", most_rows=10)
