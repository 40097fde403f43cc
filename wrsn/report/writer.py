"""The whole report: figures with their numbers, tables, the methods paragraph and report.html."""

import os
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, Unpack

from wrsn.errors import InputError, Problem, suggest
from wrsn.experiment import Results
from wrsn.report import figures as drawn
from wrsn.report.html import Picture, render_page
from wrsn.report.labels.names import lower, metric_name
from wrsn.report.plotting.canvas import FigureOptions, Plot
from wrsn.report.plotting.strategy_styles import styles_of
from wrsn.report.plotting.style import check_formats, figure_files, paper_style, style_files
from wrsn.report.publish import PAGE, adopt_cut_files, publish, report_folder, stamp_of
from wrsn.report.selection import NothingToDraw, Selection
from wrsn.report.text.latex import latex_file, latex_text
from wrsn.report.text.markup import markdown_text
from wrsn.report.text.methods import methods_paragraph
from wrsn.report.text.parameters import parameter_table, strategy_table
from wrsn.report.text.tables import comparison_table, sustain_tables
from wrsn.tables import csv_bytes

# The figures in the order of the page, with their headings.
FIGURES = {
    "sweep": "Sweep",
    "lifetime": "Lifetime",
    "ratios": "Paired ratios",
    "ladder": "What each ingredient adds",
    "survival": "Survival",
    "sustain": "Sustain",
    "maps": "One network",
    "residual": "Residual energy",
    "spread": "Energy left at the end",
    "alive": "Nodes alive",
    "energy": "The chargers' energy",
}


def write_report(
    results: Results,
    out: str | os.PathLike[str] | None = None,
    *,
    figures: Iterable[str] | None = None,
    formats: Iterable[str] = ("pdf", "png"),
    metrics: Iterable[str] | None = None,
    x: str | None = None,
    seed: int | None = None,
    **options: Unpack[FigureOptions],
) -> Path:
    """Write figures/, tables/ and report.html into `out`, by default the results' folder.

    Args:
        figures: draw only these, and leave report.html alone. By default, all that apply.
        formats: any of pdf, png and svg.
        metrics: what the sweep figures show; by default the lifetime, its ratio and any sustain search.
        x: the swept key on their x axis.
        seed: the network of the maps and timelines; by default the typical one.
        options: `strategies`, `at`, `labels`, `style` and `width`, as for a single figure.

    Returns:
        The path of report.html, or of figures/ if `figures` was given.
    """
    folder = report_folder(results.folder if out is None else Path(out), style_files(options.get("style")))
    # All is made before anything is written, so bad input leaves the folder as it was.
    files = report_files(results, figures, formats, metrics, x, seed, options)
    if folder.path.resolve() == results.folder.resolve():
        adopt_cut_files(folder, files)
    publish(folder, files, stamp_of(results))
    return folder.path / (PAGE if PAGE in files else "figures")


def report_files(
    results: Results,
    figures: Iterable[str] | None = None,
    formats: Iterable[str] = ("pdf", "png"),
    metrics: Iterable[str] | None = None,
    x: str | None = None,
    seed: int | None = None,
    options: FigureOptions | None = None,
) -> dict[str, bytes]:
    """The files of `write_report`, by their relative paths."""
    options = options or {}
    chosen, formats, metrics = _listed(figures), check_formats(_listed(formats)), _listed(metrics)
    for name in chosen:
        if name not in FIGURES:
            raise InputError(Problem("figure", f"'{name}' is not a figure", suggest(name, FIGURES)))
    shown = Selection(results, options.get("strategies"), options.get("at"))
    styles = styles_of(results.strategies, options.get("labels"))

    files: dict[str, bytes] = {}
    pictures, absent = [], {}
    for name, title, plot in _plots(results, chosen, metrics, x, seed, options):
        if isinstance(plot, str):
            absent[name if results.swept else name.partition("-")[0]] = plot
            continue
        with paper_style(plot.style):
            made = figure_files(plot.figure, name, formats if chosen else [*formats, "png"])
        made[f"{name}.csv"] = csv_bytes(plot.data)
        kept = [f"{name}.{suffix}" for suffix in (*formats, "csv")]
        files |= {f"figures/{file}": made[file] for file in kept}
        if not chosen:
            width = plot.figure.get_figwidth()
            pictures.append(Picture(title, plot.caption, width, made[f"{name}.png"], kept))

    tables = [comparison_table(shown, styles), *sustain_tables(shown, styles)]
    settings = [parameter_table(results), strategy_table(shown, styles)]
    methods = methods_paragraph(shown, styles)
    texts = {
        "tables/methods.tex": latex_file(f"{latex_text(methods)}\n"),
        "tables/methods.md": f"{markdown_text(methods)}\n",
    }
    for table in (*tables, *settings):
        texts |= {f"tables/{table.name}.tex": table.latex(), f"tables/{table.name}.md": table.markdown()}
    if not chosen:
        texts[PAGE] = render_page(results, tables, pictures, absent, methods, settings)
    return files | {name: text.encode(errors="replace") for name, text in texts.items()}


def _plots(
    results: Results,
    chosen: list[str],
    metrics: list[str],
    x: str | None,
    seed: int | None,
    options: FigureOptions,
) -> Iterator[tuple[str, str, Plot | str]]:
    """The file name, heading and Plot of each figure, or the reason why one does not apply."""
    searched = [] if results.sustain is None else list(results.sustain["quantity"].unique())
    for figure in chosen or FIGURES:
        draw = partial(getattr(drawn, figure), results, **options)
        variants: list[tuple[str, str, dict[str, Any]]] = [(figure, FIGURES[figure], {})]
        if figure == "sweep":
            shown = metrics or ["lifetime_s", "ratio", *(f"sustain_{find}" for find in searched)]
            variants = [
                (f"sweep-{m}", f"Sweep: {lower(metric_name(m)[0])}", {"metric": m, "x": x}) for m in shown
            ]
        elif figure == "sustain" and searched:
            variants = [(f"sustain-{f}", metric_name(f"sustain_{f}")[0], {"find": f}) for f in searched]
        elif figure in ("maps", "residual", "alive"):
            variants[0][2]["seed"] = seed
        for index, (name, title, keywords) in enumerate(variants):
            try:
                yield name, title, draw(**keywords)
            except NothingToDraw as reason:
                if (chosen and index == 0) or (figure == "sweep" and (metrics or (x and index == 0))):
                    raise
                yield name, title, reason.problems[0].cause


def _listed(names: Iterable[str] | None) -> list[str]:
    return [names] if isinstance(names, str) else list(dict.fromkeys(names or []))
