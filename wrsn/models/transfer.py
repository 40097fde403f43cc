"""The transfer models: how much power a node receives at some distance from a charger."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cached_property
from typing import Annotated, Any, ClassVar, Literal

import numpy as np
from pydantic import AfterValidator, Field, PrivateAttr
from scipy.sparse import csr_array, eye_array
from scipy.spatial import KDTree

from wrsn.common.arrays import INCLUSIVE, Floats
from wrsn.common.model import (
    Code,
    Conflict,
    KeysInResults,
    Model,
    Plugin,
    PluginKeys,
    by_name,
    describe_parameters,
)
from wrsn.common.quantities import Length, Measured, Power, Section
from wrsn.errors import RunError

# Meters within which a charger is at a node: room for rounding, no more.
TOUCHING = 1e-6


def _at_most_a_circle(angle: float) -> float:
    if angle > math.tau:
        raise ValueError("this is more than a full circle. Give up to 360 deg; a bare number is radians.")
    return angle


Angle = Annotated[
    Annotated[float, Measured("angle", positive=True), AfterValidator(_at_most_a_circle)] | None,
    Field(
        title="Beam width",
        description="The charger sends a beam of this full width. Without it, power goes in all directions.",
    ),
]


Range = Annotated[
    float,
    Measured("length", positive=True, infinite="unlimited"),
    Field(
        title="Charging range",
        description="A node beyond this distance receives nothing. It may be `unlimited`.",
    ),
]


class Transfer(Model, ABC):
    """What a node receives at a distance from a charger.

    Its keys stand under `chargers.transfer`, and `model` is one of them. Its `sentence` completes "While it
    is parked and transmitting, ...". A model that can be directional has the key `angle`.
    """

    fixed_drains = True  # it fills batteries, and has no say in what drains them
    # Whether power never rises with distance. The proof of the upper bound rests on that.
    fades: ClassVar[bool] = False
    # Whether only one node is charged at a time, even where several are in range.
    serves_one: ClassVar[bool] = False

    @property
    @abstractmethod
    def range(self) -> float:
        """Meters past which a node receives nothing."""

    @abstractmethod
    def within_range(self, distance: Floats) -> Floats:
        """Watts received at each distance, were it in range."""

    @cached_property
    def reach(self) -> float:
        """The range, with room for rounding."""
        return max(self.range * INCLUSIVE, TOUCHING)

    @cached_property
    def angle(self) -> float:
        """The full width of the beam, in radians."""
        return getattr(self.keys, "angle", None) or math.tau

    @property
    def is_directional(self) -> bool:
        return self.angle < math.tau

    @cached_property
    def peak(self) -> float:
        """Watts received at the charger's own position."""
        return float(self.within_range(np.zeros(1))[0])

    def power(self, distance: Floats, charger_at: Any = None, node_at: Any = None) -> Floats:
        """Watts received at each distance, before any scaling to the charger's own power.

        The positions are (2,) or (k, 2). Only a user's model can depend on them.
        """
        return np.asarray(self.within_range(distance) * (distance <= self.reach))

    def gains(self, nodes: Floats, stops: Floats) -> csr_array:
        """Watts that each node would receive from each stop, (nodes, stops), if it were served."""
        pairs = KDTree(nodes).sparse_distance_matrix(KDTree(stops), self.reach, output_type="ndarray")
        watts = self.power(pairs["v"], np.asarray(stops)[pairs["j"]], nodes[pairs["i"]])
        return csr_array((watts, (pairs["i"], pairs["j"])), shape=(len(nodes), len(stops)))

    @classmethod
    def who_receives(cls, keys: KeysInResults) -> str:
        """The words for which nodes receive power, in a model that has the key `range`."""
        if keys.text("range", "m") == "unlimited":
            return "each node, however far,"
        return f"each node within {keys.text('range', 'm')}"


def one_at_a_time(nodes: int, watts: float) -> csr_array:
    """The gains of a stop at each node, where a charger serves that node alone."""
    return csr_array(eye_array(nodes) * watts)


