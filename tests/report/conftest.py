"""Small real campaigns, each run once. Tests write their reports elsewhere and leave these as they are."""

import pytest

import wrsn
from wrsn.scenario import from_mapping

HOSTILE = ["a_b & 50%", "$x$", "<script>alert(1)</script>", "=1+1", "../x", "_[a]|\\b *c*"]


def _scenario(folder=".", **changes):
    network = {
        "field": [80, 80],
        "nodes": {"layout": "uniform", "count": 12},
        "battery": {"capacity": "1 kJ", "floor": "10 J", "initial": {"uniform": ["50 %", "100 %"]}},
        "traffic": {"rate": {"lognormal": {"mean": "220 kbit/s", "sigma": 0.4}}},
    }
    keys = {
        "name": "small",
        "seeds": 4,
        "horizon": "10 d",
        "chargers": {"power": "3 W"},
        "strategy_defaults": {"clusters": 3},
        "strategies": ["none", "kmeans", "kmeans-weighted", "hcm", "fcm"],
    }
    return from_mapping(keys | changes | {"network": network | changes.get("network", {})}, folder)


@pytest.fixture(scope="session")
def campaign(tmp_path_factory):
    """Runs the small scenario with some keys changed."""

    def run(out=None, command=wrsn.run, **changes):
        return command(_scenario(**changes), out or tmp_path_factory.mktemp("results"), jobs=1, report=False)

    return run


@pytest.fixture(scope="session")
def finished(campaign):
    """Every network dies before the horizon."""
    results = campaign(bound=True)
    assert not results.runs["censored"].any()
    return results


@pytest.fixture(scope="session")
def cut_short(campaign, finished):
    """The horizon falls after the longest life with no charger, and before the longest under fcm."""
    longest = finished.runs.groupby("strategy")["lifetime_s"].max()
    results = campaign(horizon=1.05 * longest["none"], strategies=["none", "kmeans", "fcm"], baseline="none")
    assert results.runs.groupby("strategy")["censored"].any().to_dict() == {"none": 0, "kmeans": 1, "fcm": 1}
    return results


@pytest.fixture(scope="session")
def swept(campaign):
    sweep = {"chargers.speed": ["0.5 m/s", "5 m/s"], "strategy_defaults.clusters": [1, 2, 4]}
    return campaign(seeds=3, strategies=["kmeans", "fcm"], sweep=sweep)


@pytest.fixture(scope="session")
def sustained(campaign):
    return campaign(command=wrsn.sustain, seeds=2, horizon="3 h", strategies=["none", "kmeans"])


@pytest.fixture(scope="session")
def hostile(campaign, tmp_path_factory):
    """Strategies and nodes whose names mean something to HTML, LaTeX, matplotlib or a spreadsheet."""
    folder = tmp_path_factory.mktemp("hostile")
    rows = [
        f'"{name}",{10 + 9 * row},{20 + 13 * (row % 3)},{2000000 if name == "$x$" else 9000}'
        for row, name in enumerate(HOSTILE)
    ]
    (folder / "nodes.csv").write_text("\n".join(["id,x,y,rate", *rows]))
    presets = ["kmeans", "fcm", "edf", "hcm", "none", "every-node"]
    return campaign(
        folder=folder,
        name="<b>$a$ & b</b>",
        seeds=2,
        horizon="3 h",
        run_until="horizon",
        network={"nodes": {"file": "nodes.csv"}},
        strategies={name: {"from": preset} for name, preset in zip(HOSTILE, presets, strict=True)},
    )
