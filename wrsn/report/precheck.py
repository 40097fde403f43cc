"""The scenario's `report` section, checked before any run as far as that can be done without results."""

from collections.abc import Mapping
from typing import Any

from wrsn.errors import InputError, Problem, suggest
from wrsn.experiment.planning.plan import Plan
from wrsn.experiment.storage.manifest import Manifest
from wrsn.report.contents import Contents
from wrsn.report.labels.names import check_strategy, drawable_metrics, swept_key
from wrsn.report.plotting.options import inches, lettering_of
from wrsn.report.plotting.strategy_styles import styles_of
from wrsn.report.plotting.style import paper_style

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
    styles_of(names, options.get("labels"), options.get("colors"), lettering=lettering_of(options))
    inches(options.get("width", "single"))
    for key in filter(None, [options.get("x"), *options.get("at", ())]):
        swept_key(key, manifest.swept)
    if "seed" in options and options["seed"] not in manifest.seeds:
        raise InputError(
            Problem("seed", f"{options['seed']} is not among the seeds", "Give one that is run.")
        )
