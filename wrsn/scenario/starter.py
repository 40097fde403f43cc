"""A commented scenario to start from."""

import os
from importlib.resources import as_file, files
from pathlib import Path

from wrsn.errors import InputError, Problem
from wrsn.files import write_whole
from wrsn.scenario.loading import load
from wrsn.scenario.model import Scenario

_STARTER = files("wrsn.scenario").joinpath("starter.yaml")


def starter_scenario() -> Scenario:
    with as_file(_STARTER) as path:
        return load(path)


def write_starter(path: Path) -> None:
    if os.path.lexists(path):
        raise InputError(Problem(str(path), "this file exists already", "Choose another name."))
    if not os.path.isdir(path.parent):  # noqa: PTH112, which never raises
        cause = "cannot write the file (there is no such folder)"
        raise InputError(Problem(str(path), cause, "Choose a folder that exists and is writable."))
    write_whole(path, _STARTER.read_bytes())
