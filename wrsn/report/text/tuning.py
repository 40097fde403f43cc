"""The methods paragraph's sentences on how the strategies' keys were tuned."""

from collections.abc import Mapping

from wrsn.common.wording import counted, in_sentence, listed
from wrsn.experiment.storage.manifest import setting_digest
from wrsn.report.plotting.strategy_styles import StrategyStyle
from wrsn.report.selection import Selection
from wrsn.simulation.recording.catalog import info_from_name


def tuning_sentences(shown: Selection, styles: Mapping[str, StrategyStyle]) -> list[str]:
    """The budget that `wrsn tune` recorded, and the strategies that it still holds for."""
    results = shown.results
    budget = results.scenario.get("tuned")
    if not budget:
        return []
    entries = [(entry, setting_digest(point, entry)) for point in results.points for entry in point.entries]
    digests = budget["strategies"]
    # A strategy that has been renamed is known by its keys.
    known = {entry.name for entry, digest in entries if entry.name in digests or digest in digests.values()}
    if not (tuned := known & set(shown.strategies)):
        return []
    moved = {entry.name for entry, digest in entries if digest not in digests.values()}
    untuned = {entry.name for entry, _ in entries if entry.charges} - known

    def labels(names: set[str]) -> str:
        found = [styles[name].label for name in shown.strategies if name in names]
        return listed(found) if found else ""

    metric = results.manifest.metrics.get(budget["metric"]) or info_from_name(budget["metric"])
    runoff = f"The defaults and the best {budget['finalists']} trials then had a run-off"
    trials = f"{'Each' if len(tuned) > 1 else 'It'} had {budget['trials']} trials"
    networks = "Both used the very networks that we report on, so the results favor the tuned values"
    if not budget["on_reported_networks"]:
        trials += f" on {counted(budget['networks'], 'network')}"
        runoff += f" on {budget['runoff_networks']} further networks"
        networks = "None of these networks is among those that we report on"
        if budget["on_reported_layouts"]:
            networks = (
                "These networks have the layouts that we report on, and differ only in their random values"
            )
    sentences = [
        f"We tuned the parameters of {labels(tuned)} for {in_sentence(metric.title)}",
        f"{trials}: its defaults, and then the points of a Sobol sequence",
        runoff,
        networks,
    ]
    if changed := labels(moved & tuned):
        sentences.append(f"For {changed}, some parameters or settings here differ from those of the tuning")
    if censored := labels(untuned & set(budget["censored"])):
        sentences.append(f"For {censored} we kept the defaults, since most of the trials reached the horizon")
    if others := labels(untuned - set(budget["censored"])):
        sentences.append(f"We did not tune {others}")
    return sentences
