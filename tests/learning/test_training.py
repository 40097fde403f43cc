"""The learner, `wrsn train`, and the guide that starts with it."""

import json
import re
import shlex
from pathlib import Path

import numpy as np
import pytest

import wrsn
from tests.worlds import small
from wrsn.cli import main
from wrsn.learning import train, training
from wrsn.learning.training import CrossEntropy

GUIDE = Path(__file__).parents[2] / "docs/learning.md"
BUSY = {"network.traffic.scale": 2.5, "network.nodes.count": 8, "horizon": 3500}
BRIEF = {"generations": 1, "population": 4, "networks": 1}
QUICKLY = ["--generations", "1", "--population", "4", "--networks", "1"]


def command(*arguments, status=0):
    with pytest.raises(SystemExit) as caught:
        main(list(arguments))
    assert caught.value.code == status


def test_the_cross_entropy_method_finds_the_top_of_a_hill():
    search = CrossEntropy(3, np.random.default_rng(0))
    for _ in range(15):
        candidates = search.draw(40)
        search.fit(candidates, -((candidates - [2, -1, 0.5]) ** 2).sum(axis=1))
    assert search.mean == pytest.approx([2, -1, 0.5], abs=0.1)


def test_a_trained_policy_far_outlives_an_untrained_one_on_networks_that_it_never_met(monkeypatch):
    met, deploy = [], training.deploy
    monkeypatch.setattr(training, "deploy", lambda *given: met.append(given[1]) or deploy(*given))
    scenario, told = small({**BUSY, "run_until": "lifetime"}), []
    trained = train(scenario, generations=2, population=8, networks=1, progress=lambda *at: told.append(at))

    def lifetimes(policy):
        with_policy = scenario.with_changes({"strategies.learned.policy": policy})
        return np.array([wrsn.simulate(with_policy, "learned", n).summary["lifetime_s"] for n in range(4)])

    assert (lifetimes(trained.policy) / lifetimes({"weights": {}})).mean() > 1.5
    assert len(set(met)) == 5 + 2 and min(met) >= 2**53
    assert told == [(done, 2 * 8 + 3 * 5) for done in range(1, 32)]
    assert trained.curve.lifetime_s[trained.curve.kept].item() == trained.curve.lifetime_s.max()


def test_the_seed_decides_the_policy_and_the_strategys_own_keys_apply():
    stops = {"from": "kmeans", "scheduler": "learned", "policy": "not-written-yet.json", "clusters": 1}
    scenario = small({**BUSY, "horizon": 400, "strategies": {"stops": stops}})
    first, again, other = (train(scenario, seed=seed, **BRIEF) for seed in (0, 0, 1))
    assert first.policy == again.policy != other.policy
    assert not train(scenario, "stops", **BRIEF).curve.equals(first.curve)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"strategy": "fcm"}, "'fcm' takes no policy"),
        ({"strategy": "lerned"}, "Did you mean 'learned'"),
        ({"population": 2}, "population: 2 is not allowed"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(wrsn.InputError, match=message):
        train(small(), **arguments)


@pytest.mark.thorough
def test_the_guide_leads_to_a_figure_of_the_policy_against_the_baselines(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    install, *lines = re.search(r"```sh\n(.*?)```", GUIDE.read_text(encoding="utf-8"), re.DOTALL)[
        1
    ].splitlines()
    assert install == 'pip install ".[learning]"'
    # The guide's own commands, made quick: a tiny network, one generation, and only the last line's figure.
    tiny = ["--set", "network={nodes: {count: 20}, field: [60, 60], traffic: {rate: 1 Mbps}}"]
    quicker = {"train": [*tiny, *QUICKLY], "run": [*tiny, "--seeds", "2", "--jobs", "1", "--no-report"]}
    for _, name, *arguments in map(shlex.split, lines):
        command(name, *arguments, *quicker.get(name, []))

    assert '`policy: "policy.json"`' in capsys.readouterr().out
    assert set(json.loads(Path("policy.json").read_text())) == {"weights", "stay"}
    assert Path("policy-curve.png").read_bytes().startswith(b"\x89PNG")
    assert Path("results/field/figures/lifetime.pdf").read_bytes().startswith(b"%PDF")
    drawn = Path("results/field/figures/lifetime.csv").read_text()
    assert [name for name in ("kmeans", "fcm", "learned") if name not in drawn] == []


def test_a_users_file_is_kept_and_no_time_is_spent(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("s.yaml").write_text("network: {nodes: {count: 100}}")
    Path("policy.json").write_text("mine")
    command("train", "s.yaml", status=2)
    complaint = capsys.readouterr().err
    assert "would overwrite this file" in complaint and "training in" not in complaint
    assert Path("policy.json").read_text() == "mine"
