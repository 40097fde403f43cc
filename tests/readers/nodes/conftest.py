import re
from functools import cached_property
from pathlib import Path

import pytest

from wrsn.errors import InputError
from wrsn.scenario import from_mapping
from wrsn.scenario.parsing.yaml import parse_yaml

SAMPLES = Path(__file__).parent / "files"


class Owner:
    """Someone with a node file, who does as the messages say."""

    def __init__(self, path, nodes, network):
        self.folder = path.parent
        self.network = {"nodes": {"file": path.name, **nodes}, **network}

    @cached_property
    def scenario(self):
        return from_mapping({"network": self.network, "strategies": ["none"], "seeds": 1}, self.folder)

    @property
    def told(self):
        """The refusal, if there is one."""
        try:
            _ = self.scenario
        except InputError as error:
            return str(error)
        return ""

    @property
    def lines(self):
        return re.findall(r"`(\w+: [^`]*)` under `(\w+)`", self.told)

    def paste(self, choice=0):
        line, section = self.lines[choice]
        keys = self.network if section == "network" else self.network.setdefault(section, {})
        keys |= parse_yaml(line, "the pasted line")[0]
        vars(self).pop("scenario", None)
        return self

    @property
    def nodes(self):
        """What was read, once nothing is left to say about it."""
        assert not self.told
        return self.scenario.network.nodes.table


@pytest.fixture
def owner(tmp_path):
    """Takes a sample's name, a path, or the text of a file."""

    def of(file, name="n.csv", nodes=None, **network):
        if isinstance(file, str) and "\n" in file:
            (tmp_path / name).write_text(file, encoding="utf-8")
            file = tmp_path / name
        return Owner(SAMPLES / file, nodes or {}, network)

    return of
