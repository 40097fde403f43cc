"""The study's page. Its words are in page.md.jinja, and every number in it is worked out here."""

import math
from pathlib import Path

import jinja2
import numpy as np

from wrsn.analysis import paired_ratio


def runs_of(results, strategy, at=None):
    runs = results.runs[results.runs.strategy == strategy]
    return runs if at is None else runs[runs[next(iter(results.swept))] == at]


def worded(ratio, low, high, kind):
    if kind == "undecided":
        return "undecided"
    if kind != "exact":
        return f"{'≥' if kind == 'at_least' else '≤'} {ratio:.2f}"
    digits = 3 if high - low < 0.02 else 2
    interval = "" if math.isnan(low) else f" [{low:.{digits}f}, {high:.{digits}f}]"
    return f"{ratio:.{digits}f}{interval}"


def ratio(results, strategy, over, at=None):
    """The paired lifetime ratio with its interval. Where censoring hides it, the seeds won and lost."""
    ours, theirs = runs_of(results, strategy, at), runs_of(results, over, at)
    paired = paired_ratio(ours.lifetime_s, ours.censored, theirs.lifetime_s, theirs.censored)
    text = worded(paired.ratio, paired.low, paired.high, paired.kind)
    if paired.kind == "exact":
        return text
    score = f"won {paired.wins}, lost {paired.losses}"
    return score if paired.kind == "undecided" else f"{text} ({score})"


def median(results, strategy):
    """In days, with the number of runs that outlived the horizon."""
    if strategy not in results.strategies:
        return ""
    row = results.comparison.set_index("strategy").loc[strategy]
    censored = f" ({row.censored_runs})" if row.censored_runs else ""
    return f"{'≥ ' * bool(row.median_censored)}{row.median_lifetime_s / 86400:.3g}{censored}"


def bound_share(results, strategy):
    return f"{100 * np.exp(np.log(runs_of(results, strategy).bound_share).mean()):.1f} %"


def kilometers_a_day(results, strategy):
    runs = runs_of(results, strategy)
    return f"{(runs.travel_m / runs.ended_s).mean() * 86.4:.1f}"


def sustained(results, strategy):
    row = results.sustain.set_index("strategy").loc[strategy]
    return worded(row.value, row.low, row.high, row.kind)


def write_page(found, folder):
    template = Path(__file__).with_name("page.md.jinja").read_text(encoding="utf-8")
    jinja = jinja2.Environment(undefined=jinja2.StrictUndefined, trim_blocks=True, keep_trailing_newline=True)
    helpers = {
        helper.__name__: helper for helper in (ratio, median, bound_share, kilometers_a_day, sustained)
    }
    (folder / "README.md").write_text(
        jinja.from_string(template).render(**found, **helpers), encoding="utf-8"
    )
