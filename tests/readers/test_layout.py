"""The table is found among titles, units and notes, and a stated unit reaches the name of its column."""

import openpyxl
import pytest

from wrsn.errors import InputError
from wrsn.readers import read_table


@pytest.fixture
def read(tmp_path):
    def read(text, **options):
        (tmp_path / "t.csv").write_text(text, encoding="utf-8")
        return read_table(tmp_path / "t.csv", **options)

    return read


DATA = "2025-06-21 06:00,1.5\n2025-06-21 07:00,2\n"
WITH_UNITS = {
    "below": "time,P\n,mW\n" + DATA,
    "above": ",mW\ntime,P\n" + DATA,
    "in brackets": "time,P\n[-],[mW]\n" + DATA,
    "labelled": "Roof,east\ntime,P\nunit,mW\n" + DATA,
    "twice": "time,P (mW)\n,mW\n" + DATA,
    "in comments": "# time,P\n# -,mW\n" + DATA,
    "under a comment": "# time,P\n,mW\n" + DATA,
    "in a comment": "time,P\n# -,mW\n" + DATA,
    "legend below": "time,P\n" + DATA + "\nP: output of the panel, east side (mW)\nMeasured in May 2025\n",
    "legend above": "# P in mW\ntime,P\n" + DATA,
    "keys and values above": "Latitude,45.0\nElevation (m),250\n\ntime,P (mW)\n" + DATA,
    "spaces": "time P\n- mW\n06:00 1.5\n07:00 2\nMeasured on 3 May 2025\n",
}


@pytest.mark.parametrize("text", WITH_UNITS.values(), ids=WITH_UNITS)
def test_a_unit_reaches_the_name_of_its_column(read, text):
    table = read(text)
    assert (table.names, table.numbers("P (mW)").tolist()) == (("time", "P (mW)"), [1.5, 2])
    assert table.units_in_remarks() == []


def test_a_loggers_header_of_several_rows(read):
    table = read('TOA5,Plot,Hourly\nTIMESTAMP,RECORD,P\nTS,RN,mW\n,,Avg\n"2025-06-21 06:00:00",0,1.5\n')
    assert (table.names[2], table.rows, table.find("p")) == ("P (mW)", (5,), "P (mW)")


@pytest.mark.parametrize(
    "note", ["Source: survey, 2020", "\nRoof", "Measured by the city", "* estimated,,", "注：坐标为估计值"]
)
def test_notes_below_the_data_are_passed_over(read, note):
    table = read(f"id,x,y\nn1,1,2\nn2,3,4\n{note}\n")
    assert table.text("id") == ["n1", "n2"] and table.notes[-1].endswith("passed over as notes")


@pytest.mark.parametrize("last", ["n3,,", "\nn3,,", "roof,,", "\nroof,5,", "on the roof,5,", "roof,five,six"])
def test_a_faulty_last_row_is_no_note(read, last):
    with pytest.raises(InputError, match="column 'y'"):
        read(f"id,x,y\nn1,1,2\nn2,3,4\n{last}\n").numbers("y")


def test_units_that_belong_to_no_column_are_offered_to_the_caller(read):
    table = read("A field of 2 km\nHeight (m): 250\nx,y\n1,2\n3,4\n\nAll lengths are in feet.\n")
    assert table.units_in_remarks() == [(7, "feet")]


def test_units_between_spaces_need_a_cell_for_each_column(read):
    with pytest.raises(InputError, match="row 2: the row has 2 units for 3 columns"):
        read("id x y\nkm km\n1 2 3\n")


def test_years_may_head_columns(read):
    assert read("region,2019,2020\nA,1,2\nB,3,4\n").names == ("region", "2019", "2020")
    assert read("A,2019,2020\nB,2001,1990\n").header is None


@pytest.mark.parametrize(
    ("style", "value", "cell"),
    [
        ('0.0 "km"', 0.2, "0.2 km"),
        (r"0.0\ \k\m", 0.2, "0.2 km"),
        ('0.0," km"', 200, "0.2 km"),
        ('#,##0.00" mW";[Red]-#,##0.00" mW"', -1500, "-1500 mW"),
        ('General" W/m²"', 800, "800 W/m²"),
        ('"km "0.0', 0.2, "0.2 km"),
        ('0.0"°N";0.0"°S"', -48.5, "-48.5"),
        ('"$"#,##0_);("$"#,##0)', 1200, "1200"),
        ("0.00E+00", 1200, "1200"),
    ],
)
def test_a_unit_in_a_cells_number_format(tmp_path, style, value, cell):
    book = openpyxl.Workbook()
    book.active.append(["x"])
    book.active.append([value])
    book.active["A2"].number_format = style
    book.save(tmp_path / "t.xlsx")
    assert read_table(tmp_path / "t.xlsx").text("x") == [cell]
