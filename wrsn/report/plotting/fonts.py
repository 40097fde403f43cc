"""An installed font for the characters that a style's own fonts lack, such as Chinese ones."""

import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

import matplotlib as mpl
from matplotlib import font_manager, patheffects
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text

from wrsn.common.wording import is_wide
from wrsn.errors import MissingFontWarning

# Song faces go with Times. Among them, TrueType fonts come first, because a PDF can embed those.
_PREFERRED = (
    "SimSun", "Songti SC", "AR PL SungtiL GB", "AR PL UMing CN", "Noto Serif CJK SC", "Source Han Serif SC",
    "Noto Serif CJK JP", "Microsoft YaHei", "PingFang SC", "Noto Sans CJK SC", "Noto Sans CJK JP",
)  # fmt: skip
_PLACEHOLDERS = ("Last Resort", "LastResort", ".LastResort")  # fonts that draw a box for every character
_TRUETYPE = (1, 0)  # the version of a font's "maxp" table, if its outlines are TrueType's
_SHOWN_CHARACTERS = 8


@contextmanager
def fonts_for(text: str, *, first: bool = False) -> Iterator[str]:
    """Adds a font for those characters of `text` that need one. Gives those that no installed font has.

    A label with a formula is set in the first font alone, so for that the added one must come `first`.
    """
    families = list(mpl.rcParams["font.family"])
    needed = frozenset(character for character in text if character.isprintable() and not character.isascii())
    for font in _fonts(families) if needed else ():
        needed = _lacking(font, needed)
    added, lacking = _covering(needed) if needed else ([], "")
    with (
        mpl.rc_context({"font.family": added + families if first else families + added}),
        quiet_about(lacking),
    ):
        yield lacking


@contextmanager
def quiet_about(lacking: str) -> Iterator[None]:
    """Holds back matplotlib's warning for each of these characters, as `warn_of` speaks for them all."""
    with warnings.catch_warnings():
        if lacking:
            warnings.filterwarnings("ignore", f"Glyph ({'|'.join(str(ord(each)) for each in lacking)}) ")
            warnings.filterwarnings("ignore", "Matplotlib currently does not support .* natively")
        yield


def warn_of(lacking: str) -> None:
    """One message for all the characters that no font has."""
    if not lacking:
        return
    remedy = "Install a font that has them"
    if any(map(is_wide, lacking)):
        remedy = (
            "Install a CJK font such as Noto Serif CJK"
            " (on Debian or Ubuntu: apt install fonts-noto-cjk; on Fedora: google-noto-serif-cjk-fonts)"
        )
    cause = f"No installed font has characters such as {lacking[:_SHOWN_CHARACTERS]}, so figures show boxes"
    warnings.warn(f"{cause}. {remedy}, and draw them again.", MissingFontWarning, stacklevel=2)


def own_fonts_first(figure: Figure, families: list[str], formulas: Iterable[str]) -> None:
    """Undoes `first` for the texts that hold no formula, and those that need no added font."""
    added = [family for family in mpl.rcParams["font.family"] if family not in families]
    for text in figure.findobj(Text) if added else ():
        if text.get_text().isascii() or not any(formula in text.get_text() for formula in formulas):
            text.set_fontfamily(families + added)


@contextmanager
def outlined(figure: Figure, format: str) -> Iterator[None]:
    """Draws as outlines the CJK text whose font matplotlib would embed wrongly in this format.

    It writes every font as TrueType, which OpenType fonts such as Noto's are not. For EPS it also takes
    minutes over a font of that size.
    """
    texts = [text for text in figure.findobj(Text) if any(map(is_wide, text.get_text()))]
    if format == "pdf":
        texts = [text for text in texts if not all(map(_is_truetype, _fonts(text.get_fontfamily())))]
    elif format != "eps":
        texts = []
    effects = [text.get_path_effects() for text in texts]
    for text, before in zip(texts, effects, strict=True):
        text.set_path_effects(before or [patheffects.Normal()])
    try:
        yield
    finally:
        for text, before in zip(texts, effects, strict=True):
            text.set_path_effects(before)


def _fonts(families: Iterable[str]) -> Iterator[FT2Font]:
    """Those of these families that are installed."""
    for family in families:
        with suppress(ValueError):
            wanted = font_manager.FontProperties(family=[family])
            yield font_manager.get_font(font_manager.findfont(wanted, fallback_to_default=False))


def _lacking(font: FT2Font, characters: frozenset[str]) -> frozenset[str]:
    return frozenset(character for character in characters if not font.get_char_index(ord(character)))


def _is_truetype(font: FT2Font) -> bool:
    table = font.get_sfnt_table("maxp")
    return table is not None and table["version"] == _TRUETYPE


@cache
def _covering(characters: frozenset[str]) -> tuple[list[str], str]:
    """Families that between them have these characters, and the characters that none has."""
    chosen = []
    for family, path in installed_fonts().items():
        if (rest := _lacking(font_manager.get_font(path), characters)) != characters:
            chosen.append(family)
            characters = rest
        if not characters:
            break
    return chosen, "".join(sorted(characters, key=lambda each: (not each.isalpha(), each)))


@cache
def installed_fonts() -> dict[str, str]:
    """A file of each family, in the order in which to try them."""
    # matplotlib lists the fonts once and keeps the list, so it misses any that was installed since.
    known = {font.fname for font in font_manager.fontManager.ttflist}
    for path in sorted(set(font_manager.findSystemFonts()) - known):
        with suppress(OSError, RuntimeError, ValueError):  # it cannot read every kind of font
            font_manager.fontManager.addfont(path)
    paths = {
        font.name: font.fname
        for font in font_manager.fontManager.ttflist
        if not font.name.startswith(_PLACEHOLDERS) and Path(font.fname).is_file()
    }
    return {family: paths[family] for family in (*_PREFERRED, *sorted(paths)) if family in paths}
