import random
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from wrsn.errors import InputError
from wrsn.readers.nodes.reader import NodeTable, read_nodes

SAMPLES = {
    "a.csv": 'Lab\nid,x (m),y,rate_kbps,energy\n007,1.5,2,3,900\n"b,c",4,5.25,6,800\nd,7,8,9,700\n',
    "b.csv": "name;lat;lon\nd;41,9;-87,6\ne;41,91;-87,61\n",
    "c.txt": "# x y\n1.234 2\n3 4e1\n5 6\n",
    "d.tsp": "DIMENSION: 2\nEDGE_WEIGHT_TYPE: GEO\nNODE_COORD_SECTION\n1 38.24 20.42\n2 39.57 20.15\nEOF\n",
}
PIECES = [
    *",;\t \n\r\"'#%-.()[]=_\0é\ufeff",
    "",
    "nan",
    "1e999",
    "1e-320",
    "9" * 400,
    "1,234",
    "x",
    "sep=;\n",
    "kJ",
]
OPTIONS = [
    *[{}] * 4,
    {"skip_rows": 2},
    {"columns": ["x", "y"]},
    {"columns": {"x": 2, "energy": "y"}},
    {"sink_ids": ["d"]},
    {"targets": True},
    {"decimal": "comma"},
]


def sound_or_refused(path, **options):
    try:
        nodes = read_nodes(path, **options)
    except InputError as error:
        assert all(problem.place.startswith(str(path)) and problem.remedy for problem in error.problems)
        return False
    assert nodes.positions.shape == (len(set(nodes.ids)), 2)
    assert np.isfinite(nodes.positions).all()
    assert all(values is None or (values >= 0).all() for values in (nodes.rate, nodes.energy))
    return True


@pytest.mark.parametrize("name", SAMPLES)
def test_mutated_text_gives_nodes_or_our_own_error(tmp_path, name):
    rng, outcomes = random.Random(0), set()
    for _ in range(200):
        parts = re.findall(r"\w+|\W", SAMPLES[name])
        for _ in range(rng.randint(1, 4)):
            start = rng.randrange(len(parts) + 1)
            parts[start : start + rng.choice([0, 1, 1, 6])] = [rng.choice(PIECES + parts)]
        (tmp_path / name).write_bytes("".join(parts).encode())
        outcomes.add(sound_or_refused(tmp_path / name, **rng.choice(OPTIONS)))
    assert outcomes == {True, False}


def test_a_damaged_workbook_gives_nodes_or_our_own_error(tmp_path):
    path, rng = tmp_path / "n.xlsx", random.Random(0)
    pd.DataFrame({"x": [1, 2], "y": [3, 4]}).to_excel(path)
    whole = path.read_bytes()
    assert sound_or_refused(path)
    for _ in range(40):
        damaged = bytearray(whole)
        damaged[rng.randrange(len(whole))] ^= 0xFF
        path.write_bytes(damaged)
        sound_or_refused(path)


IDS = st.text("ab07 ,;\t\r\n\"'#%/=+-@.|é", min_size=1, max_size=6).filter(lambda text: text == text.strip())
COORDINATES = st.floats(-1e18, 1e18)


@settings(max_examples=40)
@given(st.dictionaries(IDS, st.tuples(COORDINATES, COORDINATES, st.floats(1e-30, 1e18)), min_size=1))
@example({"007": (1.234, 0.1 + 0.2, 1.0), "=1+1": (5e-324, 0.0, 2.0), "'=a": (0.0, 0.0, 3.0)})
@example({"1,5": (1.234, 2.0, 1.0)})
@example({"a": (41.87837, 87.62767, 1.0), "b": (41.85813, 87.61605, 1.0)})
def test_a_written_table_reads_back_exactly(tmp_path_factory, rows):
    path, values = tmp_path_factory.getbasetemp() / "written.csv", np.array(list(rows.values()))
    NodeTable(tuple(rows), values[:, :2], rate=values[:, 2], energy=values[:, 2]).write(path)
    nodes = read_nodes(path)
    assert nodes.ids == tuple(rows)
    assert np.array_equal(np.column_stack([nodes.positions, nodes.energy]), values)
