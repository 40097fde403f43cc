"""Going to the candidate that a trained policy scores highest."""

from collections.abc import Iterator

import numpy as np
from pydantic import Field

from wrsn.strategies.actions import Action
from wrsn.strategies.schedulers.base import PlacementClass, Scheduler
from wrsn.strategies.schedulers.following.itinerary import Itinerary
from wrsn.strategies.schedulers.learned.candidates import Candidates
from wrsn.strategies.schedulers.learned.policy import PolicyKey
from wrsn.strategies.view import View
from wrsn.values.model import Conflict, KeysInResults
from wrsn.values.quantities import Section


class Learned(Scheduler):
    name = "learned"
    sentence = "park at {stops} and go to the one that a trained linear policy scores highest"
    fixed_drains = True
    stops = "optional"
    drives_unlike = aims_beams = True

    class Keys(Section):
        policy: PolicyKey = Field(default=None, description="A file from `wrsn train`, or what it holds")

    def __init__(self, keys: Keys, view: View) -> None:
        super().__init__(keys, view)
        assert keys.policy is not None
        self._weights = np.array(list(keys.policy.weights.values()))
        self._stay = keys.policy.stay.seconds(view)
        self._candidates = Candidates(view)
        self._itineraries = [Itinerary() for _ in range(view.chargers)]

    def decide(self, view: View) -> Action:
        itinerary = self._itineraries[view.charger]
        if action := itinerary.resume(view):
            return action
        choices = self._candidates.choices(view)
        row = int(np.where(choices.allowed, choices.features @ self._weights, -np.inf).argmax())
        if not choices.allowed[row]:
            return self._candidates.rest(view)
        return itinerary.begin(view, choices.visit(row, self._stay))

    @classmethod
    def conflicts(cls, keys: Keys) -> Iterator[Conflict]:
        if keys.policy is None:
            remedy = (
                "Run `wrsn train SCENARIO --out policy.json`, and write `learned: {policy: policy.json}`."
            )
            yield Conflict("policy", "a learned strategy needs a policy", remedy)

    @classmethod
    def describe(cls, keys: KeysInResults, placement: PlacementClass = None) -> str:
        return super().describe(keys, placement).replace("{stops}", "the nodes themselves")
