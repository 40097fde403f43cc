"""Scenarios with a harvest trace."""

import re

from ruamel.yaml import YAML

import wrsn

PANEL = {"area": "10 cm^2", "efficiency": "15 %"}  # 0.15 mW for each W/m²


def with_trace(file, horizon="1 d", **keys):
    network = {"nodes": {"count": 1}, "field": [30, 30], "harvest": {"file": str(file), **keys}}
    network["battery"] = {"voltage": "2 V"}
    return wrsn.load({"strategies": ["none"], "seeds": 1, "horizon": horizon, "network": network})


def traced(folder, text, horizon="1 d", name="sun.csv", **keys):
    (folder / name).write_text(text, encoding="utf-8")
    return with_trace(folder / name, horizon, **keys)


def mean_mw(scenario):
    return 1000 * scenario.network.harvest.profile().mean_until(scenario.horizon)


def reading(scenario):
    return " ".join(scenario.network.harvest.table.reading)


def offered(error):
    """The lines that a refusal offers to paste, as keys."""
    return [YAML(typ="safe").load(line) for line in re.findall(r"`(\w+: .*?)`", str(error))]
