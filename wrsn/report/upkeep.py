"""The report of a campaign: checking before the runs that it can be written, and redrawing it after them."""

from collections.abc import Collection, Mapping
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import Any

from wrsn.errors import InputError, Problem, suggest
from wrsn.experiment import Results
from wrsn.experiment.campaign import Campaign, Listener
from wrsn.experiment.planning.plan import Plan
from wrsn.experiment.storage.manifest import Manifest
from wrsn.report.contents import Contents
from wrsn.report.labels.names import check_strategy, drawable_metrics, swept_key
from wrsn.report.plotting.options import inches, locale_of
from wrsn.report.plotting.strategy_styles import styles_of
from wrsn.report.plotting.style import paper_style
from wrsn.report.publish import PAGE, is_current, publish, report_folder, stamp_of
from wrsn.report.text.description import describe


def running(campaign: Campaign, listener: Listener, *, report: bool) -> AbstractContextManager[Results]:
    """Runs a campaign and stores its description. With `report`, it first checks that one can be written."""
    return campaign.run(listener, describe, _check_report if report else None)


def _check_report(campaign: Campaign, leaving: Collection[str]) -> None:
    """Refuses options that cannot be drawn, and a folder in which a file of the user's is in the way."""
    check_report_section(campaign.plan)
    folder = report_folder(campaign.folder, campaign.plan.inputs)
    names = [name for name in expected_names(campaign.plan.manifest, campaign.search) if name not in leaving]
    if not leaving and folder.foreign(names):
        from wrsn.report.writer import report_files

        with suppress(InputError):  # with no results to draw, no report was written
            folder.mend(report_files(Results(campaign.folder)))
    folder.check(names)


def refresh_report(results: Results, inputs: tuple[Path, ...]) -> None:
    """Writes the report, unless it is current or there is nothing to show."""
    if len(results.runs) and not is_current(results):
        from wrsn.report.writer import report_files

        publish(report_folder(results.folder, inputs), report_files(results), stamp_of(results))


def expected_names(manifest: Manifest, search: str | None) -> list[str]:
    """The files that the report of a campaign can have, as far as that is known before its runs."""
    contents = Contents(manifest.scenario, [search] if search else [])
    impossible = {"sustain"}  # with no search to name
    if len(manifest.points[0].entries) == 1:
        impossible |= {"ratios", "ladder"}
    figures = [drawing.name for drawing in contents.drawings() if drawing.name not in impossible]
    tables = ["comparison", "parameters", "strategies", "methods"]
    if contents.columns:
        tables += ["metrics", *(f"metric-{column}" for column in contents.columns)]
    if len(manifest.points) > 1:
        tables += ["wide", *(f"wide-{column}" for column in contents.columns[1:])]
    if search:
        tables.append(f"sustain-{search}")
    return [
        PAGE,
        *(f"figures/{name}.{suffix}" for name in figures for suffix in (*contents.formats, "csv")),
        *(f"tables/{name}.{suffix}" for name in tables for suffix in ("tex", "md")),
    ]


_KEY_OF_PLACE = {"figure": "figures", "format": "formats", "label": "labels", "strategy": "strategies"}


def check_report_section(plan: Plan) -> None:
    """Refuses what would otherwise stop the report when the runs are done."""
    if not plan.manifest.scenario["report"]:
        return
    try:
        _check_section(plan.manifest)
    except InputError as error:
        problems = []
        for each in error.problems:
            key = _KEY_OF_PLACE.get(each.place, each.place)
            where = ("report", key) if key in plan.manifest.scenario["report"] else ("report",)
            problems.append(plan.scenario.problem(where, each.cause, each.remedy))
        raise InputError(*problems) from None


def _check_section(manifest: Manifest) -> None:
    contents, metrics = Contents(manifest.scenario), drawable_metrics(manifest.metrics)
    for name in contents.metrics:
        if name not in metrics:
            raise InputError(Problem("metrics", f"'{name}' is not a metric", suggest(name, metrics)))
    contents.check_names(metrics)
    with paper_style(contents.options.get("style")):
        for options in (contents.options, *contents.options.get("per_figure", {}).values()):
            _check_options(options, manifest)


def _check_options(options: Mapping[str, Any], manifest: Manifest) -> None:
    names = [entry.name for entry in manifest.points[0].entries]
    for name in options.get("strategies", ()):
        check_strategy(name, names)
    styles_of(names, options.get("labels"), options.get("colors"), locale=locale_of(options))
    inches(options.get("width", "single"))
    for key in filter(None, [options.get("x"), *options.get("at", ())]):
        swept_key(key, manifest.swept)
    if "seed" in options and options["seed"] not in manifest.seeds:
        raise InputError(
            Problem("seed", f"{options['seed']} is not among the seeds", "Give one that is run.")
        )
