"""wrsn run"""

from typing import Annotated

import typer

from wrsn.cli.options import Changes, Dask, Jobs, NoReport, Out, PluginFiles, ScenarioFile, Seeds


def run(
    scenario: ScenarioFile,
    out: Out = None,
    seeds: Seeds = None,
    changes: Changes = None,
    jobs: Jobs = None,
    dask: Dask = None,
    plugins: PluginFiles = None,
    no_report: NoReport = False,
    prune: Annotated[
        bool, typer.Option("--prune", help="Delete the stored runs that this scenario does not use.")
    ] = False,
) -> None:
    """Run what is missing and compare the strategies.

    Each run is stored as it ends, so the same command resumes after an interruption, and more seeds
    or another strategy cost only the new runs.
    """
    from wrsn.cli.campaigns import prepare, run_campaign

    run_campaign(
        prepare(scenario, out, seeds, changes, jobs, dask, plugins, prune=prune), report=not no_report
    )
