"""Clustering a table's columns by the chosen method."""

import warnings
from dataclasses import dataclass, field

import numpy as np

from wrsn import clustering
from wrsn.cli.clustering.columns import Columns
from wrsn.cli.clustering.options import METHODS, ClusterOptions
from wrsn.clustering.cmeans import FUZZIFIER, MAX_ITERATIONS, RESTARTS, SEED
from wrsn.clustering.equivalence import USUAL_SIMILARITY
from wrsn.clustering.indices import USUAL_INDEX, most_fitted
from wrsn.clustering.inputs import Floats, Labels
from wrsn.common.wording import counted
from wrsn.errors import InputError, Problem

MAX_MEMBERSHIPS = 200_000_000


@dataclass(frozen=True, eq=False)
class ClusteredTable:
    """A clustered table. Centers are in the file's units."""

    columns: Columns
    scaling: clustering.Scaling
    labels: Labels
    centers: Floats
    summary: list[str]
    cautions: list[str]
    fit: clustering.Fit | None = None
    equivalence: clustering.Equivalence | None = None
    index: str = ""
    scores: dict[int, float] = field(default_factory=dict)

    @property
    def sizes(self) -> Labels:
        return np.bincount(self.labels, minlength=len(self.centers))


def cluster_columns(columns: Columns, settings: ClusterOptions) -> ClusteredTable:
    scaling = clustering.Scaling.of(columns.points, settings.standardization)
    summary = [
        f"{METHODS[settings.method]} of {len(columns.rows)} rows by {', '.join(columns.names)}"
        f" (scaling: {settings.standardization})."
    ]
    if columns.left_out:
        summary.append(f"Columns left out: {', '.join(columns.left_out)}.")
    if columns.missing:
        summary.append(f"{counted(columns.missing, 'row')} left out for a missing value.")
    if settings.method == "equivalence":
        return _by_equivalence(columns, settings, scaling, summary)
    return _by_cmeans(columns, settings, scaling, summary)


def _by_cmeans(
    columns: Columns, settings: ClusterOptions, scaling: clustering.Scaling, summary: list[str]
) -> ClusteredTable:
    points, weights, hard = scaling.apply(columns.points), columns.weights, settings.method == "hcm"
    most = settings.count or most_fitted(settings.most, len(points))
    distinct = len(np.unique(points, axis=0))
    if distinct < (needed := settings.count or 2):
        cause = f"{needed} clusters need as many distinct rows, but there are only {distinct}"
        raise InputError(Problem(str(columns.path), cause, f"Use --clusters {distinct} or fewer."))
    if len(points) * min(most, distinct) > MAX_MEMBERSHIPS:
        cause = f"{len(points)} rows in {most} clusters make over {MAX_MEMBERSHIPS:,} memberships"
        raise InputError(Problem(str(columns.path), cause, "Ask for fewer clusters."))

    fuzzifier, restarts = settings.fuzzifier or FUZZIFIER, settings.restarts or RESTARTS
    seed = SEED if settings.seed is None else settings.seed
    index, scores = "", {}
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", clustering.CollapseWarning)
        if settings.count is None:
            index = settings.clusters or USUAL_INDEX
            choice = clustering.choose_clusters(
                points,
                index,
                hard=hard,
                fuzzifier=fuzzifier,
                weights=weights,
                most=most,
                seed=seed,
                restarts=restarts,
            )
            fit, scores = choice.fit, choice.scores
        elif hard:
            fit = clustering.hard_cmeans(points, most, weights, seed, restarts)
        else:
            fit = clustering.fuzzy_cmeans(points, most, fuzzifier, weights, seed, restarts)

    count = len(fit.centers)
    cautions = [str(warning.message) for warning in caught]
    if scores:
        summary.append(f"{index} chose {count} clusters among 2 to {max(scores)}.")
        if count == most < distinct:
            cautions.append("That is the most that was tried. Raise --most to look further.")
    if not fit.converged:
        cautions.append(f"The fit had not converged after {MAX_ITERATIONS} iterations.")
    how = f"restarts {restarts}, seed {seed}"
    if not hard:
        how = f"fuzzifier {fuzzifier:g}, {how}"
    summary.append(f"Objective {fit.objective:.6g} at iteration {fit.iterations} ({how}).")
    if count > 1:
        found = clustering.validity(points, fit, weights)
        indices = {"partition coefficient": found.partition_coefficient, "fuzzy entropy": found.fuzzy_entropy}
        indices = ({} if hard else indices) | {"Xie-Beni": found.xie_beni}
        summary.append(f"Validity: {', '.join(f'{name} {value:.4g}' for name, value in indices.items())}.")
    centers = scaling.restore(fit.centers)
    return ClusteredTable(
        columns, scaling, fit.labels, centers, summary, cautions, fit, index=index, scores=scores
    )


def _by_equivalence(
    columns: Columns, settings: ClusterOptions, scaling: clustering.Scaling, summary: list[str]
) -> ClusteredTable:
    similarity = settings.similarity or USUAL_SIMILARITY
    try:
        found = clustering.fuzzy_equivalence(
            columns.points,
            standardize=settings.standardization,
            similarity=similarity,
            level=settings.level,
            clusters=settings.count,
            most=settings.most,
        )
    except ValueError as error:  # the settings are sound, so it is this similarity that refuses these columns
        remedy = "Change --similarity, --scale or --columns."
        raise InputError(Problem(str(columns.path), str(error), remedy)) from None

    # In full, since a rounded λ given back as --level can fall on the other side of a link.
    classes = counted(found.clusters, "class", "classes")
    summary.append(f"The cut at λ = {found.level:.10g} gives {classes} (similarity: {similarity}).")
    cautions = []
    if found.cuts:
        best = next(cut for cut in found.cuts if cut.level == found.level)
        summary.append(
            f"Its F statistic, {best.f_statistic:.4g}, is the largest among cuts of up to"
            f" {found.cuts[-1].clusters} classes. The 5 % critical value is {best.f_critical:.4g};"
            " noise can pass it too."
        )
    elif settings.count is None and settings.level is None:
        cautions.append(
            "No cut has a number of classes that the F statistic may choose. Try --most or --level."
        )
    elif settings.count not in (None, found.clusters):
        cautions.append(f"No cut gives exactly {settings.count} classes.")
    scores = {cut.clusters: cut.f_statistic for cut in found.cuts}
    return ClusteredTable(
        columns, scaling, found.labels, found.centers, summary, cautions, None, found, "f_statistic", scores
    )
