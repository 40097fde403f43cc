import pytest

from wrsn.errors import InputError
from wrsn.readers import read_table

CLEAN = "id,x,y\n007,1.5,-2\nb,30,4.25\n"


@pytest.fixture
def read(tmp_path):
    def read(content, name="t.csv", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(tmp_path / name, **options)

    return read


SAVED = {
    "clean": CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "doubled cr": CLEAN.replace("\n", "\r\r\n"),
    "byte-order mark": "\ufeff" + CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "tabs and decimal commas": CLEAN.replace(",", "\t").replace(".", ","),
    "spaces and decimal commas": CLEAN.replace(",", "   ").replace(".", ","),
    "bars": CLEAN.replace(",", " | "),
    "spaces after commas": CLEAN.replace(",", ", "),
    "tabs after commas": CLEAN.replace(",", ",\t"),
    "tabs and spaces": "id\tx y\n007 1.5\t-2\n  b \t30  4.25 \n",
    "quoted decimal commas": 'id,x,y\n"007","1,5","-2"\nb,30,"4,25"\n',
    "excel's hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "title": "Campus, 2020\nNodes:,2\n\n" + CLEAN,
    "title as wide as the table": "Campus,north,spring\n" + CLEAN,
    "padded title and rows": ",,,\n,Campus,,\n,id,x,y\n,007,1.5,-2\n,,,\n,b,30,4.25\n,,,\n",
    "title over spaces": "The nodes of lab 4\n" + CLEAN.replace(",", " "),
    "comments": '# a "quote\n% matlab\nid,x,y\n007,1.5,-2\n#c,9,9\nb,30,4.25\n// end\n',
    "comments at line ends": "id x y\n007 1.5 -2  # 3 m up\nb 30 4.25\n",
    "numpy's header": "# id x y\n007,1.5,-2\nb,30,4.25\n",
    "trailing delimiters": CLEAN.replace("\n", ",\n"),
    "remarks left out": 'id,x,y,note\n007,1.5,-2,"two\n# lines; 1; 2"\nb,30,4.25\n',
    "pandas' index": ",id,x,y\n0,007,1.5,-2\n1,b,30,4.25\n",
    "other spellings": "id,x,y\n007,+15E-1,−2.\nb,3e1,4.250000\n",
}


@pytest.mark.parametrize("text", SAVED.values(), ids=SAVED)
def test_every_way_of_saving_gives_the_same_table(read, text):
    table = read(text)
    assert table.text("id") == ["007", "b"]
    assert (table.numbers("x").tolist(), table.numbers("y").tolist()) == ([1.5, 30], [-2, 4.25])


def test_rows_keep_their_numbers_in_the_file_and_what_was_left_out_is_noted(read):
    table = read('Title\n\nid,x\n"a\nb",1\n# c,2\nd,3\n')
    assert (table.rows, table.text("id")) == ((4, 7), ["a\nb", "d"])
    assert table.notes[1:] == (
        "the header in row 3",
        "row 1 passed over as a title",
        "row 6 passed over as comments",
    )


@pytest.mark.parametrize("text", ["1,5;2,5\n3;4\n", "1,5 2,5\n3 4\n", "1.5,2.5\n3,4", "Lab\n1.5\t2.5\n3\t4"])
def test_a_file_without_a_header_loses_no_row(read, text):
    table = read(text, columns=["a", "b"])
    assert table.header is None
    assert (table.numbers("a").tolist(), table.numbers("b").tolist()) == ([1.5, 3], [2.5, 4])


@pytest.mark.parametrize("first", ["#DIV/0!,2", "#N/A,#N/A", "NaN,NaN", "1O,2", ",2", "#####,2"])
def test_a_faulty_first_row_is_neither_header_nor_comment(read, first):
    with pytest.raises(InputError, match="row 1, column 1"):
        read(f"{first}\n3,4\n5,6\n").numbers("column 1")


def test_ids_may_start_with_a_comment_mark(read):
    assert read("id,x\n#1,5\n#2,6\n").text("id") == ["#1", "#2"]


def test_names_with_spaces_between_spaces(read):
    assert read("x (m) y [km]\n1 2\n").names == ("x (m)", "y [km]")
    assert read("node id   x   y\n1   2   3\n").names == ("node id", "x", "y")


@pytest.mark.parametrize(
    ("text", "decimal", "value"),
    [
        ("a,b\n1.234,5", None, 1.234),
        ("a;b\n1,234;5", None, 1.234),
        ("a;b\n1.234;5.5", None, 1.234),
        ("a\tb\n1,234\t5,5", None, 1.234),
        ("a\tb\n0,234\t5", None, 0.234),
        ('a,b\n"1,234.5",5', None, 1234.5),
        ('a,b\n"1,234,567",5', None, 1234567),
        ("a;b\n1.234,5;5", None, 1234.5),
        ("a;b\n1\u202f234,5;5", None, 1234.5),
        ('a,b\n"1,234",5', "point", 1234),
        ('a,b\n"1,234",5', "comma", 1.234),
        ("a;b\n1.234;5,5", "comma", 1234),
    ],
)
def test_decimals_and_thousands(read, text, decimal, value):
    assert read(text, decimal=decimal).numbers("a").tolist() == [value]


@pytest.mark.parametrize("text", ['a,b\n"10,800",1\n"7,500.5",2', "a;b\n10.800;1\n7.500,5;2"])
def test_one_cell_shows_how_its_column_groups_thousands(read, text):
    assert read(text).numbers("a").tolist() == [10_800, 7500.5]


@pytest.mark.parametrize("text", ['a,b\n"1,234",5', "a\tb\n1,234\t5", "a;b\n1.234;5", "a;b\n1,234;5.5"])
def test_a_number_that_reads_two_ways_is_not_guessed(read, text):
    with pytest.raises(InputError, match=r"row 2, column 'a'.* may be .*`decimal: point` under `nodes`"):
        read(text, section="nodes").numbers("a")


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("", {}, "no rows of data"),
        ("x,y\n", {}, "no rows of data"),
        (CLEAN, {"skip_rows": 10**30}, "no rows of data"),
        ("x,y\n1,5,2,5\n3,5,4,5\n", {}, "row 2: the row has 4 cells, but the header has 2"),
        ("id,x,y,z\n1,2,3,4\n2,3,4\n3,4,5,6\n", {}, "row 3: the row has 3 cells"),
        ("0 0\n1 2 3\n4 5 6\n", {}, "row 1: .* --skip-rows 1"),
        ('x,y,note\n1,2,"open\n3,4,b\n', {}, "row 2: .*quotation mark"),
        (CLEAN + "Total,31.5,2.25\n", {}, "row 4: the row 'Total' sums up"),
        ("x,y,note\n1,2,é\n".encode("cp1252"), {}, "not UTF-8 .* --encoding"),
        (CLEAN.encode("utf-16-le"), {}, "not UTF-8"),
        (CLEAN, {"encoding": "klingon"}, "not an encoding"),
        (CLEAN, {"columns": ["x", "y"]}, "2 names are given for 3 columns"),
        (CLEAN, {"sheet": "a"}, "no sheets"),
        (CLEAN, {"decimal": "dot"}, "point or comma"),
        (CLEAN, {"name": "t.xls"}, "Save the table as .csv or .xlsx"),
    ],
)
def test_refusals(read, content, options, message):
    with pytest.raises(InputError, match=message):
        read(content, **options)


