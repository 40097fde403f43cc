"""The `report` section: how figures and tables look. No run depends on it."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, StrictBool

from wrsn.clustering import INDICES
from wrsn.common.quantities import Count, Number, Section, Text, one_of

LAYERS = (
    "routes", "clusters", "stops", "ranges", "heads", "path", "beams", "harvest", "loss", "buffers",
    "sleep", "first_death",
)  # fmt: skip
STYLE_SUFFIX = ".mplstyle"
# matplotlib evaluates a cycler as Python, and a stored scenario must never bring code with it.
_PLAIN_CYCLER = re.compile(
    r"""(?:cycler|None|[a-z]+ *=|'[\w#:.+*^<> -]*'|"[\w#:.+*^<> -]*"|[\d\s.,()\[\]+*])*"""
)
_BEFORE_COMMENT = re.compile(r'(?:"[^"]*"|[^#])*')


def _one_or_more(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


def _color(value: Any) -> Any:
    if value is None:
        raise ValueError('there is no color here. YAML takes # for a comment, so write "#0072B2" in quotes.')
    return value


def _two_limits(limits: list[float | None]) -> list[float | None]:
    if len(limits) != 2:
        raise ValueError("these are not two limits. Give the lower and the upper, as [0, 100] or [0, null].")
    low, high = limits
    if low is not None and high is not None and low >= high:
        raise ValueError(f"{low:g} is not below {high:g}. Give the lower limit first.")
    return limits


def _name_or_settings(value: Any) -> Any:
    if not isinstance(value, str | dict):
        raise ValueError(
            f"{value!r:.60} is not a style. Give the name of a matplotlib style, an {STYLE_SUFFIX} file,"
            " or settings such as {font.size: 9}."
        )
    cycle = value.get("axes.prop_cycle") if isinstance(value, dict) else None
    if isinstance(cycle, str) and not _PLAIN_CYCLER.fullmatch(cycle):
        raise ValueError("axes.prop_cycle is not a plain cycler. Write such as cycler(color=['k', 'r']).")
    return value


Names = Annotated[list[Text], BeforeValidator(_one_or_more)]
Limits = Annotated[list[Number | None], AfterValidator(_two_limits)]


class FigureKeys(Section):
    """What can differ from one figure to the next."""

    strategies: Names | None = None
    at: dict[str, Any] | None = Field(default=None, description="Values of swept keys")
    labels: dict[Text, Text] | None = Field(default=None, description="The text to show for each strategy")
    colors: dict[Text, Annotated[Text, BeforeValidator(_color)]] | None = Field(
        default=None, description="A color for each strategy"
    )
    math: StrictBool | None = Field(default=None, description="Whether $...$ in a label is a formula")
    width: Text | None = Field(default=None, description="single, double or inches")
    errors: Literal["auto", "bars", "bands", "none"] | None = None
    units: Names | None = Field(default=None, description="Units to show values in, such as [min, kJ]")
    x: Text | None = Field(default=None, description="The swept key on the x axis")
    seed: Count | None = Field(default=None, description="The network of maps and timelines")
    layers: Annotated[list[one_of([*LAYERS, "all"])], BeforeValidator(_one_or_more)] | None = Field(  # type: ignore[valid-type]
        default=None, description="What maps show"
    )
    visits: Annotated[Count, Field(ge=1)] | None = Field(default=None, description="How many a path shows")
    index: one_of(INDICES) | None = Field(default=None, description="The index of validity")  # type: ignore[valid-type]
    xticks: list[Text] | None = Field(default=None, description="A number or a name for each swept value")
    xlabel: Text | None = None
    ylabel: Text | None = None
    xlim: Limits | None = None
    ylim: Limits | None = None
    xscale: Literal["linear", "log"] | None = None
    yscale: Literal["linear", "log"] | None = None


class ReportSection(FigureKeys):
    figures: Names | None = Field(default=None, description="By default, all that have something to show")
    formats: Names | None = None
    metrics: Names | None = Field(default=None, description="To show ahead of the scenario's")
    language: Literal["en", "zh"] | None = None
    style: Annotated[Any, AfterValidator(_name_or_settings)] | None = None
    per_figure: dict[str, FigureKeys] | None = Field(
        default=None, description="By the name of a figure or a metric"
    )


def style_settings(path: Path) -> dict[str, str]:
    """The `key: value` lines of a style file. They are kept with the results, which then need no file."""
    settings = {}
    for line in path.read_text(encoding="utf-8-sig").splitlines():
        key, _, value = _BEFORE_COMMENT.findall(line)[0].partition(":")
        if key.strip():
            settings[key.strip()] = re.sub(r'^"(.*)"$', r"\1", value.strip())
    return settings