class Contact(Transfer):
    """Charging by contact (Shi, Xie, Hou and Sherali, INFOCOM 2011)."""

    name = "contact"
    sentence = "the node at its position receives {received}"
    fades = True
    serves_one = True

    class Keys(Section):
        model: Literal["contact"] = Field(
            default="contact",
            title="Transfer model",
            description="With `contact`, a charger must be at a node to charge it.",
        )
        received: Power = Field(
            default=5.0, title="Received power", description="The node receives this power."
        )

        @property
        def peak(self) -> float:
            return Contact(self).peak

    keys: Keys

    @property
    def range(self) -> float:
        return 0.0

    def within_range(self, distance: Floats) -> Floats:
        return np.full_like(distance, self.keys.received)


class Friis(Transfer):
    """Far-field transfer by the adjusted Friis equation (He et al., IEEE TMC 2013)."""

    name = "friis"
    sentence = "{who} receives α/(d + β)² at distance d, with α = {alpha} and β = {beta}"
    fades = True

    class Keys(Section):
        model: Literal["friis"] = Field(
            default="friis",
            title="Transfer model",
            description="With `friis`, a node at distance d receives `alpha / (d + beta)²`.",
        )
        alpha: Annotated[float, Measured("Friis constant", positive=True)] = Field(
            default=36.0, title="α", description="This constant is the numerator of the Friis formula."
        )
        beta: Length = Field(
            default=30.0, title="β", description="This length is added to the distance in the Friis formula."
        )
        range: Range = 27.0
        angle: Angle = None

        @property
        def peak(self) -> float:
            return Friis(self).peak

    keys: Keys

    @property
    def range(self) -> float:
        return self.keys.range

    def within_range(self, distance: Floats) -> Floats:
        return self.keys.alpha / (distance + self.keys.beta) ** 2

    @classmethod
    def describe(cls, keys: KeysInResults) -> str:
        return super().describe(keys).replace("{who}", cls.who_receives(keys))


# The efficiency at d meters is 1 - LINEAR d - QUADRATIC d².
LINEAR, QUADRATIC = 0.0377, 0.0958


class Resonant(Transfer):
    """Magnetic resonant coupling, after Xie et al."""

    name = "resonant"
    sentence = (
        f"each node at a distance of d meters receives {{power}} × (1 − {LINEAR} d − {QUADRATIC} d²)"
        " if that is at least {least}"
    )
    fades = True

    class Keys(Section):
        model: Literal["resonant"] = Field(
            default="resonant",
            title="Transfer model",
            description="With `resonant`, a node at d meters receives `power · (1 − 0.0377 d − 0.0958 d²)`.",
        )
        power: Power = Field(
            default=5.0, title="Output power", description="A node at distance 0 receives this power."
        )
        least: Power = Field(
            default=1.0,
            title="Least useful power",
            description="The charging range ends where the received power falls to this value.",
        )
        angle: Angle = None

        @property
        def peak(self) -> float:
            return Resonant(self).peak

    keys: Keys

    @property
    def range(self) -> float:
        loss = 1 - self.keys.least / self.keys.power
        return (math.sqrt(LINEAR**2 + 4 * QUADRATIC * loss) - LINEAR) / (2 * QUADRATIC)

    def within_range(self, distance: Floats) -> Floats:
        return np.maximum(self.keys.power * (1 - LINEAR * distance - QUADRATIC * distance**2), 0)

    @classmethod
    def conflicts(cls, keys: Keys) -> Iterator[Conflict]:
        if keys.least >= keys.power:
            cause = f"the least useful power, {keys.least:g} W, is not below the {keys.power:g} W sent"
            yield Conflict("least", cause, "Lower it.")


# Before any run the code is tried at this many distances, up to its range or else this many meters.
_TRIED, _FARTHEST_TRIED = 200, 1000.0
# Watts above the peak by less than this share are rounding.
_ROUNDING = 1e-9


_POSITIONS = ("charger_at", "node_at")
_OPEN_GROUND = np.array([-1e7, -1e7])  # far from every field, so that nothing of the user's is in the way


