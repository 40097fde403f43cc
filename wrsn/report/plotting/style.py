"""The look of every figure."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from wrsn.common.wording import one_line
from wrsn.errors import InputError, Problem, suggest

Style = str | os.PathLike[str] | dict[str, Any] | None

# IEEE's column widths, in inches.
WIDTHS = {"single": 3.5, "double": 7.16}

# Paul Tol's and Okabe and Ito's colors, which stay apart for color-blind readers.
COLORS = (
    "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9",
    "#332288", "#999933", "#882255", "#44AA99", "#AA4499", "#117733",
)  # fmt: skip

_PAPER: dict[str, Any] = {
    # Both fonts ship with matplotlib. STIX matches the Times of IEEE's body text.
    "font.family": ["STIXGeneral", "DejaVu Sans"],
    "font.size": 8,
    "mathtext.fontset": "stix",
    "axes.titlesize": "medium",
    "axes.titlepad": 4,
    "axes.labelpad": 3,
    "axes.linewidth": 0.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "grid.color": "0.9",
    "grid.linewidth": 0.4,
    "lines.linewidth": 1.0,
    "lines.markersize": 4,
    "lines.markeredgewidth": 0.6,
    "patch.linewidth": 0.5,
    "hatch.linewidth": 0.4,
    "legend.frameon": False,
    "legend.borderpad": 0.1,
    "legend.borderaxespad": 0.2,
    "legend.columnspacing": 1.2,
    "legend.handletextpad": 0.5,
    "legend.labelspacing": 0.25,
    "figure.figsize": (WIDTHS["single"], 2.4),
    "figure.labelsize": "medium",
    "figure.titlesize": "medium",
    "figure.constrained_layout.use": True,
    "figure.constrained_layout.h_pad": 0.03,
    "figure.constrained_layout.w_pad": 0.03,
    "savefig.dpi": 300,
    **{
        f"{axis}tick.{key}": value
        for axis in "xy"
        for key, value in {
            "major.size": 2.5,
            "major.width": 0.5,
            "major.pad": 2,
            "minor.size": 1.5,
            "minor.width": 0.4,
        }.items()
    },
}

# No style overrides these: publishers refuse Type 3 fonts, and TeX would run users' names as code.
FIXED_SETTINGS: dict[Any, Any] = {
    "pdf.fonttype": 42,
    "pdf.use14corefonts": False,
    "ps.fonttype": 42,
    "ps.useafm": False,
    "ps.usedistiller": None,
    "text.usetex": False,
    "text.parse_math": True,
    "svg.hashsalt": "wrsn",
}


@contextmanager
def paper_style(style: Style = None) -> Iterator[None]:
    """Makes a context in which figures are drawn in wrsn's style, whatever your matplotlibrc says.

    Args:
        style: what to apply on top: the name of a matplotlib style, an .mplstyle file, or a dict of rcParams.

    Yields:
        Nothing. The style holds until the context ends.

    Examples:
        >>> import matplotlib, wrsn
        >>> with wrsn.report.paper_style({"font.size": 9}):
        ...     print(matplotlib.rcParams["font.size"])
        9.0
    """
    import matplotlib as mpl
    import matplotlib.style
    from matplotlib.rcsetup import cycler

    with matplotlib.style.context(["default", _PAPER]):
        mpl.rcParams["axes.prop_cycle"] = cycler(color=COLORS)
        if style is not None:
            mpl.rcParams.update(_parameters(style))
        mpl.rcParams.update(FIXED_SETTINGS)
        yield


def _parameters(style: str | os.PathLike[str] | dict[str, Any]) -> Any:
    import matplotlib as mpl
    from matplotlib.style import available, library

    if isinstance(style, dict):
        try:
            # A backend is a module to load, and no part of a figure's look.
            return mpl.RcParams({key: value for key, value in style.items() if key != "backend"})
        except (KeyError, ValueError) as error:
            cause = f"matplotlib refuses a setting ({error.args[0]})"
            raise InputError(Problem("style", cause, "Give rcParams such as font.size: 9.")) from error
    if style in library:
        return library[str(style)]
    if not Path(style).is_file():
        names = [name for name in available if not name.startswith("_")]
        cause = f"'{style}' is neither a matplotlib style nor a file"
        raise InputError(Problem("style", cause, suggest(str(style), names)))
    try:
        # A resolved path, because matplotlib would fetch a name that reads as a URL.
        return mpl.rc_params_from_file(Path(style).resolve(), fail_on_error=True, use_default_template=False)
    except (OSError, ValueError) as error:
        remedy = "Give an .mplstyle file with lines such as 'font.size: 9'."
        raise InputError(Problem(str(style), f"not a matplotlib style ({error})", remedy)) from error


def palette_of(style: Style) -> list[str]:
    """The colors that a style gives to curves in turn, or none if it leaves them alone."""
    cycle = None if style is None else _parameters(style).get("axes.prop_cycle")
    return list(cycle.by_key().get("color", [])) if cycle else []


def style_files(style: Style) -> tuple[Path, ...]:
    """The file that `style` may name, which is an input."""
    return (Path(style),) if isinstance(style, str | os.PathLike) else ()


def plain(text: object) -> str:
    """A user's text, escaped so that matplotlib shows it as typed and not as a formula."""
    return one_line(text).replace("$", r"\$")