@pytest.mark.parametrize("encoding", ["gbk", "utf-16"])
def test_a_named_encoding(read, encoding):
    assert read("名称,x\n甲,1\n".encode(encoding), encoding=encoding).text("名称") == ["甲"]


def test_faulty_cells_are_listed_together_up_to_a_cap(read):
    table = read("a,b\n1,2\n1e999,2\n,2\n1_0,2\n" + "nan,2\n" * 100)
    with pytest.raises(InputError) as caught:
        table.numbers("a")
    causes = [problem.cause for problem in caught.value.problems]
    assert causes[:3] == ["'1e999' is too large", "the cell is empty", "'1_0' is not a number"]
    assert len(causes) == 21
    assert (table.is_numeric("a"), table.is_numeric("b")) == (False, True)


def test_a_missing_file_suggests_its_neighbor(read, tmp_path):
    read(CLEAN, name="nodes.csv")
    with pytest.raises(InputError, match=r"Did you mean 'nodes\.csv'"):
        read_table(tmp_path / "node.csv")


def test_limits_are_named(read, tmp_path):
    with (tmp_path / "large.csv").open("wb") as file:
        file.truncate(200_000_001)
    with pytest.raises(InputError, match="limit of 200 MB"):
        read_table(tmp_path / "large.csv")
    with pytest.raises(InputError, match="limit of 20,000,000 cells"):
        read("a" + ",b" * 10_000 + "\n" + "1,2\n" * 2001)
