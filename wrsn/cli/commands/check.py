"""wrsn check"""

from wrsn.cli.options import Changes, PluginFiles, ScenarioFile, Seeds, load_scenario


def check(
    scenario: ScenarioFile, seeds: Seeds = None, changes: Changes = None, plugins: PluginFiles = None
) -> None:
    """Validate a scenario, and describe its files, its network and the work. Simulates nothing."""
    from wrsn.cli.diagnosis import print_diagnosis
    from wrsn.experiment.planning.plan import make_plan
    from wrsn.experiment.plugins.discovery import load_plugins
    from wrsn.report.precheck import check_report_section

    loaded = load_plugins(plugins or [])
    plan = make_plan(load_scenario(scenario, changes, seeds, loaded.registry), loaded)
    check_report_section(plan)
    print_diagnosis(plan)
