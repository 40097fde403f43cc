import datetime

import numpy as np
import openpyxl
import pandas as pd
import pytest
from scipy.io import savemat

from wrsn.errors import InputError
from wrsn.readers import read_table, write_csv

TSP = "NAME : t\nDIMENSION: 2\nEDGE_WEIGHT_TYPE : EUC_2D\nNODE_COORD_SECTION\n 1 38.24 -2.30\n2 3e1 4\nEOF\n"


def workbook(path, formats=None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
        for cell, style in (formats or {}).items():
            sheet[cell].number_format = style
    book.save(path / "t.xlsx")
    return path / "t.xlsx"


def test_a_workbook_is_read_as_its_owner_sees_it(tmp_path):
    rows = [["Campus"], [], [None, "id", "x"], [None, 7, 1.234], [None, "b", "2,5"], [None, 12, 1 / 4]]
    table = read_table(workbook(tmp_path, {"B4": "000"}, about=[["Read me"]], nodes=rows), decimal="comma")
    assert (table.text("id"), table.rows) == (["007", "b", "12"], (4, 5, 6))
    assert table.numbers("x").tolist() == [1.234, 2.5, 0.25]


def test_percentages_dates_and_unsaved_formulas_are_not_numbers(tmp_path):
    rows = [["id", "x"], [1, 0.5], [2, datetime.date(2020, 5, 1)], [3, "=1+1"], [4, True], [5, 1]]
    with pytest.raises(InputError) as caught:
        read_table(workbook(tmp_path, {"B2": "0%"}, nodes=rows)).numbers("x")
    assert [problem.place.split(", ")[1] for problem in caught.value.problems] == [
        f"row {n}" for n in (2, 3, 4, 5)
    ]


def test_two_sheets_of_numbers_need_a_choice(tmp_path):
    path = workbook(tmp_path, old=[["x"], [1]], new=[["x"], [2]])
    with pytest.raises(InputError, match="`sheet: 'old'` under `nodes`"):
        read_table(path, section="nodes")
    assert read_table(path, sheet="New").text("x") == read_table(path, sheet=2).text("x") == ["2"]
    with pytest.raises(InputError, match="Did you mean 'new'"):
        read_table(path, sheet="neww")


X, Y = np.arange(10) / 3, np.arange(10) + 1.234


@pytest.mark.parametrize(
    "variables",
    [
        {"nodes": np.column_stack([X, Y]), "n": 10, "note": "text"},
        {"nodes": np.vstack([X, Y])},
        {"x": X, "y": Y[:, None], "n": 10},
        {"S": {"x": X, "y": Y}},
        {"S": np.array(list(zip(X, Y, strict=True)), dtype=[("xd", "O"), ("yd", "O")])},
    ],
)
@pytest.mark.thorough
def test_matlab_layouts(tmp_path, variables):
    savemat(tmp_path / "t.mat", variables)
    table = read_table(tmp_path / "t.mat")
    assert [table.numbers(name).tolist() for name in table.names] == [X.tolist(), Y.tolist()]


def test_a_matlab_file_that_crashes_scipy_is_refused(tmp_path):
    savemat(tmp_path / "t.mat", {"a": np.ones((3, 2))})
    content = bytearray((tmp_path / "t.mat").read_bytes())
    content[176:180] = (0xFFFF).to_bytes(4, "little")  # the numbers' type, which SciPy does not check
    (tmp_path / "t.mat").write_bytes(content)
    with pytest.raises(InputError, match="cannot be read as a MATLAB file"):
        read_table(tmp_path / "t.mat")


def test_matlab_with_one_node(tmp_path):
    savemat(tmp_path / "t.mat", {"nodes": np.array([[3.0, 4.0]])})
    assert read_table(tmp_path / "t.mat").cells == (("3",), ("4",))


def test_matlab_with_two_matrices_needs_a_choice(tmp_path):
    savemat(tmp_path / "t.mat", {"a": np.zeros((3, 2)), "b": np.ones((3, 2))})
    with pytest.raises(InputError, match="--sheet a"):
        read_table(tmp_path / "t.mat")
    assert read_table(tmp_path / "t.mat", sheet="b").text("column 2") == ["1"] * 3


@pytest.mark.parametrize(
    ("name", "message"), [("t.xlsx", "Excel"), ("t.mat", "MATLAB"), ("t.tsp", "SECTION")]
)
def test_a_file_that_is_not_what_its_suffix_says(tmp_path, name, message):
    (tmp_path / name).write_text("x,y\n1,2\n")
    with pytest.raises(InputError, match=message):
        read_table(tmp_path / name)


def test_tsplib(tmp_path):
    path = tmp_path / "t.tsp"
    path.write_text(TSP)
    table = read_table(path)
    assert (table.names, table.rows, table.numbers("x").tolist()) == (("id", "x", "y"), (5, 6), [38.24, 30])
    path.write_text(TSP.replace("EUC_2D", "GEO"))
    table = read_table(path)
    assert (table.numbers("lat")[0], table.numbers("lon")[0]) == pytest.approx((38.4, -2.5))
    path.write_text(TSP.replace("DIMENSION: 2", "DIMENSION: 3"))
    with pytest.raises(InputError, match="DIMENSION is 3, but 2"):
        read_table(path)


def test_written_tables_are_exact_and_run_no_formula(tmp_path):
    frame = pd.DataFrame(
        {
            "=name": ["=1+1", "@a,b", None, "-3"],
            "value": [0.1 + 0.2, np.nan, -1e-300, np.inf],
            "done": [True, False, True, False],
            "count": pd.array([1, None, -3, 4], dtype="Int64"),
        }
    )
    write_csv(frame, tmp_path / "t.csv")
    assert (tmp_path / "t.csv").read_bytes() == (
        b"'=name,value,done,count\n'=1+1,0.30000000000000004,true,1\n\"'@a,b\",,false,\n"
        b",-1e-300,true,-3\n-3,inf,false,4\n"
    )
    assert pd.read_csv(tmp_path / "t.csv").done.tolist() == [True, False, True, False]
