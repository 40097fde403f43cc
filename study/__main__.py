"""Runs the experiments, then writes their tables, figures and the page."""

import shutil
import sys
import time
from pathlib import Path

from ruamel.yaml import YAML

import wrsn
from study.page import write_page
from wrsn import report

ROOT = Path(__file__).parents[1]
STORES, OUT = ROOT / "results/study-runs", ROOT / "results/study"
KINDS = ("ladders", "routes", "sweeps", "sustain", "regimes")


def run_experiment(kind, name, changes):
    changes = dict(changes)
    scenario = wrsn.load(ROOT / f"scenarios/{changes.pop('scenario')}.yaml", changes)
    started = time.monotonic()
    folder = STORES / f"{kind}-{name.replace(', ', '-').replace(' ', '-')}"
    results = (wrsn.sustain if kind == "sustain" else wrsn.run)(scenario, folder, report=False)
    print(f"{kind}, {name}: {len(results.runs)} runs, {time.monotonic() - started:.0f} s", file=sys.stderr)
    return results


def publish(name, table, **plots):
    table.to_csv(OUT / f"tables/{name}.csv", index=False, float_format="%.6g", lineterminator="\n")
    for kind, plot in plots.items():
        plot.save(OUT / f"figures/{name}-{kind}", formats=("pdf", "png"))


def main():
    plan = YAML(typ="safe").load(ROOT / "study/experiments.yaml")
    found = {
        kind: {name: run_experiment(kind, name, keys) for name, keys in plan[kind].items()} for kind in KINDS
    }

    for part in ("tables", "figures"):
        shutil.rmtree(OUT / part, ignore_errors=True)
        (OUT / part).mkdir(parents=True)
    for name, results in found["ladders"].items():
        plots = {"lifetime": report.lifetime(results)}
        if not results.runs.censored.any():  # else the ladder's ratios are not known
            plots["ladder"] = report.ladder(results)
        publish(name, results.comparison, **plots)
    for name, results in found["routes"].items():
        spread = report.spread(results, strategies=["fcm", "fcm-aware", "fcm-joint", "joint"])
        plots = {"lifetime": report.lifetime(results), "ladder": report.ladder(results), "spread": spread}
        publish(name, results.comparison, **plots)
    for name, results in found["sweeps"].items():
        publish(name, results.comparison, sweep=report.sweep(results))
    for name, results in found["sustain"].items():
        publish(f"sustain-{name}", results.sustain, traffic=report.sustain(results))
    shown = [
        "none",
        "kmeans",
        "kmeans-members",
        "kmeans-neediest",
        "kmeans-weighted",
        "hcm",
        "fcm",
        "edf",
        "lp",
    ]
    dense = found["ladders"]["dense"]
    report.lifetime(dense, strategies=shown).save(OUT / "figures/headline", formats=("pdf", "png"))
    report.maps(dense).save(OUT / "figures/dense-maps", formats=("pdf", "png"))
    write_page(found, OUT)


if __name__ == "__main__":
    main()