class PluginTransfer(Transfer, Plugin):
    """A user's transfer model: (distance, **parameters) -> watts. It may also ask for both positions."""

    name = "plug-in"
    fixed_arguments = 1

    class Keys(PluginKeys):
        model: str = Field(
            title="Transfer model", description="Any other `model` names a plug-in, which has the keys below."
        )
        range: Range
        angle: Angle = None
        _code: Code | None = PrivateAttr(default=None)

        @property
        def code(self) -> Code | None:
            """The user's function, or None until the scenario has been given its plug-ins."""
            return self._code

        def use(self, code: Code | None) -> None:
            self._code = code

    keys: Keys

    def __init__(self, keys: Keys) -> None:
        super().__init__(keys)
        self._parameters = keys.fresh_parameters()

    @property
    def range(self) -> float:
        return self.keys.range

    @classmethod
    def takes(cls, code: Code) -> dict[str, bool] | None:
        taken = super().takes(code)
        return taken and {name: needed for name, needed in taken.items() if name not in _POSITIONS}

    @cached_property
    def _wanted(self) -> set[str]:
        """The positions that the user's function asks for."""
        assert self.keys.code is not None
        return (super().takes(self.keys.code) or {}).keys() & set(_POSITIONS)

    def power(self, distance: Floats, charger_at: Any = None, node_at: Any = None) -> Floats:
        return np.asarray(self.within_range(distance, charger_at, node_at) * (distance <= self.reach))

    def within_range(self, distance: Floats, charger_at: Any = None, node_at: Any = None) -> Floats:
        """Calls the user's function. It gets no distance beyond its range, and never an empty array."""
        assert self.keys.code is not None
        if not distance.size:
            return np.zeros(distance.shape)
        meters = np.minimum(distance, self.range)
        has_positions = bool(self._wanted) and charger_at is not None
        if self._wanted and not has_positions:
            charger_at, node_at = _OPEN_GROUND, _OPEN_GROUND + meters[..., None] * [1, 0]
        positions = {
            name: np.broadcast_to(at, (*distance.shape, 2))
            for name, at in zip(_POSITIONS, (charger_at, node_at), strict=True)
            if name in self._wanted
        }
        watts = np.asarray(self.keys.code(meters, **positions, **self._parameters), dtype=float)
        if watts.shape != distance.shape or not (np.isfinite(watts) & (watts >= 0)).all():
            raise RunError(
                f"the transfer model {self.keys.model} must give finite watts of 0 or more for each distance"
            )
        if has_positions and watts.max() > self.peak * (1 + _ROUNDING):
            raise RunError(
                f"the transfer model {self.keys.model} gives {watts.max():g} W in the field, but only"
                f" {self.peak:g} W far outside it. Let positions only weaken the power."
            )
        return watts

    @classmethod
    def conflicts(cls, keys: Keys) -> Iterator[Conflict]:
        if keys.code is None:
            return
        farthest = keys.range if keys.range < math.inf else _FARTHEST_TRIED
        distances = np.linspace(0, farthest, _TRIED)
        try:
            watts = cls(keys).within_range(distances)
        except RunError as error:
            yield Conflict("model", str(error), "Return an array of the same shape as the distances.")
        except Exception as error:
            cause = f"the transfer model {keys.model} fails: {type(error).__name__}: {error}"
            yield Conflict("model", cause, "It gets an array of meters, and the `parameters` as keywords.")
        else:
            if watts[0] == 0 or watts.max() > watts[0] * (1 + _ROUNDING):
                cause = f"the transfer model {keys.model} is not strongest at the charger's own position"
                yield Conflict("model", cause, "Schedulers rely on that, so give the most watts at 0 m.")

    @classmethod
    def describe(cls, keys: KeysInResults) -> str:
        model = f"{keys.value('model')}{describe_parameters(keys)}"
        return f"{cls.who_receives(keys)} receives what the transfer model {model} gives at its distance"


__all__ = ["TRANSFERS_AND_PLUGIN", "TRANSFER_MODELS", "Transfer", "transfer_called"]

TRANSFER_MODELS: dict[str, type[Transfer]] = by_name(Friis, Contact, Resonant)
TRANSFERS_AND_PLUGIN = TRANSFER_MODELS | by_name(PluginTransfer)


def transfer_called(name: str) -> type[Transfer]:
    """The transfer model of this name. Any name that is not built in is a plug-in's."""
    return TRANSFER_MODELS.get(name, PluginTransfer)
