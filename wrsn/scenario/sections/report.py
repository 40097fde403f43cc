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
USUAL_LAYERS = ("routes", "stops", "heads", "sleep", "first_death")
FIRST_VISITS = 10  # more would hide each other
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

    strategies: Names | None = Field(
        default=None,
        description="Only these strategies are shown, in this order. The default is all of them.",
    )
    at: dict[str, Any] | None = Field(
        default=None,
        description="Swept keys are fixed at these values, given in SI or as figures print them. The last"
        " part of a key is enough, as in `{speed: 5}`. The default is each key's first value.",
    )
    labels: dict[Text, Text] | None = Field(
        default=None,
        description="Figures and tables show these texts in place of the strategies' names, as in"
        " `{fcm: Proposed}`.",
    )
    colors: dict[Text, Annotated[Text, BeforeValidator(_color)]] | None = Field(
        default=None,
        description="The strategies get these colors. A color is a name such as `navy`, a gray such as"
        ' `0.4`, or `"#0072B2"`.',
    )
    math: StrictBool | None = Field(
        default=None,
        description="With `true`, `$...$` in your labels is set as a formula. The default is `false`.",
    )
    width: Text | None = Field(
        default=None,
        description="The figure is as wide as a `single` (3.5 in) or `double` (7.16 in) IEEE column, or a"
        " number of inches. The default is `single`, but `double` for maps, many panels or more than 8"
        " curves.",
    )
    errors: Literal["auto", "bars", "bands", "none"] | None = Field(
        default=None,
        description="Intervals are drawn as `bars` or `bands`, or left out with `none`. `auto` takes bands,"
        " unless there are more than two curves and some intervals overlap. The default is `auto`.",
    )
    units: Names | None = Field(
        default=None,
        description="Values are shown in these units where they fit, as in `[min, kJ]`. `fraction` shows"
        " shares from 0 to 1. The default is a unit that suits the values.",
    )
    x: Text | None = Field(
        default=None,
        description="This swept key goes on the x axis. The default is the numeric key with the most values.",
    )
    seed: Count | None = Field(
        default=None, description="Figures of one network show this seed. The default is the typical seed."
    )
    layers: Annotated[list[one_of([*LAYERS, "all"])], BeforeValidator(_one_or_more)] | None = Field(  # type: ignore[valid-type]
        default=None,
        description="`maps` shows these layers. `routes` and `loss` are each node's first next hop and the"
        " loss on that link. `clusters`, `stops` and `ranges` are the first memberships, their stops and"
        " the charging range. `heads` are the first round's cluster heads. `path` and `beams` are the first"
        " ten drives and the beams at their ends. `harvest` is each node's harvest, and `buffers` the most"
        " that its buffer held. `sleep` marks the nodes that sleep at the start, and `first_death` the"
        " first node to die. `all` shows every layer that the run has. The default is"
        f" `[{', '.join(USUAL_LAYERS)}]`.",
    )
    visits: Annotated[Count, Field(ge=1)] | None = Field(
        default=None, description=f"`path` shows this many visits. The default is `{FIRST_VISITS}`."
    )
    index: one_of(INDICES) | None = Field(  # type: ignore[valid-type]
        default=None,
        description="`validity` shows this validity index. The default is the strategy's own index, or else"
        " `xie_beni`.",
    )
    xticks: list[Text] | None = Field(
        default=None,
        description="In a sweep over numbers, the ticks stand at these values. In a sweep over files or"
        " names, give one label for each value. Labels that are numbers put the values on a scale.",
    )
    xlabel: Text | None = Field(
        default=None, description="This text is the whole title of the x axis, including its unit."
    )
    ylabel: Text | None = Field(
        default=None, description="This text is the whole title of the y axis, including its unit."
    )
    xlim: Limits | None = Field(
        default=None,
        description="The x axis has these limits, in its own unit. One may be left open, as in `[0, null]`.",
    )
    ylim: Limits | None = Field(
        default=None,
        description="The y axis has these limits, in its own unit. One may be left open, as in `[0, null]`.",
    )
    xscale: Literal["linear", "log"] | None = Field(
        default=None,
        description="The x axis is `linear` or `log`. The default is `log` where the values span powers of"
        " ten.",
    )
    yscale: Literal["linear", "log"] | None = Field(
        default=None,
        description="The y axis is `linear` or `log`. The default is `log` where the values span powers of"
        " ten.",
    )


class ReportSection(FigureKeys):
    figures: Names | None = Field(
        default=None,
        description="Only these figures are drawn. The default is all that have something to show.",
    )
    formats: Names | None = Field(
        default=None,
        description="Figures are saved in these formats: `pdf`, `png` (300 dpi), `svg`, `eps` or `tiff` (600"
        " dpi, RGB, LZW). The default is `[pdf, png]`.",
    )
    metrics: Names | None = Field(
        default=None,
        description="These metrics are compared and drawn before those of the scenario. With `figures`, they"
        " replace them. Figures also take `ratio`, `sustain_traffic` and `sustain_chargers`.",
    )
    language: Literal["en", "zh"] | None = Field(
        default=None,
        description="Axes, legends and tables are in English (`en`) or Chinese (`zh`). The default is `en`.",
    )
    style: Annotated[Any, AfterValidator(_name_or_settings)] | None = Field(
        default=None,
        description="This matplotlib style is applied on top of wrsn's. Give a name, an `.mplstyle` file, or"
        " settings such as `{font.size: 9}`. Its `axes.prop_cycle` colors the strategies in order.",
    )
    per_figure: dict[str, FigureKeys] | None = Field(
        default=None,
        description="These options apply to one figure (`maps`), to the figures of one metric"
        " (`dead_nodes`), or to one file (`bars-dead_nodes`).",
    )


def style_settings(path: Path) -> dict[str, str]:
    """The `key: value` lines of a style file. They are kept with the results, which then need no file."""
    settings = {}
    for line in path.read_text(encoding="utf-8-sig").splitlines():
        key, _, value = _BEFORE_COMMENT.findall(line)[0].partition(":")
        if key.strip():
            settings[key.strip()] = re.sub(r'^"(.*)"$', r"\1", value.strip())
    return settings
