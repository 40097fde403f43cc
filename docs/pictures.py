"""Draws the manual's pictures into docs/images: all of them, or those whose names are the arguments.

Runs are kept in results/pictures, so a second call only draws. Delete it when a strategy has changed.
"""

import io
import shutil
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image
from ruamel.yaml import YAML

import wrsn
from wrsn import report

ROOT = Path(__file__).parents[1]
STORES, IMAGES = ROOT / "results/pictures", ROOT / "docs/images"
STARTER = ROOT / "wrsn/scenario/starter.yaml"  # what `wrsn new` writes
# Figures are made at 300 dpi for print. Half of that, in a palette, reads well on a page and is far smaller.
SHRINK, COLORS = 2, 256
WIDE = 4.5  # inches, for a figure with one panel


@dataclass(frozen=True)
class Picture:
    """One of the report's figures, of the first `seeds` seeds of a scenario."""

    scenario: Path
    figure: Callable[..., report.Plot]
    seeds: int
    strategies: list[str] | None = None  # by default all of the scenario's
    options: dict[str, Any] = field(default_factory=dict)  # of the figure
    labels: dict[str, str] = field(default_factory=dict)
    changes: dict[str, Any] = field(default_factory=dict)  # to the scenario

    def draw(self, name: str) -> bytes:
        changes = {"seeds": self.seeds, **self.changes}
        if self.strategies:
            changes |= {"strategies": self._chosen(self.strategies), "baseline": self.strategies[0]}
        scenario = wrsn.load(self.scenario, changes)
        results = wrsn.run(scenario, STORES / self.scenario.stem, jobs=1, report=False)
        width = "double" if self.figure is report.maps else WIDE
        plot = self.figure(results, labels=self.labels, **{"width": width, **self.options})
        return plot.save(STORES / f"figures/{name}.png")[0].read_bytes()

    def _chosen(self, names: list[str]) -> Any:
        """The strategies of these names, with the keys that the scenario gives them."""
        written = YAML(typ="safe").load(self.scenario)["strategies"]
        return {name: written[name] for name in names} if isinstance(written, dict) else names


def shipped(name: str) -> Path:
    return ROOT / f"scenarios/{name}.yaml"


RANGES = ["routes", "stops", "ranges", "first_death"]
ROUNDS = ["leach", "leach-c", "direct", "tree"]
PICTURES = {
    "mission": Picture(
        shipped("fcm_vs_kmeans"),
        report.maps,
        1,
        ["kmeans", "fcm"],
        {"layers": ["routes", "stops", "first_death"]},
        labels={
            "kmeans": "K-means spreads the charger's stops evenly",
            "fcm": "FCM puts them at the busy relays",
        },
    ),
    "tutorial-lifetime": Picture(STARTER, report.lifetime, 5),
    "tutorial-ratios": Picture(STARTER, report.ratios, 5),
    "tutorial-sweep": Picture(
        STARTER,
        report.sweep,
        5,
        options={"strategies": ["kmeans", "fcm"]},
        labels={"fcm": "Proposed"},
        changes={"sweep": {"strategy_defaults.clusters": [5, 10, 20]}},
    ),
    "heatmap": Picture(
        STARTER,
        report.heatmap,
        3,
        ["kmeans", "fcm"],
        changes={
            "sweep": {"strategy_defaults.clusters": [5, 10, 20, 40], "network.nodes.count": [60, 100, 140]}
        },
    ),
    "fcm-ladder": Picture(shipped("fcm_vs_kmeans"), report.ladder, 30),
    **{
        f"fcm-{name}": Picture(
            shipped("fcm_vs_kmeans"),
            getattr(report, name),
            1,
            ["fcm"],
            {"width": "single"},
            changes={"strategy_defaults.clusters": 8},
        )
        for name in ("deployment", "clusters", "path", "memberships", "convergence", "validity")
    },
    "model-map": Picture(
        shipped("fcm_vs_kmeans"), report.maps, 1, ["fcm"], {"width": WIDE, "layers": [*RANGES, "path"]}
    ),
    "model-energy": Picture(shipped("fcm_vs_kmeans"), report.residual, 1, ["none", "kmeans", "fcm"]),
    "leach-maps": Picture(
        shipped("leach"),
        report.maps,
        3,
        ROUNDS,
        {"strategies": ["leach", "leach-c"], "seed": 0, "width": 5.5},
    ),
    "solar-maps": Picture(
        shipped("solar"), report.maps, 1, ["fcm"], {"width": WIDE, "layers": ["routes", "loss", "harvest"]}
    ),
    # The gallery's, one for each shipped scenario.
    "fcm_vs_kmeans": Picture(shipped("fcm_vs_kmeans"), report.maps, 1, ["kmeans", "fcm"], {"layers": RANGES}),
    "hot_spots": Picture(shipped("hot_spots"), report.residual, 1, ["none", "kmeans", "fcm"]),
    "joint": Picture(
        shipped("joint"),
        report.spread,
        3,
        ["fcm", "fcm-aware", "fcm-joint"],
        labels={"fcm-aware": "FCM, energy-aware routes"},
    ),
    "sparse": Picture(shipped("sparse"), report.lifetime, 3),
    "planner": Picture(shipped("planner"), report.lifetime, 3),
    "sleep": Picture(
        shipped("sleep"), report.maps, 1, ["none", "sleep"], labels={"none": "All awake", "sleep": "Cover"}
    ),
    "obstacles": Picture(shipped("obstacles"), report.maps, 1, ["fcm", "edf"], {"layers": ["path"]}),
    "overload": Picture(
        shipped("overload"),
        report.alive,
        3,
        ["none", "inma", "triage"],
        changes={"sweep": {}, "horizon": "24 h"},
    ),
    "fleet": Picture(
        shipped("fleet"),
        report.maps,
        1,
        ["fcm", "fcm-territory"],
        {"layers": ["clusters", "stops", "path"]},
        labels={"fcm": "Pooled", "fcm-territory": "Territories"},
    ),
    "drone": Picture(shipped("drone"), report.energy, 1, ["kmeans", "fcm", "edf"]),
    "directional": Picture(
        shipped("directional"), report.maps, 1, ["kmeans", "fcm"], {"layers": ["path", "beams"]}
    ),
    "solar": Picture(shipped("solar"), report.alive, 3, ["none", "kmeans", "fcm"]),
    "leach": Picture(shipped("leach"), report.alive, 3, ROUNDS),
    "heads_and_charger": Picture(
        shipped("heads_and_charger"),
        report.maps,
        1,
        ["fcm", "fcm-charged"],
        labels={"fcm": "No heads", "fcm-charged": "Heads"},
    ),
    "collector": Picture(
        shipped("collector"),
        report.maps,
        1,
        ["static", "fcm"],
        {"layers": ["routes", "stops", "buffers"]},
        labels={"static": "Static sink", "fcm": "Buffered collection"},
    ),
}
# The figure of `wrsn cluster`, and its options.
CLUSTERINGS = {
    "cluster-memberships": ("memberships", ["--clusters", "3"]),
    "cluster-diagram": ("diagram", ["--method", "equivalence"]),
}


