"""The comparison in words: who lives longest, who is level with it, and what deserves a warning."""

from collections import Counter
from itertools import takewhile
from math import ceil, isnan

import numpy as np

from wrsn.analysis import Paired, geometric_mean_interval, paired_ratio
from wrsn.common.scales import scale_of
from wrsn.common.wording import listed
from wrsn.experiment.results.sample import Sample, baseline_of
from wrsn.experiment.storage.manifest import shared_round

LEVEL_WITHIN = 1.02  # a lead this small is called level even where enough seeds can detect it
TOO_WIDE = 1.25  # an interval that reaches from 1 to this shows too few seeds, not level strategies
HARDLY_BETTER = 1.1  # than no charger
_READS_AS_ONE = 0.005  # a ratio this close to 1 would be printed as 1.00
_OTHER_METRICS = (
    "Another metric may: try `wrsn report --metric dead_nodes` on runs with `run_until: horizon`."
)


def verdict(points: list[list[Sample]]) -> str:
    """The answer in a sentence or two, from the samples of every sweep point."""
    finished = [samples for samples in points if any(sample.seeds for sample in samples)]
    if not finished:
        return "No run has finished."
    return _one_point(finished[0]) if len(points) == 1 else _sweep(finished)


def idle_charger_notes(points: list[list[Sample]]) -> list[str]:
    """A warning for each strategy whose chargers hardly lengthen the network's life."""
    found: dict[str, list[Sample]] = {}
    for samples in points:
        for sample in samples:
            if sample.entry.charges and _gain(sample, samples) < HARDLY_BETTER:
                found.setdefault(sample.entry.name, []).append(sample)
    # Strategies that fail in the same way share a sentence.
    alike: dict[tuple[str, str], list[str]] = {}
    for name, weak in found.items():
        where = "" if len(points) == 1 else f" at {len(weak)} of {len(points)} sweep points"
        alike.setdefault((where, _remedy(weak)), []).append(name)
    return [
        f"{listed(names)} hardly {_verb('beat', names)} having no charger{where}"
        f" (less than {HARDLY_BETTER - 1:.0%} longer). {remedy}"
        for (where, remedy), names in alike.items()
    ]


def _one_point(samples: list[Sample]) -> str:
    best, *others = _ranked(samples)
    name, baseline = best.entry.name, baseline_of(samples)
    if outliving := [sample.entry.name for sample in (best, *others) if sample.censored.all()][1:]:
        return _outliving([name, *outliving])
    if not others:
        outlived = f"{best.censored.sum()} of {len(best.seeds)} runs"
        return f"There is nothing to compare {name} with. It outlives the horizon in {outlived}."

    # A strategy that ranks below one that is surely behind is no leader, however wide its interval.
    level = list(takewhile(lambda other: _level(_ratio(best, other)), others))
    unsettled = [other.entry.name for other in others[len(level) :] if _is_open(_ratio(best, other))]
    doubt = f" These runs do not separate {name} from {listed(unsettled, 'or')}." if unsettled else ""
    rival = others[0] if best is baseline or not baseline.seeds else baseline
    unsure = any(_ratio(best, other).high > TOO_WIDE for other in level)
    tie = "cannot be told apart without more seeds" if unsure else "are level with one another"
    if len(level) == len(others):
        everyone = listed([sample.entry.name for sample in (best, *others)])
        if unsure:
            return f"{everyone} {tie}: {name} lives {_against(best, rival)}."
        return f"{everyone} {tie}: {_how_level(best, others)}."
    if level:
        leaders = listed([sample.entry.name for sample in (best, *level)])
        rivals = [rival] if rival is level[0] else [rival, level[0]]
        measures = ", and ".join(_against(best, other) for other in rivals)
        lead = "are ahead" if unsettled else "live longest"
        return f"{leaders} {lead} and {tie}. {name} lives {measures}.{doubt}"
    rivals = [rival] if rival is others[0] else [rival, others[0]]
    measures = ", and ".join(_against(best, other) for other in rivals)
    if unsettled:
        return f"{name} lives {measures}.{doubt}"
    return f"{name} lives longest: {measures}."


def _how_level(best: Sample, others: list[Sample]) -> str:
    middle = float(np.median(best.values))
    lifetime = scale_of(middle, "s", one_round=shared_round([best.point])).text(middle)
    ratios = [_ratio(best, other) for other in others]
    if all(ratio.wins == ratio.losses == 0 for ratio in ratios):
        return f"on every seed they live exactly as long, with a median of {lifetime}"
    gap = max(ratio.ratio for ratio in ratios) - 1
    return f"they live about {lifetime}, within {max(ceil(100 * gap), 1)} % of each other"


