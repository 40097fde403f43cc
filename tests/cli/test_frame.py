import re
import subprocess
import sys
from importlib.metadata import version

import pytest

from wrsn.cli import main


def test_help_lists_the_commands_without_importing_the_simulator():
    command = [sys.executable, "-X", "importtime", "-m", "wrsn", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    listed = re.findall(r"^  (\w+)", done.stdout.split("Commands:")[1], re.MULTILINE)
    assert listed == [
        "new",
        "check",
        "run",
        "tune",
        "report",
        "replay",
        "explore",
        "trace",
        "train",
        "sustain",
        "cluster",
        "schema",
    ]
    assert "numpy" not in done.stderr and "pydantic" not in done.stderr


def test_version(capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["--version"])
    assert capsys.readouterr().out == f"wrsn {version('wrsn')}\n"
