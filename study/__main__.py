"""Runs the experiments, then writes their tables, figures and pages."""

import shutil

from study.experiments import ROOT, run_all
from study.page import write_pages
from wrsn import report

OUT = ROOT / "results/study"
HEADLINE = ["none", "kmeans", "hcm-unweighted", "fcm-unweighted", "hcm", "fcm", "kmeans-neediest"]
LABELS = {
    "fcm-aware": "FCM, energy-aware routes",
    "fcm-direct": "FCM, direct to the sink",
    "buffered": "Buffered collection",
    "territories": "Every node, territories",
}


def labels_of(results):
    return {name: label for name, label in LABELS.items() if name in results.strategies}


def write_table(name, table):
    table.to_csv(OUT / f"tables/{name}.csv", index=False, float_format="%.6g", lineterminator="\n")


def write_figure(name, plot):
    plot.save(OUT / f"figures/{name}", formats=("pdf", "png"))


def main():
    found = run_all()
    for part in ("tables", "figures"):
        shutil.rmtree(OUT / part, ignore_errors=True)
        (OUT / part).mkdir(parents=True)

    for name, results in (found["lifetimes"] | found["sweeps"]).items():
        write_table(name, results.comparison)
    for name, results in found["requests"].items():
        write_table(f"requests-{name}", results.metrics)
    for name, searches in found["sustain"].items():
        write_table(f"sustain-{name}", searches.results.sustain)
        write_figure(
            f"sustain-{name}",
            report.sustain(searches.results, width="double", labels=labels_of(searches.results)),
        )

    lifetimes = found["lifetimes"]
    write_figure("headline", report.lifetime(lifetimes["dense"], strategies=HEADLINE))
    routes, shown = lifetimes["routes"], ["fcm", "fcm-aware", "joint"]
    write_figure("spread", report.spread(routes, strategies=shown, labels=labels_of(routes)))
    write_figure("clusters", report.sweep(found["sweeps"]["clusters"]))
    write_pages(found, OUT)


if __name__ == "__main__":
    main()
