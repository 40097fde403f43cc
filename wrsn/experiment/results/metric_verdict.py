"""The comparison on a metric other than lifetime, in words."""

from collections import Counter
from dataclasses import dataclass
from math import isnan
from typing import Any

import numpy as np

from wrsn.analysis import holm
from wrsn.analysis.statistics import contrast
from wrsn.common.scales import PERCENT, Scale, number, scale_of
from wrsn.common.wording import counted, in_sentence, listed
from wrsn.experiment.results.caveats import FEW_SERVED, WAITS
from wrsn.experiment.results.comparison import compare_on
from wrsn.experiment.results.sample import Sample
from wrsn.experiment.storage.manifest import shared_round
from wrsn.simulation.recording.catalog import MetricInfo

SIGNIFICANT = 0.05
_SMALLEST_P = 0.001  # that is printed as a number
_ONE_SEED = "One seed cannot show whether that is chance."

Row = dict[str, Any]


@dataclass(frozen=True)
class _Standing:
    """One sweep point. `rows` are those of metrics.csv, by strategy, with the best mean first."""

    rows: dict[str, Row]
    tied: list[str]  # the best, and those that give the same value on every seed
    close: list[str]  # the others that the seeds do not separate from the best
    untested: list[str]  # those behind by the same gap on every seed, which leaves nothing to test

    @property
    def best(self) -> str:
        return self.tied[0]

    @property
    def baseline(self) -> str:
        return str(self.rows[self.best]["baseline"])

    @property
    def is_tie(self) -> bool:
        return len(self.tied) == len(self.rows)

    @property
    def is_open(self) -> bool:
        """Whether the seeds separate the best from no other."""
        return len(self.tied) + len(self.close) == len(self.rows)

    @property
    def has_one_seed(self) -> bool:
        return all(row["runs"] == 1 for row in self.rows.values())

    def mean(self, name: str) -> float:
        return float(self.rows[name]["mean"])


def metric_verdict(column: str, info: MetricInfo, points: list[list[Sample]]) -> str:
    """Who does best, by how much, and how sure that is, from the samples of every sweep point."""
    subject = in_sentence(info.title)
    valued = [samples for samples in points if any(sample.seeds for sample in samples)]
    if not valued:
        return f"No run has a value for {subject}."
    obstacles = [_obstacle(column, info, samples) for samples in valued]
    ranked = [samples for samples, obstacle in zip(valued, obstacles, strict=True) if not obstacle]
    if not ranked:
        return f"The strategies cannot be ranked on {subject}: {obstacles[0]}."
    standings = [_standing(column, info, samples) for samples in ranked]
    means = [row["mean"] for standing in standings for row in standing.rows.values()]
    scale = scale_of(means, info.unit, one_round=shared_round(samples[0].point for samples in ranked))

    if all(len(standing.rows) == 1 for standing in standings):
        values = _span([scale.text(min(means)), scale.text(max(means))])
        values = _at_least(standings) + values
        return f"On {subject}, {standings[0].best} averages {values}, with nothing to compare it with."
    if len(points) == 1:
        return f"On {subject}, {_one_point(standings[0], info, scale)}"
    text = f"On {subject}, {_sweep(standings, info, len(points))}"
    if unranked := len(points) - len(ranked):
        obstacle = next(filter(None, obstacles), "no run has a value")
        where = "There" if unranked == 1 else "At the first of those,"
        text += f" The order is open at {counted(unranked, 'point')}. {where} {obstacle}."
    return text


def _obstacle(column: str, info: MetricInfo, samples: list[Sample]) -> str:
    """Why the means of one sweep point do not show who does best, or "" if they do."""
    best, *others = _best_first(samples, info)
    if not others:
        return ""
    censored = [sample for sample in (best, *others) if sample.censored.any()]
    # A censored mean is a lower limit, so it can show a lead, and never a place behind.
    if any(sample is not best or info.better == "lower" for sample in censored):
        return f"some runs of {listed(sample.entry.name for sample in censored)} ended before the event"
    if info.depends_on_end and not all(best.ended_with(other).all() for other in others):
        return "it depends on when a run ends, and the runs ended at different times"
    if column in WAITS:
        served = best.columns["requests_served"].sum() / best.columns["requests"].sum()
        if served < FEW_SERVED:
            share = PERCENT.text(served)
            return f"{_named(best.entry.name)} has the shortest wait, but served only {share} of its requests"
    if not _pairs_agree(best, others, info):
        return "the means rest on different seeds, and the shared seeds give another order"
    return ""


