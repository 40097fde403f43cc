"""Runs the experiments, then writes their tables, figures and pages."""

import json
import shutil

import pandas as pd

from study.experiments import ROOT, run_all, tuned
from study.page import write_pages
from wrsn import report

OUT = ROOT / "results/study"
LABELS = {
    "kmeans": "K-means",
    "hcm-unweighted": "Hard C-means with features",
    "fcm-unweighted": "FCM with features",
    "hcm": "Hard C-means with features and weights",
    "fcm": "FCM with features and weights",
    "kmeans-neediest": "K-means, stops at the neediest nodes",
}


def write_table(name, table):
    table.to_csv(OUT / f"tables/{name}.csv", index=False, float_format="%.6g", lineterminator="\n")


def write_figure(name, plot):
    plot.save(OUT / f"figures/{name}", formats=("pdf", "png"))


def main():
    found = run_all()
    for part in ("tables", "figures"):
        shutil.rmtree(OUT / part, ignore_errors=True)
        (OUT / part).mkdir(parents=True)

    for name, results in found["lifetimes"].items():
        write_table(name, results.comparison)
    for kind in ("overload", "requests"):
        for name, results in found[kind].items():
            write_table(f"{kind}-{name}", results.metrics)
    for name, searches in found["sustain"].items():
        write_table(f"sustain-{name}", searches.results.sustain)
    rows = [
        {"experiment": f"{kind}, {name}", "strategy": strategy, "keys": json.dumps(keys)}
        for (kind, name), chosen in found["keys"].items()
        for strategy, keys in chosen.items()
    ]
    write_table("tuned-keys", pd.DataFrame(rows))

    dense, routes = found["lifetimes"]["dense"], found["lifetimes"]["routes"]
    labels = {tuned(name): label for name, label in LABELS.items()}
    ratios = report.ratios(dense, baseline=tuned("kmeans"), strategies=list(labels), labels=labels, width=5.5)
    write_figure("headline", ratios)
    shown, labels = ["fcm", "fcm-aware", "joint"], {"fcm-aware": "FCM, energy-aware routes"}
    write_figure("spread", report.spread(routes, strategies=shown, labels=labels))
    write_pages(found, OUT)


if __name__ == "__main__":
    main()
