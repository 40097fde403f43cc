"""What was simulated, in words that are true of the runs: the methods paragraph and two tables.

The words are stored with the runs, because a later model has other rules. Today's are used only for runs of
today's model. For older runs that were stored without words, the text describes no rule.
"""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from wrsn.common.wording import listed
from wrsn.experiment import Results
from wrsn.experiment.storage.manifest import Description
from wrsn.report.labels.stored_keys import StoredKeys
from wrsn.report.plotting.strategy_styles import StrategyStyle, styles_of
from wrsn.report.selection import Selection
from wrsn.report.text.markup import PaperTable
from wrsn.report.text.methods import comparison_sentences, model_sentences
from wrsn.report.text.parameters import parameter_table, strategy_table
from wrsn.simulation import MODEL_VERSION

_LABEL = re.compile(r"⟦(\d+)⟧")


def describe(results: Results, strategies: Sequence[str] | None = None) -> Description:
    """Today's words for these results, or for some of their `strategies`."""
    shown = Selection(results, strategies)
    styles = {
        name: replace(style, label=f"⟦{results.strategies.index(name)}⟧")
        for name, style in styles_of(results.strategies).items()
    }
    (rows,) = strategy_table(shown, styles).groups
    definitions = {name: definition for name, (_, definition) in zip(shown.strategies, rows, strict=True)}
    return Description(model_sentences(shown, styles), parameter_table(results).groups, definitions)


def is_described(results: Results) -> bool:
    """Whether there are words for the rules of these runs."""
    return results.manifest.description is not None or results.manifest.model == MODEL_VERSION


def methods_paragraph(
    shown: Selection, styles: Mapping[str, StrategyStyle], metrics: Sequence[str] = ()
) -> str:
    """Plain text, to be escaped for wherever it goes. `metrics` are those whose differences are tabled."""
    labels = {str(index): styles[name].label for index, name in enumerate(shown.results.strategies)}
    rules = [_LABEL.sub(lambda mark: labels.get(mark[1], mark[0]), text) for text in _words(shown).sentences]
    return " ".join(f"{sentence}." for sentence in (*rules, *comparison_sentences(shown, styles, metrics)))


def settings_tables(shown: Selection, styles: Mapping[str, StrategyStyle]) -> list[PaperTable]:
    """The table of the parameters, and that of the strategies."""
    words, say = _words(shown), shown.locale.say
    parameters = [[[say(title), value] for title, value in group] for group in words.parameters]
    strategies = [[styles[name].label, words.strategies[name]] for name in shown.strategies]
    return [
        PaperTable(
            "parameters", say("Simulation parameters."), [say("Parameter"), say("Value")], parameters, "ll"
        ),
        PaperTable(
            "strategies",
            say("The strategies compared."),
            [say("Strategy"), say("Definition")],
            [strategies],
            "ll",
        ),
    ]


def _words(shown: Selection) -> Description:
    results, stored = shown.results, shown.results.manifest.description
    if results.manifest.model != MODEL_VERSION:
        return stored or _keys_alone(results)
    return stored if stored and not shown.named else describe(results, shown.named)


def _keys_alone(results: Results) -> Description:
    """A table of the version and of the keys as they were stored, for runs that have no description."""
    version = f"wrsn {results.versions['wrsn']}"
    sentences = [
        f"We used {version}, an event-driven simulator, with version {results.manifest.model} of its model",
        f"The manual of {version} describes the rules, and the tables give the scenario's keys in SI units",
    ]
    parameters = [*map(list, _values(StoredKeys.of(results).variants)), ["seeds", str(len(results.seeds))]]
    strategies = {}
    for index, name in enumerate(results.strategies):
        options = _values([point.entries[index].options for point in results.points])
        strategies[name] = "; ".join(f"{key}: {value}" for key, value in options)
    return Description(sentences, [parameters], strategies)


def _values(variants: Sequence[Mapping[str, Any]]) -> list[tuple[str, str]]:
    """Each dotted key, with its values at all sweep points."""
    found: dict[str, list[str]] = {}
    for variant in variants:
        for key, value in _leaves(variant):
            found.setdefault(key, []).append(value if isinstance(value, str) else json.dumps(value))
    # A file is known by its name, so the digest of its table is left out.
    return [(key, listed(texts, "or")) for key, texts in found.items() if not key.endswith(".table")]


def _leaves(section: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in section.items():
        yield from _leaves(value, f"{prefix}{key}.") if isinstance(value, dict) else [(prefix + key, value)]
