"""Seed-paired lifetime ratios with their intervals: to the baseline, and one ingredient at a time."""

import math
from itertools import permutations
from typing import Any

import numpy as np
import pandas as pd

from wrsn.analysis import paired_ratio
from wrsn.common.scales import ratio_text
from wrsn.errors import NothingToDraw
from wrsn.experiment import Results
from wrsn.report.labels.names import check_strategy
from wrsn.report.plotting.axes import log_axis
from wrsn.report.plotting.canvas import Canvas, Target, open_canvas
from wrsn.report.plotting.plot import Plot
from wrsn.report.plotting.strategy_styles import StrategyStyle
from wrsn.report.selection import Selection
from wrsn.strategies.built_in import PLACEMENTS, SCHEDULERS
from wrsn.strategies.fcm import FEATURE_WEIGHT

# An ingredient, the option that adds it, and the options that come with that one.
_INGREDIENTS = {
    "Routing": ("routing", {"reroute_every", "price_exponent"}),
    "More features": ("features", {"feature_weights"}),
    "Weighting": ("weighting", {"urgency_exponent", "price_exponent"}),
    "Fuzziness": ("method", {"fuzzifier", "min_membership"}),
    "Stops at members": ("stop", set()),
    "Own method": ("method", {"fuzzifier", "min_membership", "restarts", "sample", "parameters"}),
    "Own scheduler": ("scheduler", {"parameters", "threshold", "charge_to", "service", "fleet"}),
}


def ratios(results: Results, ax: Target = None, *, baseline: str | None = None, **options: Any) -> Plot:
    """Draws each strategy's lifetime as a multiple of the baseline's, with its 95 % interval.

    Args:
        results: a campaign's results.
        ax: the Axes to draw on. By default it makes a figure of its own.
        baseline: the strategy to compare with; by default the scenario's.
        **options: the options of every figure, such as `labels` and `width`.

    Returns:
        The figure, with a row of `data` for each strategy but the baseline.

    Examples:
        >>> import wrsn
        >>> scenario = {"seeds": 3, "network": {"nodes": {"count": 100}}, "strategies": ["kmeans", "fcm"]}
        >>> results = wrsn.run(scenario, "example", jobs=1, report=False)
        >>> wrsn.report.ratios(results, baseline="kmeans").data.strategy.tolist()
        ['fcm']
    """
    with open_canvas(results, ax, options) as canvas:
        base = canvas.shown.baseline if baseline is None else baseline
        check_strategy(base, canvas.shown.results.strategies, "baseline")
        names = [name for name in canvas.shown.names if name != base]
        if not names or base not in set(canvas.shown.runs["strategy"]):
            raise NothingToDraw(
                "a ratio needs runs of the baseline and of another strategy", "Add one to the scenario."
            )
        rows = [_compared(canvas.shown, name, base) for name in names]
        styles = [canvas.styles[name] for name in names]
        canvas.rows([style.label for style in styles])
        label = canvas.styles[base].label
        title = canvas.say("Lifetime relative to {strategy}", strategy=label)
        reading = _forest(canvas, dict(enumerate(zip(rows, styles, strict=True))), title)
        data = pd.DataFrame(rows)
        ties = (data["ratio"] == 1).all() and data["ratio_low"].isna().all()
        caption = f"Lifetime relative to {label} on the same network. {reading}"
        return canvas.finish(data, caption, says_nothing="every ratio is exactly 1" if ties else "")


def ladder(results: Results, ax: Target = None, **options: Any) -> Plot:
    """Draws what each ingredient adds, such as features, weights or fuzziness.

    Each row compares two strategies that differ in that ingredient alone. The ingredients are routing, more
    features, weighting, fuzziness, stops at members, and your own method or scheduler.

    Args:
        results: a campaign's results.
        ax: the Axes to draw on. By default it makes a figure of its own.
        **options: the options of every figure, such as `labels` and `width`.

    Returns:
        The figure, with a row of `data` for each such pair.

    Examples:
        >>> import wrsn
        >>> scenario = {"seeds": 3, "network": {"nodes": {"count": 100}}, "strategies": ["hcm", "fcm"]}
        >>> results = wrsn.run(scenario, "ladder", jobs=1, report=False)
        >>> wrsn.report.ladder(results).data.ingredient.tolist()
        ['Fuzziness']
    """
    with open_canvas(results, ax, options) as canvas:
        shown, styles = canvas.shown, canvas.styles
        labels: list[str] = []
        rows: dict[int, tuple[dict[str, Any], StrategyStyle]] = {}
        for ingredient in _INGREDIENTS:
            steps = _steps(shown, ingredient)
            if steps:
                labels.append(canvas.say(ingredient))
            for name, base in steps:
                rows[len(labels)] = {"ingredient": ingredient, **_compared(shown, name, base)}, styles[name]
                over = canvas.say("over {strategy}", strategy=styles[base].label)
                labels.append(f"{styles[name].label}\n{over}")
        if not rows:
            cause = "no two strategies differ in just one of routing, features, weighting, method and stops"
            remedy = "Name more strategies, or none." if shown.named else "Run such as kmeans, hcm and fcm."
            raise NothingToDraw(cause, remedy)
        axes = canvas.rows(labels)
        for row, label in enumerate(axes.get_yticklabels()):
            label.set_fontweight("normal" if row in rows else "bold")
        caption = "What each ingredient adds: lifetime ratios of strategies that differ in that one alone. "
        caption += _forest(canvas, rows, canvas.say("Lifetime ratio"))
        return canvas.finish(pd.DataFrame([row for row, _ in rows.values()]), caption)


