"""The figures of `wrsn cluster`. Draw them inside `paper_style`."""

from collections.abc import Iterator

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure
from matplotlib.patheffects import withStroke
from matplotlib.ticker import MaxNLocator

from wrsn.cli.clustering.partition import ClusteredTable
from wrsn.clustering import Equivalence, Fit
from wrsn.clustering.inputs import Floats, Labels
from wrsn.report.plotting.style import COLORS, WIDTHS, plain

_INDEX_LABELS = {
    "partition_coefficient": "Partition coefficient (larger is better)",
    "fuzzy_entropy": "Fuzzy entropy (smaller is better)",
    "xie_beni": "Xie-Beni index (smaller is better)",
    "variation_separation": "Variation-separation (smaller is better)",
    "f_statistic": "$F$ statistic (larger is better)",
}
_MOST_NAMES = 40  # more cannot be read along one axis
_MOST_VECTOR_MARKS = 5000  # more make a PDF slow to open


def figures(clustered: ClusteredTable) -> Iterator[tuple[str, Figure]]:
    """Each figure that fits the method, with its name."""
    yield "memberships", _memberships(clustered)
    if clustered.fit is not None:
        yield "objective", _objective(clustered.fit)
    if clustered.scores:
        yield "index", _index(clustered)
    if clustered.equivalence is not None:
        yield "diagram", _diagram(clustered, clustered.equivalence)


def _colors(labels: Labels) -> Floats:
    return np.asarray(to_rgba_array(COLORS), float)[labels % len(COLORS)]


def _short(text: object, length: int) -> str:
    whole = str(text)
    return plain(whole if len(whole) <= length else whole[: length - 1] + "…")


def _memberships(clustered: ClusteredTable) -> Figure:
    fit = clustered.fit
    if fit is None or fit.fuzzifier is None:
        figure = Figure(figsize=(WIDTHS["single"], 2.9))
        _scatter(figure.subplots(), clustered, np.ones(len(clustered.labels)))
        return figure
    figure = Figure(figsize=(WIDTHS["double"], 2.9))
    left, right = figure.subplots(1, 2)
    largest = fit.memberships.max(axis=1)
    _scatter(left, clustered, largest)
    left.set_title("Paler points have a smaller largest membership")

    order = np.lexsort((-largest, fit.labels))
    shown = order[:: -(-len(order) // 2000)]  # no more rows than the picture has pixels
    image = right.imshow(
        fit.memberships[shown].T,
        cmap="Blues",
        vmin=0,
        vmax=1,
        aspect="auto",
        interpolation="nearest",
        extent=(0, len(order), len(fit.centers) - 0.5, -0.5),
    )
    right.set(xlabel="Rows, sorted by cluster and membership", ylabel="Cluster")
    for axis in (right.xaxis, right.yaxis):
        axis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5], integer=True, min_n_ticks=1))
    figure.colorbar(image, ax=right, label="Membership")
    return figure


def _scatter(axes: Axes, clustered: ClusteredTable, strength: Floats) -> None:
    points, centers, (x_label, y_label) = _plane(clustered)
    colors = _colors(clustered.labels)
    colors[:, 3] = 0.15 + 0.85 * strength
    size = float(np.clip(3000 / len(points), 1, 16))
    axes.scatter(
        points[:, 0],
        points[:, 1],
        s=size,
        c=colors,
        linewidths=0,
        rasterized=len(points) > _MOST_VECTOR_MARKS,
    )
    if len(centers) <= _MOST_NAMES:
        fills = _colors(np.arange(len(centers)))
        axes.scatter(
            centers[:, 0], centers[:, 1], s=40, marker="X", c=fills, edgecolors="black", linewidths=0.6
        )
        for number, (x, y) in enumerate(centers):
            label = axes.annotate(str(number), (x, y), (4, 3), textcoords="offset points", fontweight="bold")
            label.set_path_effects([withStroke(linewidth=2, foreground="white")])
    axes.set(xlabel=x_label, ylabel=y_label)
    axes.ticklabel_format(scilimits=(-5, 8))  # map coordinates are read in full
    if len(clustered.columns.names) == 1:
        axes.yaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))