def draw_clustering(name: str) -> bytes:
    """Three groups of ten points."""
    figure, options = CLUSTERINGS[name]
    STORES.mkdir(parents=True, exist_ok=True)
    centers = np.repeat([[0, 0], [10, 0], [4, 8]], 10, axis=0)
    points = centers + np.random.default_rng(0).normal(0, 1.3, centers.shape)
    np.savetxt(STORES / "points.csv", points, "%.2f", ",", header="x,y", comments="")
    command = ["cluster", "points.csv", "--scale", "none", *options, "--format", "png", "--out", name]
    subprocess.run([sys.executable, "-m", "wrsn", *command], cwd=STORES, check=True)
    return (STORES / name / f"{figure}.png").read_bytes()


def draw_tuning() -> bytes:
    scenario = wrsn.load(shipped("fcm_vs_kmeans"), {"strategies": ["edf"], "baseline": "edf"})
    return (wrsn.tune(scenario, STORES / "tuning").folder / "figures/tuning-edf.png").read_bytes()


def draw_explorer() -> bytes:
    from playwright.sync_api import sync_playwright

    fcm, kmeans = (wrsn.simulate(shipped("fcm_vs_kmeans"), name) for name in ("fcm", "kmeans"))
    written = fcm.explore(STORES / "explore.html", beside=kmeans)
    with sync_playwright() as playwright:
        quiet = [
            f"--disable-{what}" for what in ("background-networking", "component-update", "sync", "quic")
        ]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)
        page = browser.new_page(viewport={"width": 1200, "height": 660}, device_scale_factor=SHRINK)
        page.goto(written.path.as_uri())
        page.locator(".outcome button").last.click()
        page.evaluate("scrollTo(0, 0)")
        return page.screenshot(full_page=True, clip={"x": 0, "y": 0, "width": 1200, "height": 992})


DRAWINGS: dict[str, Callable[[], bytes]] = {
    **{name: partial(picture.draw, name) for name, picture in PICTURES.items()},
    **{name: partial(draw_clustering, name) for name in CLUSTERINGS},
    "tuning": draw_tuning,
    "explorer": draw_explorer,
}


def main(names: list[str]) -> None:
    for name in names or DRAWINGS:
        print(name, file=sys.stderr)
        drawn = DRAWINGS[name]()
        image = Image.open(io.BytesIO(drawn)).convert("RGB").reduce(SHRINK)
        small = image.quantize(COLORS, Image.Quantize.MAXCOVERAGE, kmeans=1, dither=Image.Dither.NONE)
        small.save(IMAGES / f"{name}.png", optimize=True)


if __name__ == "__main__":
    main(sys.argv[1:])
