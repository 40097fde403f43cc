"""A scheduler of your own: of the nodes that ask, charge the emptiest.

wrsn run examples/plugins.yaml --plugin examples/emptiest_first.py --plugin examples/strips.py
"""

from wrsn import Charge, Move, Until, Wait


class EmptiestFirst:
    def __init__(self, fill=1.0):
        self.fill = fill

    def decide(self, view):
        asking = [node for node in view.requests if node not in view.claimed]
        if not asking:
            return Wait(Until(request=True, handover=True))
        node = min(asking, key=lambda node: view.energy[node])
        if view.position != tuple(view.positions[node]):
            return Move(view.positions[node], node)
        return Charge(node, Until(above={node: self.fill * view.capacity[node]}))


SCHEDULERS = {"emptiest-first": EmptiestFirst}
