"""One label, color, marker and dash pattern for each strategy."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import cycle
from typing import Any

from wrsn.common.language import ENGLISH, Locale
from wrsn.common.wording import one_line
from wrsn.errors import InputError, Problem
from wrsn.report.labels.names import check_strategy

Marker = str | tuple[int, int, int] | tuple[tuple[float, float], ...]

_HOURGLASS = ((-1, -1), (1, -1), (-1, 1), (1, 1), (-1, -1))
_BOW_TIE = ((-1, -1), (-1, 1), (1, -1), (1, 1), (-1, -1))
_BRICK = ((-1, -0.45), (1, -0.45), (1, 0.45), (-1, 0.45), (-1, -0.45))
_TOWER = ((-0.45, -1), (0.45, -1), (0.45, 1), (-0.45, 1), (-0.45, -1))
_TENT = ((-1, -0.8), (1, -0.8), (0.45, 0.8), (-0.45, 0.8), (-1, -0.8))
_CHEVRON = ((-1, 1), (0, 0.2), (1, 1), (1, -0.2), (0, -1), (-1, -0.2), (-1, 1))
_KITE = ((0, 1), (0.8, 0.45), (0, -1), (-0.8, 0.45), (0, 1))
_ARROWHEAD = ((0, 1), (1, -1), (0, -0.35), (-1, -1), (0, 1))
_HOUSE = ((0, 1), (0.85, 0.15), (0.85, -0.9), (-0.85, -0.9), (-0.85, 0.15), (0, 1))
_SHIELD = ((0, -1), (0.85, -0.15), (0.85, 0.9), (-0.85, 0.9), (-0.85, -0.15), (0, -1))
_SLANT = ((-1, -0.7), (0.35, -0.7), (1, 0.7), (-0.35, 0.7), (-1, -0.7))
_CUP = ((-1, 0.8), (1, 0.8), (0.45, -0.8), (-0.45, -0.8), (-1, 0.8))
_FLAG = ((-0.9, -1), (-0.9, 1), (1, 1), (0.3, 0), (1, -1), (-0.9, -1))
_FUNNEL = ((-1, 0.9), (1, 0.9), (0.25, 0), (0.25, -1), (-0.25, -1), (-0.25, 0), (-1, 0.9))
_RAMP = ((-0.9, -0.7), (0.9, -0.7), (0.9, 1), (-0.9, -0.7))
_THREE_POINTS, _FOUR_POINTS, _SIX_POINTS, _SEVEN_POINTS = (3, 1, 0), (4, 1, 0), (6, 1, 0), (7, 1, 0)
# Thin shapes are enlarged and the square is reduced, so that all carry about the same ink.
_SIZES: dict[Marker, float] = {
    "*": 1.5,
    _THREE_POINTS: 1.5,
    _FOUR_POINTS: 1.5,
    _SIX_POINTS: 1.4,
    _SEVEN_POINTS: 1.4,
    _KITE: 1.25,
    _ARROWHEAD: 1.25,
    "s": 0.9,
    "D": 0.85,
}
_SIZES |= dict.fromkeys("PXp", 1.15)

_SOLID, _DASHED, _DOTTED, _MIXED, _LONG = (), (4, 1.5), (1, 1.2), (4, 1.2, 1, 1.2), (7, 1.5)
_HATCHES = ("", "//////", "....", "xxxxx", "\\" * 6, "------", "++++", "||||||", "ooo", "///", "\\" * 3, "**")
_LUMA = (0.299, 0.587, 0.114)  # how much red, green and blue count in a gray print
_LIGHT = 0.62  # the gray above which a white hatch would not show


@dataclass(frozen=True)
class StrategyStyle:
    """How one strategy is drawn. Two styles never differ in color alone, so a gray print loses nothing."""

    label: str
    color: str
    marker: Marker
    dashes: tuple[float, ...] = _SOLID
    hatch: str = field(default="", compare=False)  # it goes by the order in one experiment

    def line(self) -> dict[str, Any]:
        """Keywords of `Axes.plot` for a curve."""
        return {"color": self.color, "linestyle": (0, self.dashes) if self.dashes else "-"}

    def bar(self) -> dict[str, Any]:
        """Keywords of `Axes.bar`."""
        from matplotlib.colors import to_rgb

        gray = sum(share * value for share, value in zip(_LUMA, to_rgb(self.color), strict=True))
        edge = "0.15" if gray > _LIGHT else "white"
        return {"facecolor": self.color, "hatch": self.hatch, "edgecolor": edge, "linewidth": 0.4}

    def points(self, *, hollow: bool = False, scale: float = 1) -> dict[str, Any]:
        """Keywords of `Axes.plot` for markers. In every figure, hollow means censored."""
        from matplotlib import rcParams

        return {
            "color": self.color,
            "linestyle": "none",
            "marker": self.marker,
            "markersize": rcParams["lines.markersize"] * _SIZES.get(self.marker, 1) * scale,
            "markerfacecolor": "white" if hollow else self.color,
        }


_PRESETS = {
    "none": StrategyStyle("No charger", "#777777", "X", _DOTTED),
    "kmeans": StrategyStyle("K-means", "#D55E00", "s", _DASHED),
    "kmeans-members": StrategyStyle("K-means, all members", "#A6761D", _TOWER, _DOTTED),
    "kmeans-neediest": StrategyStyle("K-means, neediest node", "#661100", _THREE_POINTS, _LONG),
    "fcm-position": StrategyStyle("FCM, position only", "#882255", "<", _LONG),
    "hcm-unweighted": StrategyStyle("HCM, unweighted", "#5AAE61", _FLAG, _MIXED),
    "fcm-unweighted": StrategyStyle("FCM, unweighted", "#56B4E9", ">", _DOTTED),
    "kmeans-weighted": StrategyStyle("K-means, weighted", "#E69F00", "^", _MIXED),
    "hcm": StrategyStyle("HCM", "#009E73", "D", _LONG),
    "fcm-weighted": StrategyStyle("FCM, position only, weighted", "#CC79A7", "v", _DASHED),
    "fcm": StrategyStyle("FCM", "#0072B2", "o"),
    "kmeans-joint": StrategyStyle("K-means, priced routes", "#B2182B", _TENT, _DASHED),
    "hcm-joint": StrategyStyle("HCM, priced routes", "#00441B", _CHEVRON, _LONG),
    "fcm-joint": StrategyStyle("FCM, priced routes", "#08306B", "H"),
    "joint": StrategyStyle("LP, priced routes", "#6A3D9A", _SEVEN_POINTS, _MIXED),
    "equivalence": StrategyStyle("Equivalence", "#999933", "p", _MIXED),
    "every-node": StrategyStyle("Every node", "#332288", "P", _DOTTED),
    "lp": StrategyStyle("LP", "#000000", "*"),
    "fcfs": StrategyStyle("FCFS", "#8C510A", "d", _DASHED),
    "edf": StrategyStyle("EDF", "#AA4499", _HOURGLASS, _MIXED),
    "njnp": StrategyStyle("NJNP", "#44AA99", _BOW_TIE),
    "inma": StrategyStyle("INMA", "#EE6677", _FOUR_POINTS, _LONG),
    "mts": StrategyStyle("MTS", "#117733", "h", _DOTTED),
    "periodic-tsp": StrategyStyle("Periodic TSP", "#6699CC", _BRICK, _DASHED),
    "planner": StrategyStyle("Planner", "#CC3311", _SHIELD),
    "triage": StrategyStyle("Triage (told the end)", "#006D77", _FUNNEL, _MIXED),
    "leach": StrategyStyle("LEACH", "#C51B7D", _RAMP, _DASHED),
    "sep": StrategyStyle("SEP", "#BF812D", _SLANT, _MIXED),
    "leach-c": StrategyStyle("LEACH-C", "#1B9E77", _HOUSE, _LONG),
    "kmeans-heads": StrategyStyle("K-means heads", "#F16913", _CUP, _DOTTED),
    "fcm-heads": StrategyStyle("FCM heads", "#2171B5", "8"),
    "q-charging": StrategyStyle("Q-charging", "#7F7F00", _KITE, _MIXED),
    "learned": StrategyStyle("Learned", "#E7298A", _ARROWHEAD, _LONG),
}
# A user's own strategy is the subject of the paper, so it gets a dark color and a bold line.
_STRONG_COLORS = (
    "#B2004F", "#000000", "#332288", "#117733", "#8C510A", "#0072B2", "#D55E00", "#6A3D9A", "#006D77",
    "#661100", "#555555", "#7F7F00",
)  # fmt: skip
_MARKERS: tuple[Marker, ...] = (*"os^Dv", *"PX*<>pd", _HOURGLASS, _BOW_TIE, _FOUR_POINTS, _BRICK, _SIX_POINTS)


def bound_style(name: str, quantity: str = "lifetime", locale: Locale = ENGLISH) -> StrategyStyle:
    """The style of a proven limit, by its name in the results. For the chargers it is a lower one."""
    side = "Lower" if quantity == "chargers" else "Upper"
    label = ", ".join(map(locale.say, f"{side} {name}".replace("_", "-").split(", ")))
    return StrategyStyle(label, "#444444", _SIX_POINTS, _DASHED)


def styles_of(
    names: Sequence[str],
    labels: Mapping[str, str] | None = None,
    colors: Mapping[str, Any] | None = None,
    palette: Sequence[Any] = (),
    locale: Locale = ENGLISH,
) -> dict[str, StrategyStyle]:
    """The style of each strategy.

    A preset looks the same in every experiment. Other strategies take what is least used in this one.

    A `palette` colors the strategies in turn instead, and `colors` go before both.
    """
    presets = {name: _PRESETS[name] for name in names if name in _PRESETS}
    styles = {name: replace(style, label=locale.say(style.label)) for name, style in presets.items()}
    dashes = cycle((_SOLID, _LONG, _DASHED, _MIXED))
    for name in names:
        if name not in styles:
            styles[name] = StrategyStyle(
                one_line(name),
                min(_STRONG_COLORS, key=[style.color for style in styles.values()].count),
                min(_MARKERS, key=[style.marker for style in styles.values()].count),
                next(dashes),
            )
    # A user's own "FCM" beside the preset fcm must not give two rows of the same name.
    for name, style in styles.items():
        if style.label != name and style.label in names:
            styles[name] = replace(style, label=name)
    for name, label in (labels or {}).items():
        check_strategy(name, names, "label")
        styles[name] = replace(styles[name], label=one_line(label))
    for name in colors or {}:
        check_strategy(name, names, "colors")
    chosen = {**dict(zip(names, cycle(palette), strict=False)), **(colors or {})}
    for name, color in chosen.items():
        styles[name] = replace(styles[name], color=_hex(color))
    return {
        name: replace(styles[name], hatch=hatch) for name, hatch in zip(names, cycle(_HATCHES), strict=False)
    }


def _hex(color: Any) -> str:
    from matplotlib.colors import to_hex

    try:
        return to_hex(color)
    except (TypeError, ValueError):
        remedy = 'Give a name such as navy, a gray such as 0.4, or "#0072B2", in quotes.'
        raise InputError(Problem("colors", f"'{color}' is not a color", remedy)) from None
