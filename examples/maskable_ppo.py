"""Trains MaskablePPO on the main scenario, and compares it with fcm on the scenario's own seeds.

pip install "wrsn[learning]" sb3-contrib
python examples/maskable_ppo.py [STEPS]
"""

import sys
from pathlib import Path

import torch
from sb3_contrib import MaskablePPO

import wrsn
from wrsn.learning import ChargingEnv, as_scheduler

MAIN = Path(__file__).parents[1] / "scenarios/fcm_vs_kmeans.yaml"
# Sorted by urgency, a row means the same on every network. With a row for each node, it would not.
OPTIONS = {"most_urgent": 8, "flat": True}


def main(steps):
    torch.set_num_threads(1)
    scenario = wrsn.load(MAIN, {"strategies": ["kmeans", "fcm", "ppo"], "baseline": "fcm"})
    model = MaskablePPO("MlpPolicy", ChargingEnv(scenario, **OPTIONS), seed=0, device="cpu")
    network = model.learn(steps).policy

    def policy(observation, mask):
        return network.predict(observation, action_masks=mask, deterministic=True)[0]

    ppo = as_scheduler(policy, with_mask=True, **OPTIONS)
    results = wrsn.run(scenario, "results/maskable-ppo", schedulers={"ppo": ppo}, jobs=1)
    print(f"After {model.num_timesteps:,} steps:")
    print(results.comparison[["strategy", "ratio", "ratio_low", "ratio_high", "wins", "losses"]])


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 50_000)