def _steps(shown: Selection, ingredient: str) -> list[tuple[str, str]]:
    """Each (strategy, base) for one ingredient. Where either could be the base, the earlier one is."""
    steps = [
        (name, base)
        for name, base in permutations(shown.names, 2)
        if _adds(ingredient, shown.options[name], shown.options[base])
    ]
    place = shown.names.index
    return [(name, base) for name, base in steps if (base, name) not in steps or place(base) < place(name)]


def _adds(ingredient: str, ours: dict[str, Any], base: dict[str, Any]) -> bool:
    """Whether `ours` is `base` with this one ingredient added."""
    option, companions = _INGREDIENTS[ingredient]
    differing = {key for key in ours.keys() | base.keys() if ours.get(key) != base.get(key)}
    if differing - companions != {option}:
        return False
    if any(key in ours and key in base for key in differing & companions if key != "feature_weights"):
        return False
    if option == "routing":  # a strategy that keeps to the scenario's routing does not have the key
        return option in ours
    if option not in ours or option not in base:
        return False
    new, old = ours[option], base[option]
    match ingredient:
        case "More features":
            return set(new) > set(old) and all(_weight(ours, name) == _weight(base, name) for name in old[1:])
        case "Fuzziness":
            return (new, old) == ("fuzzy", "hard")
        case "Own method":
            is_fair = "fuzzifier" in base or "fuzzifier" not in ours  # or fuzziness would be added too
            return new not in PLACEMENTS and old in PLACEMENTS and is_fair
        case "Own scheduler":
            return new not in SCHEDULERS and old in SCHEDULERS and old != "none"
    return old in ("none", "center")


def _weight(options: dict[str, Any], feature: str) -> Any:
    weights = options.get("feature_weights", FEATURE_WEIGHT)
    return weights.get(feature, FEATURE_WEIGHT) if isinstance(weights, dict) else weights


def _compared(shown: Selection, name: str, base: str) -> dict[str, Any]:
    pairs = shown.of(name).merge(shown.of(base), on="seed", suffixes=("", "_base"))
    paired = paired_ratio(
        *(pairs[key + side] for side in ("", "_base") for key in ("lifetime_s", "censored"))
    )
    return {
        "strategy": name,
        "baseline": base,
        "pairs": len(pairs),
        "ratio": paired.ratio,
        "ratio_low": paired.low,
        "ratio_high": paired.high,
        "ratio_kind": paired.kind,
    }


def _forest(canvas: Canvas, rows: dict[int, tuple[dict[str, Any], StrategyStyle]], title: str) -> str:
    """Draw a marker and an interval in each row. Returns how to read them."""
    axes = canvas.axes[0]
    table = pd.DataFrame([row for row, _ in rows.values()])
    if table["ratio"].isna().all():
        cause = "no ratio is known, because the networks outlive the horizon or never live at all"
        raise NothingToDraw(cause, "Lengthen the horizon, or compare with wrsn sustain.")
    ends = np.append(table[["ratio", "ratio_low", "ratio_high"]].to_numpy(), 1)
    ends = ends[np.isfinite(ends) & (ends > 0)]
    # The wide interval of two or three seeds runs off the axis instead of crowding the estimates together.
    ends = ends.clip(min(table["ratio"].min(), 1) / 10, max(table["ratio"].max(), 1) * 10)
    kinds = set(table["ratio_kind"])
    room = max(ends.max() / ends.min(), 1.2) ** 0.15  # for the arrows
    low = ends.min() / room if "at_most" in kinds else ends.min()
    high = ends.max() * room if "at_least" in kinds else ends.max()
    log_axis(axes.xaxis, low, high, most=6)  # the user's own scale is set when the figure is finished
    axes.axvline(1, color="0.3", linewidth=0.6, zorder=1.5)

    texts = [""] * len(axes.get_yticks())
    for y, (row, style) in rows.items():
        ratio, kind = row["ratio"], row["ratio_kind"]
        texts[y] = canvas.say(ratio_text(ratio, row["ratio_low"], row["ratio_high"], kind))
        if not math.isnan(ratio):
            tip = {"at_least": ratio * room, "at_most": ratio / room}.get(kind)
            canvas.interval(y, style, ratio, (row["ratio_low"], row["ratio_high"]), tip)
    intervals = table[["ratio_low", "ratio_high"]].notna().any(axis=None)
    canvas.column(canvas.locale.heading("Ratio", intervals), texts)
    canvas.x_title(axes, title)

    reading = f"Markers are geometric means of the paired ratios ({canvas.shown.seeds})"
    if intervals:
        reading += ", with 95 % confidence intervals"
    reading += ", on a log scale." if canvas.is_logarithmic("x", True, ends) else "."
    if kinds & {"at_least", "at_most"}:
        reading += (
            " A hollow marker rests on runs that outlived the horizon: the true ratio lies toward its arrow."
        )
    if "undecided" in kinds:
        reading += " A ratio is undecided when both strategies have runs that outlived the horizon."
    return reading