def _sweep(points: list[list[Sample]]) -> str:
    if len(points[0]) == 1:
        return (
            f"There is nothing to compare {points[0][0].entry.name} with at these {len(points)} sweep points."
        )
    clear: Counter[str] = Counter()
    shared: Counter[str] = Counter()
    out_of_order = False  # whether a strategy is not separated from the best although a better one is
    for samples in points:
        best, *others = _ranked(samples)
        close = [other for other in others if _is_open(_ratio(best, other))]
        if close:
            out_of_order |= close[-1] is not others[len(close) - 1]
            shared.update(sample.entry.name for sample in (best, *close))
        else:
            clear[best.entry.name] += 1
    total, open_points = len(points), len(points) - clear.total()
    leads = [f"{name} lives longest at {count} of them" for name, count in clear.most_common()]
    sentences = [f"Of {total} sweep points, {listed(leads)}."] if leads else []
    if not open_points:
        return " ".join(sentences)
    everyone = [sample.entry.name for sample in points[0]]
    outlived = np.concatenate([sample.censored for samples in points for sample in samples])
    if outlived.all():
        return _outliving(everyone)
    groups: dict[int, list[str]] = {}
    for name, count in shared.most_common():
        groups.setdefault(count, []).append(name)
    all_level = len(groups.get(open_points, ())) == len(everyone)
    if all_level and not leads and not outlived.any():
        answer = f"Lifetime does not separate {listed(everyone)} at any of the {total} sweep points."
        return f"{answer} {_OTHER_METRICS}"

    where = f"the other {open_points}" if leads else f"each of the {total} sweep points"
    if out_of_order:
        return " ".join([*sentences, f"At {where} the seeds or the horizon leave open who lives longest."])
    if all_level:
        level = listed(everyone)
    elif list(groups) == [open_points]:
        level = f"{listed(groups[open_points])}, which lead"
    else:
        counts = [f"{listed(names)} at {count}" for count, names in groups.items()]
        level = f"the best, which include {'; '.join(counts)}"
    return " ".join([*sentences, f"At {where} the seeds or the horizon do not separate {level}."])


def _outliving(names: list[str]) -> str:
    return (
        f"{listed(names)} outlive the horizon in every run, so these runs cannot rank them."
        " Lengthen the horizon, or compare them with `wrsn sustain`."
    )


def _ranked(samples: list[Sample]) -> list[Sample]:
    """Longest lived first, by the geometric mean within the horizon."""
    finished = [sample for sample in samples if sample.seeds]
    return sorted(finished, key=lambda sample: -np.log(np.maximum(sample.values, 1e-9)).mean().round(9))


def _ratio(sample: Sample, other: Sample) -> Paired:
    return paired_ratio(*sample.against(other))


def _level(paired: Paired) -> bool:
    """Only lifetimes that were seen to their end can be called level."""
    if paired.kind != "exact":
        return False
    return paired.low <= 1 or paired.ratio < LEVEL_WITHIN or paired.wins == paired.losses == 0


def _is_open(paired: Paired) -> bool:
    """Whether the runs fail to show that the strategy which ranks higher lives longer."""
    if paired.kind == "exact":
        return _level(paired)
    return paired.kind != "at_least" or paired.low <= 1


def _against(sample: Sample, other: Sample) -> str:
    paired, name = _ratio(sample, other), other.entry.name
    if isnan(paired.ratio):
        return f"longer than {name} on {paired.wins} seeds and shorter on {paired.losses} ({paired.note})"
    if paired.kind == "exact" and paired.wins == paired.losses == 0:
        return f"exactly as long as {name} on every seed"
    if paired.kind == "exact" and abs(paired.ratio - 1) < _READS_AS_ONE:
        return f"about as long as {name}"
    if paired.note:
        support = paired.note
    elif paired.kind == "exact":
        support = f"95 % interval {paired.low:.2f} to {paired.high:.2f}"
    elif paired.kind == "at_least":
        support = f"lower 95 % limit {paired.low:.2f}"
    else:
        support = f"upper 95 % limit {paired.high:.2f}"
    limit = {"at_least": "at least ", "at_most": "at most "}.get(paired.kind, "")
    return f"{limit}{paired.ratio:.2f} times as long as {name} ({support})"


def _gain(sample: Sample, samples: list[Sample]) -> float:
    """Lifetime over that with no charger and the same routing; NaN where the horizon hides it."""
    alike = [other for other in samples if _routing(other) == _routing(sample)]
    if uncharged := [other for other in alike if not other.entry.charges and other.seeds]:
        paired = _ratio(sample, uncharged[0])
        return paired.ratio if paired.kind in ("exact", "at_most") else np.nan
    first_death, alone = sample.columns["first_death_s"], sample.columns["uncharged_s"]
    # `uncharged_s` is a first death, so it says nothing about a lifetime that goes on after one.
    if not np.array_equal(first_death, sample.values) or not (alone > 0).all():
        return np.nan
    return geometric_mean_interval(first_death / alone).mean


def _routing(sample: Sample) -> list[object]:
    """What decides the way that data takes. All are None for a strategy that keeps to the scenario's."""
    keys = ("routing", "reroute_every", "heads", "join", "aggregate")
    return [sample.entry.options.get(key) for key in keys]


def _remedy(samples: list[Sample]) -> str:
    at_centers = [sample for sample in samples if sample.entry.options.get("service") == "center"]
    at_centers = [sample for sample in at_centers if not sample.entry.buffers_data]
    if any((sample.columns["reach_share"] < 1).any() for sample in at_centers):
        return "Cluster centers leave nodes out of charging range (see reach_share): try `service: members`."
    return "`wrsn check` shows whether the chargers can supply what the nodes use."


def _verb(verb: str, subjects: list[str]) -> str:
    return f"{verb}s" if len(subjects) == 1 else verb