def _plane(clustered: ClusteredTable) -> tuple[Floats, Floats, list[str]]:
    """Points and centers in two dimensions: the file's own, or else the leading principal components."""
    points, centers = clustered.columns.points, clustered.centers
    names = [_short(name, 50) for name in clustered.columns.names]
    if len(names) == 1:
        numbered = np.column_stack([centers, np.arange(len(centers))])
        return np.column_stack([points, clustered.labels]), numbered, [*names, "Cluster"]
    if len(names) == 2:
        return points, centers, names
    points, centers = clustered.scaling.apply(points), clustered.scaling.apply(centers)
    mean = points.mean(axis=0)
    variances, directions = np.linalg.eigh((points - mean).T @ (points - mean))
    plane, shares = directions[:, :-3:-1], np.abs(variances[:-3:-1]) / (variances.sum() or 1)
    plane = plane * np.sign(plane[np.abs(plane).argmax(axis=0), [0, 1]])  # LAPACK builds differ in sign
    labels = [
        f"Principal component {k + 1} ({100 * share:.0f} % of variance)" for k, share in enumerate(shares)
    ]
    return (points - mean) @ plane, (centers - mean) @ plane, labels


def _counted_axes(x_label: str, y_label: str) -> tuple[Figure, Axes]:
    figure = Figure()
    axes = figure.subplots()
    axes.set(xlabel=x_label, ylabel=y_label)
    axes.xaxis.set_major_locator(MaxNLocator(steps=[1, 2, 5], integer=True, min_n_ticks=1))
    axes.grid(axis="y")
    return figure, axes


def _objective(fit: Fit) -> Figure:
    figure, axes = _counted_axes("Iteration", "Objective $J$")
    axes.plot(
        np.arange(1, fit.iterations + 1), fit.history, marker="o" if fit.iterations <= 40 else "", ms=2.5
    )
    return figure


def _index(clustered: ClusteredTable) -> Figure:
    figure, axes = _counted_axes("Number of clusters", _INDEX_LABELS[clustered.index])
    chosen = len(clustered.centers)
    axes.plot(list(clustered.scores), list(clustered.scores.values()), marker="o", ms=2.5)
    axes.axvline(chosen, color=COLORS[1], linestyle="--", linewidth=0.7, label=f"Chosen: {chosen}")
    if clustered.equivalence is not None:
        critical = [cut.f_critical for cut in clustered.equivalence.cuts]
        axes.plot(
            list(clustered.scores), critical, ":.", color="0.4", ms=2, label="5 % critical value (not a test)"
        )
    figure.legend(loc="outside upper right", ncols=2)
    return figure


def _diagram(clustered: ClusteredTable, found: Equivalence) -> Figure:
    """The dynamic clustering diagram: rows hang from λ = 1 and join as λ falls."""
    order, links = found.hierarchy.order, found.hierarchy.links
    count = len(order)
    figure = Figure(figsize=(WIDTHS["single" if count <= 20 else "double"], 2.9))
    axes = figure.subplots()
    colors = _colors(found.labels[order[1:]])
    colors[found.labels[order[1:]] != found.labels[order[:-1]]] = (0.35, 0.35, 0.35, 1)
    width = 0.8 if count <= 200 else 0.3
    axes.add_collection(
        LineCollection(
            list(brackets(links)), colors=colors, linewidths=width, rasterized=count > _MOST_VECTOR_MARKS
        )
    )
    axes.axhline(
        found.level, color="black", linestyle="--", linewidth=0.6, label=f"Cut at λ = {found.level:.4g}"
    )
    lowest = min(links.min(initial=1), found.level)
    margin = 0.04 * (1 - lowest) or 0.04
    axes.set(
        xlim=(-0.5 - count / 100, count - 0.5 + count / 100),
        ylim=(1 + margin / 4, lowest - margin),
        ylabel="λ",
    )
    names = clustered.columns.ids or clustered.columns.rows
    if count <= _MOST_NAMES:
        ticks = [_short(names[row], 16) for row in order]
        axes.set_xticks(range(count), ticks, rotation=90 if max(map(len, ticks)) > 2 else 0)
        axes.set_xlabel("" if clustered.columns.ids else "Row of the file")
    else:
        axes.set(xticks=[], xlabel=f"{count} rows")
    figure.legend(loc="outside upper right")
    return figure


def brackets(links: Floats) -> Floats:
    """(n − 1, 4, 2): for each link, the corners (place, λ) of the line that joins the runs beside it."""
    count = len(links) + 1
    other_end = list(range(count))  # of the run that ends at each place
    tops = [(float(place), 1.0) for place in range(count)]  # kept at both ends of a run
    corners = np.empty((count - 1, 4, 2))
    for link in np.argsort(-links, kind="stable"):
        left, right, level = tops[link], tops[link + 1], links[link]
        corners[link] = left, (left[0], level), (right[0], level), right
        first, last = other_end[link], other_end[link + 1]
        other_end[first], other_end[last] = last, first
        tops[first] = tops[last] = ((left[0] + right[0]) / 2, level)
    return corners
