"""Text for LaTeX, which compiles under pdflatex with no package whatever characters it holds."""

import re
import unicodedata
from collections.abc import Collection

from wrsn.common.wording import is_wide, one_line
from wrsn.report.labels.formulas import pieces

_MATH = {
    **{
        letter: "\\" + unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda")
        for letter in "αβγδεζηθικλμνξπρστυφχψω"
    },
    **{
        letter: "\\" + unicodedata.name(letter).split()[-1].title().replace("Lamda", "Lambda")
        for letter in "ΓΔΘΛΞΠΣΥΦΨΩ"
    },
    **{digit: f"^{value}" for value, digit in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")},
    **{digit: f"_{value}" for value, digit in enumerate("₀₁₂₃₄₅₆₇₈₉")},
    "ς": r"\varsigma", "ϑ": r"\vartheta", "ϕ": r"\phi", "ϵ": r"\epsilon", "µ": r"\mu", "∆": r"\Delta",
    "≥": r"\geq", "≤": r"\leq", "≠": r"\neq", "≈": r"\approx", "∼": r"\sim", "∝": r"\propto", "∈": r"\in",
    "×": r"\times", "−": "-", "±": r"\pm", "⋅": r"\cdot", "∞": r"\infty", "√": r"\surd", "∑": r"\Sigma",
    "∂": r"\partial", "∇": r"\nabla", "ℓ": r"\ell", "′": "'", "⁻": "^-", "⁺": "^+",
    "↑": r"\uparrow", "↓": r"\downarrow", "†": r"\dagger", "‡": r"\ddagger",
    "→": r"\rightarrow", "←": r"\leftarrow", "↔": r"\leftrightarrow", "⇒": r"\Rightarrow",
}  # fmt: skip
# LaTeX knows these, but stops at them in its default font encoding.
_ONLY_IN_T1 = {
    **{letter: rf"\k{{{base}}}" for letter, base in zip("ąęįǫųĄĘĮǪŲ", "aeiouAEIOU", strict=True)},
    "ð": r"\dh", "Ð": r"\DH", "þ": r"\th", "Þ": r"\TH", "đ": r"\dj", "Đ": r"\DJ", "ŋ": r"\ng", "Ŋ": r"\NG",
    "«": r"\guillemotleft", "»": r"\guillemotright", "‹": r"\guilsinglleft", "›": r"\guilsinglright",
    "„": r"\quotedblbase", "‚": r"\quotesinglbase", "˛": r"\k{}",
}  # fmt: skip
_LATEX = {
    **{character: "\\" + character for character in "&%$#_{}"},
    # After a row's closing \\, a bare [ or * would be read as its argument.
    **{character: "{" + character + "}" for character in "[]*"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "`": r"\textasciigrave{}",
    '"': r"\texttt{\char34}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "–": "--",
    **dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True)),  # Greek letters that look like Latin ones
    **{character: f"${formula}$" for character, formula in _MATH.items()},
    **{character: rf"{{\fontencoding{{T1}}\selectfont{name}}}" for character, name in _ONLY_IN_T1.items()},
}


def latex_text(text: str, formulas: Collection[str] = ()) -> str:
    """Text that LaTeX prints as typed, but for `formulas`, which it sets as math."""
    parts = pieces(one_line(text), formulas)
    return "".join(_formula(part) if index % 2 else _escaped(part) for index, part in enumerate(parts))


def latex_file(source: str) -> str:
    """`source` after a stand-in for each character beyond ASCII, used if the document has no other."""
    characters = sorted(character for character in set(source) if not character.isascii())
    lines = [_stand_in(character) for character in characters if not is_wide(character)]
    # The CJK package would print a stand-in in place of its own character.
    if wide := [_stand_in(character) for character in characters if is_wide(character)]:
        lines += [r"\ifdefined\CJKfamily\else", *wide, r"\fi"]
    return "\n".join([*lines, source])


def _stand_in(character: str) -> str:
    name = rf"\csname u8:\detokenize{{{character}}}\endcsname"
    return rf"\expandafter\providecommand{name}{{{{[}}U+{ord(character):04X}{{]}}}}%"


def _escaped(text: str) -> str:
    parts = re.split(r"(?<=-)(?=-)", unicodedata.normalize("NFC", text))
    escaped = "{}".join("".join(_LATEX.get(character, character) for character in part) for part in parts)
    return re.sub(r"(?<=\d) (?=\\%|[pnmkM]?(?:J|W|m|s|d|h|bit)\b)", "~", escaped)  # a number keeps its unit


def _formula(formula: str) -> str:
    """A formula for LaTeX, without the few characters that matplotlib takes and LaTeX does not."""
    escaped = re.sub(r"(?<!\\)[%#&]", r"\\\g<0>", formula)
    return "".join(f"{{{_MATH[character]}}}" if character in _MATH else character for character in escaped)
