import os
import subprocess
import sys
from functools import partial

import pytest

from wrsn.experiment.plugins.fingerprint import fingerprint

CELL = """
import collections, dataclasses, enum, functools, logging, typing
import numpy as np

WEIGHTS = np.array([1.0, 2.0])
NAMES = {"a", "b", "c", "d"}
log = logging.getLogger("mine")

class Mood(enum.Enum):
    EAGER = 1

class Level(enum.IntEnum):
    LOW = 1
    HIGH = 3

    def is_watched(self):
        return self in WATCHED and 50

class Stop(typing.NamedTuple):
    x: float

    def cost(self):
        return self.x * 60

class Prices(dict):
    def __missing__(self, node):
        return 70

class Scaled:
    def __init__(self, function, factor):
        functools.update_wrapper(self, function)
        self.factor = factor

WATCHED = {Level.LOW, Level.HIGH}
HELD = [Stop(0), Prices(), collections.defaultdict(lambda: 80), {"a": 90}.get, Scaled(abs, 100)]

@functools.cache
def helper(x):
    return x + 10

class Base:
    @property
    def patience(self):
        return 20

    @staticmethod
    def pick(values):
        return [v * 30 for v in values if v in {"x", "y", "z"}]

@dataclasses.dataclass
class Mine(Base):
    level: float = 0.25

    def decide(self, view, margin=40):
        log.debug("deciding")
        return helper(WEIGHTS[0]), NAMES, Mood.EAGER, Mine, np.minimum, WATCHED, HELD, KNOWN

KNOWN = {Base, Mine}
"""


def from_notebook(cell):
    namespace = {"__name__": "__main__"}
    exec(cell, namespace)
    return fingerprint(namespace["Mine"])


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("2.0]", "2.5]"),
        ('"d"', '"e"'),
        ("EAGER = 1", "EAGER = 2"),
        ("x + 10", "x - 10"),
        ("return 20", "return 21"),
        ("v * 30", "v * 31"),
        ("0.25", "0.26"),
        ("margin=40", "margin=41"),
        ("np.minimum", "np.maximum"),
        ("and 50", "and 51"),
        ("x * 60", "x * 61"),
        ("return 70", "return 71"),
        ("lambda: 80", "lambda: 81"),
        ('"a": 90', '"a": 91'),
        ("abs, 100", "abs, 101"),
        ("{Base, Mine}", "{Mine}"),
    ],
)
def test_an_edit_to_anything_that_the_code_uses_shows(old, new):
    assert from_notebook(CELL.replace(old, new)) != from_notebook(CELL)


def test_comments_and_unrelated_code_do_not_show():
    assert from_notebook("SEEDS = 50\n# a remark\n" + CELL) == from_notebook(CELL)


@pytest.mark.parametrize("asked", ["Base", "Mine"])
def test_asking_for_annotations_does_not_show(asked):
    assert from_notebook(f"{CELL}\n{asked}.__annotations__") == from_notebook(CELL)


def test_a_value_kept_on_a_function_shows():
    assert from_notebook(CELL + "Mine.decide.level = 1") != from_notebook(CELL + "Mine.decide.level = 2")


def test_a_large_graph_whose_objects_hold_each_other_in_sets():
    class Place:
        def __init__(self, x):
            self.x, self.neighbors = x, set()

    def ring(last):
        places = [Place(x) for x in (*range(149), last)]
        for row, place in enumerate(places):
            place.neighbors |= {places[row - 1], places[row - 2]}
        return places[0]

    assert fingerprint(ring(149)) == fingerprint(ring(149)) != fingerprint(ring(150))


def test_another_process_agrees():
    program = f"from {fingerprint.__module__} import fingerprint\n{CELL}\nprint(fingerprint(Mine))"
    environment = os.environ | {"PYTHONHASHSEED": "7"}
    printed = subprocess.run([sys.executable, "-c", program], env=environment, capture_output=True, text=True)
    assert printed.stdout.strip() == from_notebook(CELL), printed.stderr


def test_factories_with_one_source_and_different_values_differ():
    def closing_over(level):
        return lambda: {"level": level}

    assert fingerprint(closing_over(0.3)) == fingerprint(closing_over(0.3)) != fingerprint(closing_over(0.4))
    assert (
        fingerprint(partial(dict, a=1)) == fingerprint(partial(dict, a=1)) != fingerprint(partial(dict, a=2))
    )
