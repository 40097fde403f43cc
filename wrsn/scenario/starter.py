"""A commented scenario to start from."""

from importlib.resources import files
from pathlib import Path

from wrsn.errors import InputError, Problem


def write_starter(path: Path) -> None:
    try:
        with path.open("xb") as file:
            file.write(files("wrsn.scenario").joinpath("starter.yaml").read_bytes())
    except FileExistsError:
        raise InputError(Problem(str(path), "this file exists already", "Choose another name.")) from None
    except OSError as error:
        cause = f"cannot write the file ({error.strerror})"
        raise InputError(Problem(str(path), cause, "Choose a folder that exists and is writable.")) from None