def _at_least(standings: list[_Standing]) -> str:
    """What goes before the best mean. No other can be censored where there is a ranking."""
    return "at least " if any(each.rows[each.best]["censored_runs"] for each in standings) else ""


def _best_first(samples: list[Sample], info: MetricInfo) -> list[Sample]:
    valued = [sample for sample in samples if sample.seeds]
    return sorted(valued, key=lambda sample: sample.values.mean(), reverse=info.better != "lower")


def _pairs_agree(best: Sample, others: list[Sample], info: MetricInfo) -> bool:
    """Whether the best mean is no worse than any other on the seeds that the two share."""
    sign = -1 if info.better == "lower" else 1
    uneven = [other for other in others if other.seeds != best.seeds]
    return not any(sign * contrast(*best.against(other)).difference.mean < 0 for other in uneven)


def _standing(column: str, info: MetricInfo, samples: list[Sample]) -> _Standing:
    rows = {row["strategy"]: row for row in compare_on(column, info, samples)}
    best, *others = _best_first(samples, info)
    contrasts = [contrast(*best.against(other)) for other in others]
    tied, close, untested = [best.entry.name], [], []
    for other, paired, p in zip(others, contrasts, holm([each.p_value for each in contrasts]), strict=True):
        name = other.entry.name
        # A pair that the table tests is judged as the table judges it.
        if name == other.point.baseline:
            p = rows[best.entry.name]["p_holm"]
        elif best.entry.name == other.point.baseline:
            p = rows[name]["p_holm"]
        same_gap_on_every_seed = isnan(p) and paired.above + paired.below > 1
        if paired.kind == "exact" and paired.difference.mean == 0 and paired.above == paired.below == 0:
            tied.append(name)
        elif same_gap_on_every_seed:
            untested.append(name)
        elif not p < SIGNIFICANT:
            close.append(name)
    in_order = {sample.entry.name: rows[sample.entry.name] for sample in (best, *others)}
    return _Standing(in_order, tied, close, untested)


def _one_point(standing: _Standing, info: MetricInfo, scale: Scale) -> str:
    best, names = standing.best, list(standing.rows)
    value = _at_least([standing]) + scale.text(standing.mean(best))
    if standing.is_tie:
        return f"{listed(names)} tie on every seed, with a mean of {value}."
    behind = [name for name in names if name not in standing.tied]
    rival = standing.baseline if standing.baseline in behind else behind[0]
    figures = f"{value} against {scale.text(standing.mean(rival))} for {rival}"
    if standing.has_one_seed:
        return f"{_leading(standing.tied, info)}: {figures}. {_ONE_SEED}"
    if standing.is_open:
        last = f"{scale.text(standing.mean(names[-1]))} for {names[-1]}"
        return f"the seeds do not separate the strategies: the means run from {value} for {best} to {last}."

    text = f"{_leading(standing.tied, info)}: {figures}"
    if change := _change([standing], best, rival):
        text += f", which is {change}"
    if rival in standing.untested:
        text += " (the same gap on every seed, so there is no test)"
    elif standing.baseline in (best, rival):
        p = standing.rows[best if rival == standing.baseline else rival]["p_holm"]
        if p < _SMALLEST_P:
            text += f" (Holm-corrected p < {_SMALLEST_P})"
        elif not isnan(p):
            text += f" (Holm-corrected p = {p:.3f})"
    if standing.close:
        text += f". The seeds do not separate {best} from {listed(standing.close, 'or')}"
    return f"{text}."


