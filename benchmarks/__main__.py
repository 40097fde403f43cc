"""Every benchmark, each in a process of its own: `python -m benchmarks`."""

import subprocess
import sys

for name in (
    "engine",
    "planning",
    "obstacles",
    "routing",
    "heads",
    "learning",
    "scaling",
    "release",
    "sampling",
    "clustering",
    "campaign",
):
    print(f"# {name}", flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)
