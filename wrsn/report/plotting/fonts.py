"""The fonts that matplotlib falls back on for characters that a style's own lack, such as Chinese ones."""

import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache

import matplotlib as mpl
from matplotlib import font_manager, patheffects
from matplotlib.figure import Figure
from matplotlib.text import Text

from wrsn.common.wording import is_wide
from wrsn.errors import MissingFontWarning

# Song faces go with Times. Among them, TrueType fonts come first, because a PDF can embed those.
_FALLBACKS = (
    "SimSun", "Songti SC", "AR PL SungtiL GB", "AR PL UMing CN", "Noto Serif CJK SC", "Source Han Serif SC",
    "Noto Serif CJK JP", "Microsoft YaHei", "PingFang SC", "Noto Sans CJK SC", "Noto Sans CJK JP",
    "WenQuanYi Zen Hei", "WenQuanYi Micro Hei", "Droid Sans Fallback", "Malgun Gothic", "Arial Unicode MS",
    "Nirmala UI", "Leelawadee UI", "Noto Sans Devanagari", "Noto Sans Thai", "FreeSerif",
)  # fmt: skip
_TRUETYPE = (1, 0)  # the version of a font's "maxp" table, if its outlines are TrueType's
_NO_FONT = (
    "No installed font has some of the characters, so figures show boxes. For Chinese, install such as Noto"
    " Serif CJK (on Debian or Ubuntu: apt install fonts-noto-cjk). For others, name a font in the style."
)


@cache
def installed_fallbacks() -> list[str]:
    """The fallback families that this machine has, in the order in which to try them."""
    # matplotlib lists the fonts once and keeps the list, so it misses any that was installed since.
    manager = font_manager.fontManager
    for path in set(font_manager.findSystemFonts()) - {font.fname for font in manager.ttflist}:
        with suppress(OSError, RuntimeError, ValueError):  # it cannot read every kind of font
            manager.addfont(path)
    return [family for family in _FALLBACKS if family in manager.get_font_names()]


@contextmanager
def fallback_fonts() -> Iterator[None]:
    """Adds the fallbacks to the style's fonts. If all lack some characters, it warns once, at the end."""
    families = list(dict.fromkeys([*mpl.rcParams["font.family"], *installed_fallbacks()]))
    with mpl.rc_context({"font.family": families}), warnings.catch_warnings(record=True) as caught:
        warnings.filterwarnings("always", "Glyph |No installed font")
        warnings.filterwarnings("ignore", "Matplotlib currently does not support .* natively")
        yield
    others = [each for each in caught if not str(each.message).startswith(("Glyph ", _NO_FONT))]
    for each in others:
        warnings.warn_explicit(each.message, each.category, each.filename, each.lineno)
    if len(others) < len(caught):
        warnings.warn(_NO_FONT, MissingFontWarning, stacklevel=3)


def set_formulas_in_fallbacks(figure: Figure, formulas: Iterable[str]) -> None:
    """Sets Chinese texts that have a formula in a fallback font.

    A text with a formula can have only one font.
    """
    for text in figure.findobj(Text) if installed_fallbacks() else ():
        if any(map(is_wide, text.get_text())) and any(formula in text.get_text() for formula in formulas):
            text.set_fontfamily(installed_fallbacks())


@contextmanager
def outlined(figure: Figure, format: str) -> Iterator[None]:
    """Draws as outlines the CJK text whose font matplotlib would embed wrongly in this format.

    It writes every font as TrueType, which OpenType fonts such as Noto's are not. For EPS it also takes
    minutes over a font of that size.
    """
    texts = [text for text in figure.findobj(Text) if any(map(is_wide, text.get_text()))]
    if not (format == "eps" or (format == "pdf" and texts and not _first_fallback_is_truetype())):
        texts = []
    effects = [text.get_path_effects() for text in texts]
    for text, before in zip(texts, effects, strict=True):
        text.set_path_effects(before or [patheffects.Normal()])
    try:
        yield
    finally:
        for text, before in zip(texts, effects, strict=True):
            text.set_path_effects(before)


def _first_fallback_is_truetype() -> bool:
    wanted = font_manager.FontProperties(family=[*installed_fallbacks(), "DejaVu Sans"])
    table = font_manager.get_font(font_manager.findfont(wanted)).get_sfnt_table("maxp")
    return table is not None and table["version"] == _TRUETYPE
