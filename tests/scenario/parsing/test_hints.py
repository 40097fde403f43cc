"""What a message suggests for a scenario's key is accepted, and means what the message says."""

import re

import pytest

from wrsn.errors import InputError
from wrsn.scenario import from_mapping
from wrsn.scenario.parsing.yaml import parse_yaml


def load(text):
    return from_mapping(parse_yaml(text, "the scenario")[0])


@pytest.mark.parametrize(
    ("template", "fault", "hint", "key", "value"),
    [
        ("seeds: 1\n@", "", "Add `(.*)`", "network.nodes.count", 100),
        ("network: {nodes: @}", "{layout: grid}", "Write (.*) or", "network.nodes.count", 100),
        ("network: {nodes: {count: @}}", "many", r"such as (\d+)", "network.nodes.count", 10),
        (
            "network: {nodes: {count: 9, groups: 2, @}}",
            "layout: grid",
            r"set (.*)\.",
            "network.nodes.groups",
            2,
        ),
        (
            "network: {nodes: {count: 9}, battery: {capacity: 1 Ah, @}}",
            "floor: 0",
            r"network\.battery\.(voltage, such as 3 V)",
            "network.battery.capacity",
            10_800,
        ),
    ],
)
def test_a_suggested_line(template, fault, hint, key, value):
    with pytest.raises(InputError) as refusal:
        load(template.replace("@", fault))
    line = re.search(hint, str(refusal.value))[1].replace(", such as", ":")
    assert load(template.replace("@", line)).value(key) == value


@pytest.mark.parametrize(
    "line",
    [
        "horizon: @",
        "chargers: {speed: @}",
        "chargers: {power: @}",
        "chargers: {capacity: @}",
        "network: {nodes: {count: 9}, radio: {range: @}}",
        "network: {nodes: {count: 9}, radio: {transmit: @}}",
        "network: {nodes: {count: 9}, radio: {free_space: @}}",
        "network: {nodes: {count: 9}, radio: {multipath: @}}",
        "network: {nodes: {count: 9}, traffic: {rate: @}}",
        "network: {nodes: {count: 9}, battery: {voltage: @}}",
        "network: {nodes: {count: 9}, battery: {initial: @}}",
    ],
)
def test_the_example_of_a_quantity(line):
    template = line if line.startswith("network") else f"network: {{nodes: {{count: 9}}}}\n{line}"
    with pytest.raises(InputError) as refusal:
        load(template.replace("@", "much"))
    example = re.search(r"such as (.+?)(\.$|\. |;| or )", str(refusal.value))[1]
    assert load(template.replace("@", example)).network.nodes.count == 9
