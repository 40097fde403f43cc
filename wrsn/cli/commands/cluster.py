"""The command `wrsn cluster`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from wrsn.cli.clustering.partition import ClusteredTable

_MOST_SHOWN = 30


def cluster(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="A table: CSV, text, Excel, MATLAB or map points.")
    ],
    columns: Annotated[
        list[str] | None,
        typer.Option(
            metavar="A,B", help="The columns to cluster by. [default: all numbers but ids and weights]"
        ),
    ] = None,
    names: Annotated[
        str | None, typer.Option(metavar="A,B", help="Names for all columns of a file without a header.")
    ] = None,
    skip_rows: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="Lines to pass over at the top.")
    ] = None,
    sheet: Annotated[str | None, typer.Option(metavar="NAME", help="The sheet of a workbook.")] = None,
    encoding: Annotated[
        str | None, typer.Option(metavar="NAME", help="The encoding of a text file. [default: utf-8]")
    ] = None,
    decimal: Annotated[
        str | None, typer.Option(metavar="MARK", help="The decimal mark: point or comma.")
    ] = None,
    id: Annotated[
        str | None, typer.Option("--id", metavar="COLUMN", help="The column that names the rows.")
    ] = None,
    weights: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="The column of point weights.")
    ] = None,
    missing: Annotated[
        str | None,
        typer.Option(
            metavar="NUMBER",
            help="Leaves out the rows that have this number, such as -999. With none, every"
            " number is a value.",
        ),
    ] = None,
    scale: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="The scaling: zscore, minmax, mean_range, max or none. [default: zscore]"
        ),
    ] = None,
    method: Annotated[
        str,
        typer.Option(
            metavar="NAME", help="fcm (fuzzy c-means), hcm (hard c-means, or K-means) or equivalence."
        ),
    ] = "fcm",
    clusters: Annotated[
        str | None,
        typer.Option(
            "--clusters",
            "-c",
            metavar="N|INDEX",
            help="A number, or the index that chooses it: partition_coefficient, fuzzy_entropy, xie_beni or"
            " variation_separation. [default: xie_beni; for equivalence, the F statistic]",
        ),
    ] = None,
    most: Annotated[
        int | None,
        typer.Option(
            min=2,
            metavar="N",
            help="The most clusters to try. [default: the square root of the row count; for"
            " c-means, 20 at most]",
        ),
    ] = None,
    fuzzifier: Annotated[
        float | None, typer.Option(metavar="M", help="The exponent m, above 1. Lower is harder. [default: 2]")
    ] = None,
    restarts: Annotated[
        int | None,
        typer.Option(
            min=1, max=10_000, metavar="N", help="Starts of c-means; the best is kept. [default: 5]"
        ),
    ] = None,
    seed: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="The seed of the starts. [default: 0]")
    ] = None,
    similarity: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="For equivalence: cosine, correlation, dot, exponential; hamming, euclidean or chebyshev,"
            " also with _reciprocal or _exp; max_min, arithmetic_min, geometric_min. [default: euclidean]",
        ),
    ] = None,
    level: Annotated[
        float | None, typer.Option(metavar="LAMBDA", help="For equivalence: where to cut, from 0 to 1.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Where to write. [default: results/NAME-clusters]")
    ] = None,
    format: Annotated[
        list[str] | None,
        typer.Option(metavar="TYPE", help="pdf, png, svg, eps or tiff. May be repeated. [default: pdf,png]"),
    ] = None,
    style: Annotated[
        str | None,
        typer.Option("--style", metavar="STYLE", help="A matplotlib style's name, or an .mplstyle file."),
    ] = None,
) -> None:
    """Cluster the rows of any table. Writes memberships, centers in the file's units, and plots."""
    from wrsn.cli.clustering.columns import no_header, pick_columns
    from wrsn.cli.clustering.files import write_clusters
    from wrsn.cli.clustering.options import ClusterOptions
    from wrsn.cli.clustering.partition import cluster_columns
    from wrsn.cli.terminal import console, plain_warnings, printable
    from wrsn.readers import read_table
    from wrsn.report.plotting.formats import check_formats

    settings = ClusterOptions(
        method, clusters, most, scale, weights, fuzzifier, seed, restarts, similarity, level
    )
    formats = check_formats(_split(",".join(format or ["pdf", "png"])))
    table = read_table(
        file,
        columns=_split(names) if names else None,
        skip_rows=skip_rows,
        sheet=sheet,
        encoding=encoding,
        decimal=decimal,
    )
    if table.header is None and not (names or columns):
        raise no_header(table)
    with console(stderr=True).status("Clustering"), plain_warnings():
        clustered = cluster_columns(pick_columns(table, columns or (), id, weights, missing), settings)
        folder = out or Path("results", f"{file.stem}-clusters")
        written = write_clusters(clustered, folder, formats, style)
    for note in table.notes:
        print(printable(note))
    _show(clustered)
    print(printable(f"Wrote to {folder}: {', '.join(path.name for path in written)}"))


def _split(text: str) -> list[str]:
    return [name.strip() for name in text.split(",")]


def _show(clustered: "ClusteredTable") -> None:
    from rich import box
    from rich.table import Table

    from wrsn.cli.terminal import console, printable

    print(printable("\n".join(clustered.summary)))
    table = Table(box=box.SIMPLE_HEAD)
    for name in ("cluster", "rows", *clustered.columns.names):
        table.add_column(printable(name), justify="right", overflow="fold")
    for number, (size, center) in enumerate(
        zip(clustered.sizes, clustered.centers[:_MOST_SHOWN], strict=False)
    ):
        table.add_row(str(number), str(size), *(f"{value:.7g}" for value in center))
    console().print(table)
    if len(clustered.centers) > _MOST_SHOWN:
        print(f"centers.csv has the other {len(clustered.centers) - _MOST_SHOWN}.")
    for caution in clustered.cautions:
        console(stderr=True).print(f"Warning: {caution}", soft_wrap=True)
