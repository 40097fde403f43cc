"""The worked example of docs/architecture.md: one class and one registry entry reach all of wrsn."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]

# With the default penalty the way to the sink from node 1 costs 20² + 50, or 2 (10² + 50) through node 0.
PROGRAM = """
import wrsn
from wrsn.report import write_report

results = wrsn.run("scenario.yaml", "out", jobs=1, report=False)
write_report(results, figures=["lifetime"], formats=["svg"])
print([int(results.detail(row)["nodes"]["next_hop"][1]) for row in results.runs.index])
print(results.runs.bound_s.notna().all(), *results.notes)
"""
SCENARIO = """
seeds: 1
bound: true
strategies: [none]
network: {nodes: {file: nodes.csv}, sink: [0, 0], routing: short_links}
sweep: {network.hop_penalty: [50, 300]}
"""


@pytest.mark.parametrize("promises", [True, False])
@pytest.mark.thorough
def test_a_routing_rule_is_one_class_and_one_registry_entry(tmp_path, promises):
    page = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    rule = re.search(r"^```python\n(.*?)^```", page[page.index("## Adding a model") :], re.S | re.M)[1]
    if not promises:
        rule = re.sub(r".*fixed_drains.*\n", "", rule)
    rules = shutil.copytree(ROOT / "wrsn", tmp_path / "wrsn") / "models/routing/rules.py"
    before, registry = rules.read_text(encoding="utf-8").split("ROUTING_RULES:")
    registry = registry.replace("by_name(", "by_name(ShortLinks, ")
    rules.write_text(f"{before}{rule}\nROUTING_RULES:{registry}", encoding="utf-8")
    (tmp_path / "nodes.csv").write_text("x,y\n10,0\n20,0\n")
    (tmp_path / "scenario.yaml").write_text(SCENARIO)

    environment = os.environ | {"PYTHONPATH": str(tmp_path), "PYTHONUTF8": "1"}
    done = subprocess.run([sys.executable, "-c", PROGRAM], cwd=tmp_path, env=environment, capture_output=True)
    hops, bound = done.stdout.decode().splitlines() or pytest.fail(done.stderr.decode())
    assert hops == "[0, 2]"
    assert bound.startswith(str(promises)) and ("No upper bound" in bound) != promises
    methods = (tmp_path / "out/tables/methods.md").read_text(encoding="utf-8")
    assert "routes of the least summed squared length, with 50 or 300 added for each hop" in methods
    assert "| Hop penalty | 50 or 300 |" in (tmp_path / "out/tables/parameters.md").read_text(
        encoding="utf-8"
    )
