import os
import subprocess
import sys
from functools import partial

import pytest

from wrsn.experiment.plugins.fingerprint import fingerprint

CELL = """
import dataclasses, enum, functools, logging
import numpy as np

WEIGHTS = np.array([1.0, 2.0])
NAMES = {"a", "b", "c", "d"}
log = logging.getLogger("mine")

class Mood(enum.Enum):
    EAGER = 1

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
        return helper(WEIGHTS[0]), NAMES, Mood.EAGER, Mine, np.minimum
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
