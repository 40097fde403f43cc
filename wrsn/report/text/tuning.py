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
    tuned = [name for name in shown.strategies if budget and name in budget["strategies"]]
    if not (budget and tuned):
        return []
    entries = [(point, entry) for point in results.points for entry in point.entries]
    moved = {
        entry.name
        for point, entry in entries
        if budget["strategies"].get(entry.name) != setting_digest(point, entry)
    }
    untuned = {entry.name for _, entry in entries if entry.charges} - set(tuned)

    def labels(names: set[str]) -> str:
        found = [styles[name].label for name in shown.strategies if name in names]
        return listed(found) if found else ""

    metric = results.manifest.metrics.get(budget["metric"]) or info_from_name(budget["metric"])
    sentences = [
        f"We tuned the keys of {labels(set(tuned))} for {in_sentence(metric.title)}",
        f"{'Each' if len(tuned) > 1 else 'It'} had {budget['trials']} trials on"
        f" {counted(budget['networks'], 'network')}: its defaults, and then the points of a Sobol sequence",
        f"The defaults and the best {budget['finalists']} trials then had a run-off on"
        f" {budget['runoff_networks']} further networks",
        "These were the very networks that we report on, so the results favor the tuned keys"
        if budget["on_reported_networks"]
        else "None of these networks is among those that we report on",
    ]
    if changed := labels(moved & set(tuned)):
        sentences.append(f"For {changed}, some keys or settings here differ from those of the tuning")
    if others := labels(untuned):
        sentences.append(f"We did not tune {others}")
    return sentences
