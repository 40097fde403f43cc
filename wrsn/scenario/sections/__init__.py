"""The keys of a scenario, section by section. docs/scenario.md describes each."""