def _sweep(standings: list[_Standing], info: MetricInfo, total: int) -> str:
    decided = [standing for standing in standings if not standing.is_tie]
    if not decided:
        return f"{listed(standings[0].rows)} tie on every seed, at {_points(len(standings), total)}."
    one_seed = all(standing.has_one_seed for standing in decided)
    if not one_seed and all(standing.is_open for standing in decided):
        return f"the seeds do not separate the strategies at {_points(len(standings), total, 'any of the')}."
    (leaders, count), *others = Counter(tuple(standing.tied) for standing in decided).most_common()
    parts = [f"{_leading(list(leaders), info)} at {_points(count, total)}"]
    parts += [f"{' with '.join(names)} at {times}" for names, times in others]
    if ties := len(standings) - len(decided):
        parts.append(f"all tie at {ties}")
    sentences = [f"{listed(parts)}."]
    if one_seed:
        return f"{sentences[0]} {_ONE_SEED}"

    leader = leaders[0]
    led = [standing for standing in decided if leader in standing.tied]
    rival = _rival(led)
    support = _support(led, rival)
    if change := _change(led, leader, rival):
        subject = "Its mean" if len(parts) == len(leaders) == 1 else f"Where {leader} leads, its mean"
        sentences.append(f"{subject} is {change} than that of {rival}{support}.")
    else:
        sentences.append(f"There {_named(leader)} is ahead of {rival}{support}.")
    everywhere = set.intersection(*(set(standing.close) for standing in led)) - {rival}
    if close := [name for name in led[0].rows if name in everywhere]:
        sentences.append(f"The seeds do not separate {leader} from {listed(close, 'or')}.")
    return " ".join(sentences)


def _rival(standings: list[_Standing]) -> str:
    """The baseline, or where that leads, the strategy that is most often next."""
    baseline = standings[0].baseline
    if any(baseline in standing.rows and baseline not in standing.tied for standing in standings):
        return baseline
    seconds = (next(name for name in each.rows if name not in each.tied) for each in standings)
    return Counter(seconds).most_common(1)[0][0]


def _change(standings: list[_Standing], name: str, rival: str) -> str:
    """Such as "27 % to 42 % lower", or nothing unless all the means are above zero."""
    means = np.array([(each.mean(name), each.mean(rival)) for each in standings if rival in each.rows])
    if not len(means) or (means <= 0).any():
        return ""
    changes = 100 * (means[:, 0] / means[:, 1] - 1)
    ends = [f"{number(end, 2)} %" for end in (np.abs(changes).min(), np.abs(changes).max())]
    return f"{_at_least(standings)}{_span(ends)} {'lower' if changes.sum() < 0 else 'higher'}"


def _support(standings: list[_Standing], rival: str) -> str:
    """How sure the gap to `rival` is at these points."""
    behind = [each for each in standings if rival in each.rows and rival not in (*each.tied, *each.close)]
    untested = sum(rival in each.untested for each in behind)

    def at(count: int) -> str:
        if len(standings) == 1:
            return ""
        return f" at {'each' if count == len(standings) else count} of those points"

    findings = []
    if significant := len(behind) - untested:
        findings.append(f"significant{at(significant)} (Holm-corrected p < {SIGNIFICANT})")
    if untested:
        findings.append(f"the same on every seed{at(untested)} (so there is no test)")
    return f", a gap that is {listed(findings)}" if findings else ", a gap that these seeds do not establish"


def _leading(names: list[str], info: MetricInfo) -> str:
    subject = _named(names[0]) if len(names) == 1 else listed(names)
    if info.better is None:
        return f"{subject} {'is' if len(names) == 1 else 'are'} highest"
    return f"{subject} {'does' if len(names) == 1 else 'do'} best"


def _named(name: str) -> str:
    """As the subject of a sentence, where "none does best" would say that no strategy does."""
    return "the strategy none" if name == "none" else name


def _points(count: int, total: int, every: str | None = None) -> str:
    if count < total:
        return f"{count} of {total} sweep points"
    if every:
        return f"{every} {total} sweep points"
    return "both sweep points" if total == 2 else f"all {total} sweep points"


def _span(ends: list[str]) -> str:
    return " to ".join(dict.fromkeys(ends))
