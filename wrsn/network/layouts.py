"""Generated node positions. Every layout lies within the field, whose corner is at the origin."""

import math

import numpy as np

from wrsn.common.arrays import Floats
from wrsn.errors import InputError
from wrsn.scenario import Scenario

_MOST_DRAWS = 1000


def draw_layout(scenario: Scenario, rng: np.random.Generator) -> Floats:
    """Positions in meters, (count, 2). Nodes that fall inside an obstacle are drawn again."""
    ground, positions = scenario.network.ground, _drawn(scenario, rng)
    if scenario.network.nodes.layout == "grid":
        return ground.outside(positions)
    for _ in range(_MOST_DRAWS):
        if not (inside := ground.is_inside(positions)).any():
            return positions
        positions[inside] = _drawn(scenario, rng)[inside]
    cause = "the obstacles leave next to no room for the nodes"
    raise InputError(scenario.problem("network.obstacles", cause, "Make them smaller, or the field larger."))


def _drawn(scenario: Scenario, rng: np.random.Generator) -> Floats:
    nodes, field = scenario.network.nodes, np.array(scenario.network.field)
    match nodes.layout:
        case "clustered":
            return _clustered(nodes.count, field, nodes.groups, nodes.spread, rng)
        case "grid":
            return _grid(nodes.count, field)
        case "corridor":
            return _corridor(nodes.count, field, nodes.width, rng)
        case "ring":
            return _ring(nodes.count, field, nodes.width, rng)
        case _:
            return rng.uniform(0, field, (nodes.count, 2))


def _clustered(count: int, field: Floats, groups: int, spread: float, rng: np.random.Generator) -> Floats:
    """Equal Gaussian groups around uniform centers."""
    centers = rng.random((groups, 2)) * field
    scattered = centers[np.arange(count) % groups] + rng.normal(0, spread, (count, 2))
    # Mirrored at the edges, since clipping would pile nodes up on the border.
    mirrored: Floats = field - np.abs(scattered % (2 * field) - field)
    return mirrored


def _grid(count: int, field: Floats) -> Floats:
    """The centers of nearly square cells, filled row by row."""
    columns = min(count, math.ceil(math.sqrt(count * field[0] / field[1])))
    row, column = np.divmod(np.arange(count), columns)
    cell = field / (columns, math.ceil(count / columns))
    return np.asarray((np.column_stack([column, row]) + 0.5) * cell)


def _corridor(count: int, field: Floats, width: float, rng: np.random.Generator) -> Floats:
    """Positions that are uniform in a band along the middle of the field's longer side."""
    band = field.copy()
    across = 1 if field[0] >= field[1] else 0
    band[across] = min(width, field[across])
    return (field - band) / 2 + rng.random((count, 2)) * band


def _ring(count: int, field: Floats, width: float, rng: np.random.Generator) -> Floats:
    """Positions that are uniform by area in the outer band of the largest circle that fits the field."""
    outer = field.min() / 2
    radius = np.sqrt(rng.uniform(max(outer - width, 0) ** 2, outer**2, count))
    return field / 2 + around_origin(radius, rng)


def around_origin(radius: Floats, rng: np.random.Generator) -> Floats:
    """Points at the given distances from the origin, in uniform directions."""
    angle = rng.uniform(0, 2 * math.pi, len(radius))
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])
