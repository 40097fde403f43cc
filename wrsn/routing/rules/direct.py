"""Straight to the nearest sink, whatever the range."""

from wrsn.routing.rules.min_hop import MinHop


class Direct(MinHop):
    name = "direct"
    sentence = "one hop"
    ignores_range = True
