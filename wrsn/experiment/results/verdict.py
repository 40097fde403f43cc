"""The comparison on any metric in words: who does best, by how much, and how sure that is.

Lifetimes are compared by their paired ratios, and other metrics by their paired differences.
docs/statistics.md gives the rules.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from math import isnan
from typing import NamedTuple

import numpy as np

from wrsn.analysis.statistics import contrast, holm, paired_ratio
from wrsn.common.scales import PERCENT, number, scale_of
from wrsn.common.wording import counted, in_sentence, listed
from wrsn.experiment.results.caveats import CHARGERS_COSTS, FEW_SERVED, WAITS
from wrsn.experiment.results.sample import Sample, baseline_of
from wrsn.experiment.storage.manifest import SweepPoint, shared_round
from wrsn.simulation.recording.catalog import LIFETIME, MetricInfo

SIGNIFICANT = 0.05
LEAST_LEAD = 1.02  # a lifetime that is longer by less than this is a tie, however many seeds show it
_TEST = f"paired test, Holm-corrected p ≥ {SIGNIFICANT}"


class _Gap(NamedTuple):
    """How far one strategy is ahead of another."""

    p_value: float
    is_tie: bool  # both have the same value on every seed
    is_small: bool  # two lifetimes are within `LEAST_LEAD`
    is_sure: bool | None  # whether it is a lead, where that needs no p-value


@dataclass(frozen=True)
class _Ranking:
    """The strategies at one sweep point, from the best on."""

    best: Sample
    behind: list[Sample]  # significantly, with the nearest first
    level: dict[str, list[Sample]]  # the others, by the reason: "tie", "small" or "unsure"

    @property
    def rival(self) -> Sample | None:
        """The strategy to compare the best with: the baseline if that is behind, or else the second best."""
        is_baseline = [one for one in self.behind if one.entry.name == one.point.baseline]
        return next(iter([*is_baseline, *self.behind]), None)


class Verdict:
    """The words for one metric. `labels` are the user's for the strategies, and `where` names a point."""

    def __init__(
        self,
        column: str,
        info: MetricInfo,
        labels: Mapping[str, str] | None = None,
        where: Callable[[SweepPoint], str] = lambda point: "",
    ) -> None:
        self._column, self._info, self._labels, self._where = column, info, labels or {}, where
        self._is_lifetime, self._subject = column == LIFETIME, in_sentence(info.title)

    def of(self, points: list[list[Sample]]) -> str:
        """The answer in a few sentences, from the samples of every sweep point."""
        valued = self._best_first([rivals for samples in points if (rivals := self._rivals(samples))])
        if not valued:
            return "No run has finished." if self._is_lifetime else f"No run has a value for {self._subject}."
        if all(len(samples) == 1 for samples in valued):
            ends = sorted((one for (one,) in valued), key=lambda one: one.values.mean())
            means = " to ".join(dict.fromkeys(map(self._mean, (ends[0], ends[-1]))))
            return f"On {self._subject}, the mean is {means} for {self._name(ends[0])}, which has no rival."
        obstacles = [self._obstacle(samples) for samples in valued]
        rankings = [self._rank(each) for each, why in zip(valued, obstacles, strict=True) if not why]
        if not rankings:
            return f"The strategies cannot be ranked on {self._subject}: {obstacles[0]}."
        sentences = self._one_point(rankings[0]) if len(points) == 1 else self._sweep(rankings, len(points))
        if unranked := len(points) - len(rankings):
            why = next(filter(None, obstacles), "no run has a value")
            sentences.append(f"There is no ranking at {counted(unranked, 'point')}, where {why}")
        if all(len(each.seeds) == 1 for samples in valued for each in samples):
            sentences.append("One seed cannot show whether a difference is chance")
        text = " ".join(f"{sentence}." for sentence in sentences)
        return text if self._is_lifetime else f"On {self._subject}, {text}"

    # Who is ahead

    def _rivals(self, samples: list[Sample]) -> list[Sample]:
        valued = [sample for sample in samples if sample.seeds]
        charging = [sample for sample in valued if sample.entry.charges]
        return charging if charging and self._column in CHARGERS_COSTS else valued

    def _best_first(self, points: list[list[Sample]]) -> list[list[Sample]]:
        """Each point's samples from the best on.

        In a tie, the one that is best at more points comes first.
        """

        def badness(sample: Sample) -> float:
            if self._is_lifetime:
                return -float(np.log(np.maximum(sample.values, 1e-9)).mean().round(9))
            return float(sample.values.mean()) * (1 if self._info.better == "lower" else -1)

        wins = Counter[str]()
        for samples in points:
            least = min(map(badness, samples))
            wins.update(sample.entry.name for sample in samples if badness(sample) == least)
        return [sorted(each, key=lambda one: (badness(one), -wins[one.entry.name])) for each in points]

    def _obstacle(self, samples: list[Sample]) -> str:
        """Why the means of one sweep point do not show who does best, or "" if they do."""
        best, *others = samples
        if not others:
            return "only one strategy has a value"
        if self._is_lifetime:
            outliving = [sample for sample in samples if sample.censored.all()]
            if len(outliving) < 2:
                return ""
            remedy = "Lengthen the horizon, or compare them with `wrsn sustain`"
            return f"{self._names(outliving)} outlive the horizon in every run. {remedy}"
        # A censored mean is a lower limit, so it can show a lead, and never a place behind.
        censored = [sample for sample in samples if sample.censored.any()]
        if any(sample is not best or self._info.better == "lower" for sample in censored):
            return f"some runs of {self._names(censored)} ended before the event"
        if self._info.depends_on_end and not all(best.ended_with(other).all() for other in others):
            return "it depends on when a run ends, and the runs ended at different times"
        if self._column in WAITS:
            served = best.columns["requests_served"].sum() / best.columns["requests"].sum()
            if served < FEW_SERVED:
                share = PERCENT.text(served)
                return f"{self._name(best)} has the shortest wait, but served only {share} of its requests"
        sign = -1 if self._info.better == "lower" else 1
        uneven = [other for other in others if other.seeds != best.seeds]
        if any(sign * contrast(*best.against(other)).difference.mean < 0 for other in uneven):
            return "the means rest on different seeds, and the shared seeds give another order"
        return ""

    def _rank(self, samples: list[Sample]) -> _Ranking:
        best, *others = samples
        gaps = [self._gap(best, other) for other in others]
        p_values = dict(zip(map(id, others), holm([gap.p_value for gap in gaps]), strict=True))
        # A pair with the baseline is judged as the table judges it: in the family of all such pairs.
        if any(sample.entry.name == best.point.baseline for sample in samples):
            baseline = baseline_of(samples)
            rest = [sample for sample in samples if sample is not baseline]
            in_table = holm([self._gap(sample, baseline).p_value for sample in rest])
            if best is baseline:
                p_values = dict(zip(map(id, rest), in_table, strict=True))
            else:
                p_values[id(baseline)] = in_table[0]
        ranking = _Ranking(best, [], {"tie": [], "small": [], "unsure": []})
        for other, gap in zip(others, gaps, strict=True):
            is_sure = p_values[id(other)] < SIGNIFICANT if gap.is_sure is None else gap.is_sure
            if gap.is_tie or not is_sure or gap.is_small:
                ranking.level["tie" if gap.is_tie else "small" if is_sure else "unsure"].append(other)
            else:
                ranking.behind.append(other)
        return ranking

    def _gap(self, sample: Sample, other: Sample) -> _Gap:
        pairs = sample.against(other)
        paired = contrast(*pairs)
        p_value, is_small, is_above = paired.p_value, False, paired.difference.low > 0
        if self._is_lifetime and not isnan((ratio := paired_ratio(*pairs)).ratio):
            p_value, is_small, is_above = ratio.p_value, ratio.ratio < LEAST_LEAD, ratio.low > 1
        is_sure = None
        if isnan(p_value):  # with one seed, or the same gap on every seed, there is nothing to test
            is_sure = paired.kind in ("exact", "at_least") and paired.above + paired.below > 0
        elif paired.kind != "exact":
            is_sure = paired.kind == "at_least" and is_above
        is_tie = paired.kind == "exact" and len(pairs[0]) > 0 and paired.above == paired.below == 0
        return _Gap(p_value, is_tie, is_small and paired.kind == "exact", is_sure)

    # The sentences

    def _one_point(self, ranking: _Ranking) -> list[str]:
        best, rival, level = ranking.best, ranking.rival, ranking.level
        name, sentences = self._name(best), []
        if rival is None:
            sentences += [self._no_winner, f"The best mean is {self._mean(best)}, for {name}"]
        else:
            rivals = [rival] if any(level.values()) else [rival, ranking.behind[0]]
            leads = ", and ".join(dict.fromkeys(self._lead(best, other, in_full=True) for other in rivals))
            verb = "lives" if self._is_lifetime else "has the best mean:"
            sentences.append(
                f"{self._subject_of(name)} {verb if any(level.values()) else f'{self._wins}:'} {leads}"
            )
        return sentences + self._level({why: self._names(ones, why) for why, ones in level.items() if ones})

    def _sweep(self, rankings: list[_Ranking], total: int) -> list[str]:
        decided = [ranking for ranking in rankings if ranking.behind]
        if not decided:
            return [f"{self._no_winner} at any of the {total} sweep points"]
        (leader, count), *others = Counter(self._name(each.best) for each in decided).most_common()
        points = f"{count} of the {total}" if count < total else "both" if total == 2 else f"all {total}"
        led = [each for each in decided if self._name(each.best) == leader]
        best = "has the longest mean lifetime" if self._is_lifetime else "has the best mean"
        best += ", alone or in a tie," if any(each.level["tie"] for each in led) else ""
        places = [f"{self._subject_of(leader)} {best} at {points} sweep points"]
        places += [f"{name} at {times}" for name, times in others]
        sentences = [listed(places)]
        if undecided := len(rankings) - len(decided):
            sentences.append(f"At {counted(undecided, 'point')}, the best is not clearly ahead of any other")

        rival = Counter(self._name(each.rival) for each in led if each.rival).most_common(1)[0][0]
        pairs = [(each.best, one) for each in led for one in each.behind if self._name(one) == rival]
        pairs.sort(key=lambda pair: -self._size_of_lead(*pair))
        verb = "lives" if self._is_lifetime else "has"
        largest, smallest = (
            f"at {self._where(pair[0].point)}, where it {verb} {self._lead(*pair)}"
            for pair in (pairs[0], pairs[-1])
        )
        subject = re.sub("^the ", "The ", self._subject_of(leader))
        if len(pairs) == 1:
            sentences.append(f"{subject} is ahead {largest}")
        else:
            sentences += [
                f"{subject} is furthest ahead of {rival} {largest}",
                f"Its smallest clear lead is {smallest}",
            ]

        level = dict[str, str]()
        for why in led[0].level:
            names = defaultdict[int, list[str]](list)
            for name, times in Counter(self._name(one) for each in led for one in each.level[why]).items():
                names[times].append(name)
            word, points = "or" if why == "unsure" else "and", counted(len(led), "point")
            at = [f"{listed(names[times], word)} at {times}" for times in sorted(names, reverse=True)]
            if at and len(led) == 1:
                level[why] = f"{listed(names[1], word)} there"
            elif at:
                level[why] = f", {word} ".join([f"{at[0]} of its {points}", *at[1:]])
        return sentences + self._level(level)

    def _level(self, names: Mapping[str, str]) -> list[str]:
        """A sentence for each reason why the best is not ahead of some strategies."""
        words = {
            "tie": "It ties on every seed with {}",
            "small": f"It is within {PERCENT.text(LEAST_LEAD - 1)} of {{}}, which counts as a tie",
            "unsure": f"It is not significantly better than {{}} ({_TEST})",
        }
        return [words[why].format(text) for why, text in names.items()]

    def _lead(self, best: Sample, other: Sample, in_full: bool = False) -> str:
        """The lead in words, such as "1.69 times as long as kmeans". `in_full` adds how sure that is."""
        paired, name = paired_ratio(*best.against(other)), self._name(other)
        if self._is_lifetime and not isnan(paired.ratio):
            text = f"{'at least ' * (paired.kind == 'at_least')}{paired.ratio:.2f} times as long as {name}"
            support = f"95 % interval {paired.low:.2f} to {paired.high:.2f}"
            support = paired.note or (f"lower 95 % limit {paired.low:.2f}" if isnan(paired.high) else support)
        else:
            text = f"{self._mean(best)} against {self._mean(other)} for {name}"
            support, ours, theirs = "", best.values.mean(), other.values.mean()
            if min(ours, theirs) > 0:
                change = (
                    f"{number(100 * abs(ours / theirs - 1), 2)} % {'lower' if ours < theirs else 'higher'}"
                )
                support = f"{'at least ' * bool(best.censored.any())}{change}"
        return f"{text} ({support})" if in_full and support else text

    def _size_of_lead(self, best: Sample, other: Sample) -> float:
        if self._is_lifetime and not isnan(ratio := paired_ratio(*best.against(other)).ratio):
            return ratio
        return float(abs(best.values.mean() - other.values.mean()))

    @property
    def _no_winner(self) -> str:
        return "No strategy clearly lives longest" if self._is_lifetime else "no strategy is clearly best"

    @property
    def _wins(self) -> str:
        return "lives longest" if self._is_lifetime else "does best" if self._info.better else "is highest"

    def _mean(self, sample: Sample) -> str:
        """The mean with its unit. That of lifetimes is geometric, as in the ranking."""
        mean = float(sample.values.mean())
        if self._is_lifetime and (sample.values > 0).all():
            mean = float(np.exp(np.log(sample.values).mean()))
        scale = scale_of(mean, self._info.unit, one_round=shared_round([sample.point]))
        return f"{'at least ' * bool(sample.censored.any())}{scale.text(mean)}"

    def _name(self, sample: Sample) -> str:
        return self._labels.get(sample.entry.name, sample.entry.name)

    def _subject_of(self, name: str) -> str:
        """A strategy's name as the subject of a sentence.

        The words "none does best" would seem to say that no strategy does.
        """
        name = "the strategy none" if name == "none" else name
        return f"T{name[1:]}" if self._is_lifetime and name.startswith("the ") else name

    def _names(self, samples: list[Sample], why: str = "") -> str:
        return listed(map(self._name, samples), "or" if why == "unsure" else "and")
