"""The study's pages. Their words are in the templates, and every number in them is worked out here."""

import math
from pathlib import Path

import jinja2
import numpy as np

from study.experiments import tuned
from wrsn.analysis import paired_ratio

PAGES = {"page.md.jinja": "README.md", "tables.md.jinja": "tables/README.md"}
# A ratio whose whole interval is this close to 1 is a tie, however sure its side is.
TIE = 0.02


def runs_of(results, strategy):
    return results.runs[results.runs.strategy == strategy]


def worded(ratio, low, high):
    digits = 3 if high - low < 0.02 else 2
    return f"{ratio:.{digits}f} [{low:.{digits}f},\N{NO-BREAK SPACE}{high:.{digits}f}]"


def paired(results, strategy, over):
    ours, theirs = runs_of(results, strategy), runs_of(results, over)
    return paired_ratio(ours.lifetime_s, ours.censored, theirs.lifetime_s, theirs.censored)


def ratio(results, strategy, over):
    """The paired lifetime ratio with its interval. Where censoring hides that, the sign test."""
    found = paired(results, strategy, over)
    if found.kind == "exact":
        return "1, in every seed" if math.isnan(found.low) else worded(found.ratio, found.low, found.high)
    test = f"won {found.wins}, lost {found.losses}, p = {found.p_value:.2g}"
    if found.kind == "undecided":
        return test
    return f"{'≥' if found.kind == 'at_least' else '≤'} {found.ratio:.2f} ({test})"


def outcome(results, strategy, over):
    """The ratio, after "wins", "ties" or "loses"."""
    found = paired(results, strategy, over)
    is_close = found.kind == "exact" and max(1 - found.low, found.high - 1) < TIE
    word = "ties"
    if found.p_value < 0.05 and not is_close:
        is_ahead = found.wins > found.losses if found.kind == "undecided" else found.ratio > 1
        word = "**wins**" if is_ahead else "**loses**"
    return f"{word}: {ratio(results, strategy, over)}"


def both(results, strategy, over):
    """The outcome of tuned against tuned, and below it the ratio with the defaults."""
    return f"{outcome(results, tuned(strategy), tuned(over))}<br>defaults: {brief(results, strategy, over)}"


def both_ratios(results, strategy, over):
    """As `both`, with no word for who wins."""
    return f"{ratio(results, tuned(strategy), tuned(over))}<br>defaults: {brief(results, strategy, over)}"


def brief(results, strategy, over):
    """The ratio with no interval."""
    found = paired(results, strategy, over)
    return f"{found.ratio:.2f}" if found.kind == "exact" else ratio(results, strategy, over)


def longest_lived(results, but):
    """The strategy, other than this one, with the longest lifetime by geometric mean."""
    runs = results.runs[results.runs.strategy != but]
    return np.log(runs.lifetime_s).groupby(runs.strategy).mean().idxmax()


def mean_at(results, strategy, column, hours):
    """The mean over seeds, in a sweep of the horizon."""
    runs = runs_of(results, strategy)
    return f"{runs[runs.horizon == 3600 * hours][column].mean():.1f}"


def median(results, strategy):
    """In days."""
    row = results.comparison.set_index("strategy").loc[strategy]
    return f"{'≥ ' if row.median_censored else ''}{row.median_lifetime_s / 86400:.3g}"


def bound_share(results, strategy):
    return f"{100 * np.exp(np.log(runs_of(results, strategy).bound_share).mean()):.1f} %"


def difference(results, strategy, metric, unit=1.0):
    """The mean, and the paired test against the baseline, corrected by Holm."""
    row = results.compare(metric).set_index("strategy").loc[strategy]
    mean = f"{row['mean'] / unit:.3g}"
    if math.isnan(row["mean"]):
        return "has no requests"
    if strategy == results.baseline:
        return mean
    return f"{mean} (p < 0.001)" if row.p_holm < 0.001 else f"{mean} (p = {row.p_holm:.2g})"


def traffic_ratio(searches, strategy, over):
    row = searches.against(over).loc[strategy]
    return worded(row.ratio, row.ratio_low, row.ratio_high)


def strongest(searches, but):
    """The strategy, other than this one, that sustains the most."""
    table = searches.table
    return table.value[~table.is_bound].drop(but).idxmax()


def write_pages(found, folder):
    jinja = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    lifetimes = (ratio, outcome, both, both_ratios, longest_lived, median, bound_share, difference)
    for helper in (*lifetimes, tuned, mean_at, worded, traffic_ratio, strongest):
        jinja.globals[helper.__name__] = helper
    for template, page in PAGES.items():
        (folder / page).write_text(jinja.get_template(template).render(**found), encoding="utf-8")
