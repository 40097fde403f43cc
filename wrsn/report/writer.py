"""The whole report: figures with their numbers, tables, the methods paragraph and report.html."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from wrsn.common.files import Folder
from wrsn.common.wording import in_sentence
from wrsn.errors import InputError, NothingToDraw, Problem
from wrsn.experiment import Results
from wrsn.experiment.outputs import METRICS_TABLE, leaves_metrics_table, tables_folder
from wrsn.experiment.results.data_cost import collects
from wrsn.experiment.storage.manifest import shared_round
from wrsn.readers import csv_bytes
from wrsn.report import figures as drawn
from wrsn.report.contents import FIGURES, Contents, Drawing
from wrsn.report.html import Picture, render_page
from wrsn.report.labels.names import drawable_metrics, metric_info
from wrsn.report.plotting.fonts import fallback_fonts
from wrsn.report.plotting.options import FIGURE_OPTIONS, OWN_KEYS, locale_of, refuse_unknown
from wrsn.report.plotting.plot import Plot
from wrsn.report.plotting.strategy_styles import styles_of
from wrsn.report.plotting.style import style_files
from wrsn.report.publish import (
    PAGE,
    drawn_under_other_model,
    is_home,
    locked,
    publish,
    publish_elsewhere,
    report_folder,
    stamp_of,
)
from wrsn.report.selection import Selection
from wrsn.report.text.description import is_described, methods_paragraph, settings_tables
from wrsn.report.text.latex import latex_file, latex_text
from wrsn.report.text.markup import PaperTable, markdown_text
from wrsn.report.text.tables import PaperTables
from wrsn.simulation.recording.catalog import LIFETIME

_DESCRIPTIONS = ("tables/methods.", "tables/parameters.", "tables/strategies.")


def write_report(
    results: Results,
    out: str | os.PathLike[str] | None = None,
    *,
    figures: Iterable[str] | None = None,
    formats: Iterable[str] | None = None,
    metrics: Iterable[str] | None = None,
    x: str | None = None,
    seed: int | None = None,
    per_figure: Mapping[str, Mapping[str, Any]] | None = None,
    baseline: str | None = None,
    **options: Any,
) -> Path:
    """Writes figures/, tables/ and report.html, by default into the results' folder.

    What is not given here comes from the scenario's `report` section.

    Args:
        results: a campaign's results.
        out: the folder to write into.
        figures: draw only these, and leave report.html alone. By default, all that have something to show.
        formats: any of pdf, png, svg, eps and tiff; by default the first two.
        metrics: to compare and draw, ahead of the scenario's. With `figures`, in place of them.
        x: the swept key on the x axis of their figures.
        seed: the network of the maps and timelines; by default the typical one.
        per_figure: options for single figures, by the name of a figure, a metric or a file.
        baseline: the strategy to compare with; by default the scenario's.
        **options: as for a single figure. Those of the axes go to `figures`, or else to the metrics' figures.

    Returns:
        The path of report.html, or of figures/ if `figures` was given.

    Examples:
        >>> import wrsn
        >>> scenario = {"seeds": 3, "network": {"nodes": {"count": 100}}, "strategies": ["kmeans", "fcm"]}
        >>> results = wrsn.run(scenario, "example", jobs=1, report=False)
        >>> folder = wrsn.report.write_report(results, figures=["lifetime"], formats=["svg"])
        >>> (folder / "lifetime.svg").exists()
        True
    """
    refuse_unknown(options, FIGURE_OPTIONS | OWN_KEYS)
    named = {"figures": _listed(figures), "formats": _listed(formats), "metrics": _listed(metrics)}
    contents = contents_of(results, {**named, "x": x, "seed": seed, "per_figure": per_figure, **options})
    if formats is not None and not named["formats"]:
        contents.formats = []
    folder = report_folder(results.folder if out is None else Path(out), style_files(options.get("style")))
    with locked(folder.path, results):
        # All is made before anything is written, so bad input leaves the folder as it was.
        shown = results if baseline is None else Results(results.folder, baseline)
        files = report_files(shown, contents)
        if not is_described(results):
            files = _sparing_descriptions(files, folder, results)
        numbers = {}
        if contents.columns and not leaves_metrics_table(results, folder):
            # In their own folder, the CSV files keep the scenario's baseline.
            source = results if is_home(folder.path, results) else shown
            numbers[METRICS_TABLE] = csv_bytes(source.compare(*contents.columns, *results.compared))
        if is_home(folder.path, results):
            # Here it is one of the tables of `wrsn run`, which writes it too.
            tables = tables_folder(folder.path, folder.inputs)
            tables.check_contents(numbers)
            publish(folder, files, stamp_of(results), keep=drawn_under_other_model(folder))
            tables.write(numbers)
        else:
            publish_elsewhere(folder, files | numbers, results)
    return folder.path / (PAGE if PAGE in files else "figures")


def _sparing_descriptions(files: dict[str, bytes], folder: Folder, results: Results) -> dict[str, bytes]:
    """The files without those descriptions that an older wrsn has written here and that cannot be redone."""
    spared = sorted(name for name in drawn_under_other_model(folder) if name.startswith(_DESCRIPTIONS))
    if spared and not is_home(folder.path, results):  # here they may be of other results
        cause = "an older wrsn described its runs here, and this version cannot write that text again"
        raise InputError(Problem(str(folder.path / "tables"), cause, "Give another folder with --out."))
    return {name: content for name, content in files.items() if name not in spared}


def contents_of(results: Results, keywords: Mapping[str, Any] | None = None) -> Contents:
    searched = [] if results.sustain is None else list(results.sustain["quantity"].unique())
    contents = Contents(results.scenario, searched, keywords)
    for metric in (*(keywords or {}).get("metrics", ()), *contents.columns):
        metric_info(results, metric)  # refuses one that these results do not hold
    contents.check_names(drawable_metrics(results.comparable))
    return contents


def report_files(results: Results, contents: Contents | None = None) -> dict[str, bytes]:
    """The files of `write_report`, by their relative paths."""
    contents = contents or contents_of(results)
    options = contents.options
    shown = Selection(
        results,
        options.get("strategies"),
        options.get("at"),
        locale_of(options, shared_round(results.points)),
    )
    figures = _Figures(results, contents)

    in_english = Selection(results, options.get("strategies"), options.get("at"))
    methods = methods_paragraph(
        in_english, styles_of(results.strategies, options.get("labels")), contents.columns
    )
    formulas = shown.locale.formulas
    texts = {
        "tables/methods.tex": latex_file(f"{latex_text(methods, formulas)}\n"),
        "tables/methods.md": f"{markdown_text(methods, formulas)}\n",
    }
    tables, settings = _tables(shown, contents)
    for table in (*tables, *settings):
        texts[f"tables/{table.name}.tex"] = table.latex(results.name, shown.locale)
        texts[f"tables/{table.name}.md"] = table.markdown(formulas)
    if contents.with_page:
        columns = contents.columns or [LIFETIME]
        texts[PAGE] = render_page(
            results,
            columns,
            _labels_for_verdicts(results, options.get("labels")),
            tables,
            figures.pictures,
            figures.absent,
            methods,
            settings,
        )
    return figures.files | {name: text.encode(errors="replace") for name, text in texts.items()}


def _labels_for_verdicts(results: Results, labels: Mapping[str, str] | None) -> dict[str, str]:
    """The labels of the figures. But "No charger lives longest" would say something else."""
    found = {name: style.label for name, style in styles_of(results.strategies, labels).items()}
    return found if "none" in (labels or {}) else found | {"none": "the uncharged network"}


def _tables(shown: Selection, contents: Contents) -> tuple[list[PaperTable], list[PaperTable]]:
    """The tables of the results, in the order of the page, and the tables of the settings."""
    options = contents.options
    styles = styles_of(shown.results.strategies, options.get("labels"), locale=shown.locale)
    # The tables call the files of a sweep what its figures call them.
    key = shown.across(options.get("x"))
    if key and "xticks" in options and not shown.is_numeric(key):
        shown.rename(key, options["xticks"], options.get("xlabel"))
    writer = PaperTables(shown, styles)
    lifetimes, others = writer.lifetimes(), writer.metrics(contents.columns)
    tables = lifetimes + others if contents.columns[:1] == [LIFETIME] else others + lifetimes
    return writer.wide(contents.columns or [LIFETIME]) + tables, settings_tables(shown, styles)


class _Figures:
    """Draws all the figures of a report. `absent` says why a figure is left out."""

    def __init__(self, results: Results, contents: Contents) -> None:
        self._results, self._contents = results, contents
        self.files: dict[str, bytes] = {}
        self.pictures: list[Picture] = []
        self.absent: dict[str, str] = {}
        with fallback_fonts():  # one warning is enough for all figures
            for drawing in contents.drawings():
                if plot := self._draw(drawing):
                    self._add(drawing, plot)

    def _draw(self, drawing: Drawing) -> Plot | None:
        try:
            plot: Plot = getattr(drawn, drawing.figure)(self._results, **self._contents.keywords(drawing))
        except NothingToDraw as reason:
            if self._contents.is_required(drawing):
                raise
            self.absent[drawing.name] = reason.problems[0].cause
            return None
        if plot.says_nothing and not self._contents.is_wanted(drawing):
            self.absent[drawing.name] = plot.says_nothing
            return None
        return plot

    def _add(self, drawing: Drawing, plot: Plot) -> None:
        name, formats, with_page = drawing.name, self._contents.formats, self._contents.with_page
        made = plot.files(name, [*formats, "png"] if with_page else formats)
        made[f"{name}.csv"] = csv_bytes(plot.data)
        kept = [f"{name}.{suffix}" for suffix in (*formats, "csv")]
        self.files |= {f"figures/{file}": made[file] for file in kept}
        if with_page:
            width = plot.figure.get_figwidth()
            caption = plot.caption
            if drawing.shows_lifetime and collects(self._results.points):
                caption += " Chargers collect data here, so read this with the delay and loss in the tables."
            self.pictures.append(Picture(self._heading(drawing), caption, width, made[f"{name}.png"], kept))

    def _heading(self, drawing: Drawing) -> str:
        if drawing.metric is None:
            return FIGURES[drawing.figure]
        title = metric_info(self._results, drawing.metric).title
        is_of_sweep = drawing.figure in ("sweep", "heatmap")
        return f"{FIGURES[drawing.figure]}: {in_sentence(title)}" if is_of_sweep else title


def _listed(names: Iterable[str] | None) -> list[str]:
    if names is None:
        return []
    return [names] if isinstance(names, str) else list(dict.fromkeys(names))
