"""Runs the experiments, then writes their tables, figures and pages."""

import shutil

from study.experiments import ROOT, run_all
from study.page import write_pages
from wrsn import report

OUT = ROOT / "results/study"
HEADLINE = ["none", "kmeans", "hcm-unweighted", "fcm-unweighted", "hcm", "fcm", "kmeans-neediest"]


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
        write_figure(f"sustain-{name}", report.sustain(searches.results, width="double"))

    lifetimes = found["lifetimes"]
    write_figure("headline", report.lifetime(lifetimes["dense"], strategies=HEADLINE))
    write_figure("spread", report.spread(lifetimes["routes"], strategies=["fcm", "fcm-aware", "joint"]))
    write_figure("clusters", report.sweep(found["sweeps"]["clusters"]))
    write_pages(found, OUT)


if __name__ == "__main__":
    main()
