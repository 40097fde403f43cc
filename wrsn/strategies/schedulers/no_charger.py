"""The control: a network left to itself."""

from wrsn.strategies.actions import Action, Wait
from wrsn.strategies.schedulers.base import Scheduler
from wrsn.strategies.view import View


class NoCharger(Scheduler):
    name = "none"
    sentence = "are not used"
    fixed_drains = True
    charges = False

    def decide(self, view: View) -> Action:
        return Wait()
