"""Escape text for LaTeX, Markdown and the terminal, and typeset the names of symbols."""

import re
import unicodedata

from symbound.language.alphabet import GREEK

# The other capitals look like Latin ones, and LaTeX has no commands for them.
_GREEK = (*GREEK, "Gamma", "Delta", "Theta", "Lambda", "Xi", "Pi", "Sigma", "Upsilon", "Phi", "Psi", "Omega")
_LATEX = {
    **{c: "\\" + c for c in "&%#${}"},
    "_": r"\textunderscore{}", "\\": r"\textbackslash{}", "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", '"': "''", "`": r"\`{}",
    "[": "{[}", "]": "{]}", "–": "--", "—": "---", "’": "'", "‘": "`", "“": "``", "”": "''",
    "ß": r"\ss{}", "ø": r"\o{}", "Ø": r"\O{}", "æ": r"\ae{}", "Æ": r"\AE{}", "œ": r"\oe{}", "ł": r"\l{}",
    "Œ": r"\OE{}", "ı": r"\i{}", "¿": "?`", "¡": "!`", "§": r"\S{}", "×": r"$\times$", "·": r"$\cdot$",
    "−": "$-$", "≤": r"$\le$", "≥": r"$\ge$", "≈": r"$\approx$", "→": r"$\to$", "∈": r"$\in$",
    **{c: rf"{{\fontencoding{{T1}}\selectfont {c}}}" for c in "ąĄęĘįĮųŲđĐðÐþÞ«»„"},
    "Ł": r"\L{}", "±": r"$\pm$", "°": r"$^\circ$", "µ": r"$\mu$", "²": "$^2$", "³": "$^3$", "…": r"\dots{}",
}  # fmt: skip
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0323\u0326\u0331",
        "`'^~=u.\"rHvcdcb",
    )
)
_ABOVE = 230  # Unicode's combining class


def latex_text(text: str) -> str:
    """Escape text so that LaTeX prints it as it is."""
    written = "".join(map(_latex_character, unicodedata.normalize("NFC", text)))
    # A very long word, such as a file name, must be able to break.
    return re.sub(
        r"([A-Za-z0-9]{20})(?=[A-Za-z0-9]{5})|(\\textunderscore\{\})", r"\g<0>\\allowbreak{}", written
    )


def _latex_character(character: str) -> str:
    if character in _LATEX:
        return _LATEX[character]
    if character.isspace():
        return " "
    if character.isascii() and character.isprintable():
        return character
    letter, *accents = list(unicodedata.normalize("NFD", character))
    if letter.isascii() and accents and all(accent in _ACCENTS for accent in accents):
        return _accented(letter, accents)
    greek = re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w+)", unicodedata.name(character, ""))
    if greek:
        name = greek[2].lower().replace("lamda", "lambda")
        name = name.capitalize() if greek[1] == "CAPITAL" else name
        if name in _GREEK:
            return f"$\\{name}$"
    return f"{{[}}U+{ord(character):04X}{{]}}\\allowbreak{{}}"


def _accented(letter: str, accents: list[str]) -> str:
    """Return LaTeX for an accented letter. TeX cannot stack accents in text, so a second is overlaid."""
    above = [accent for accent in accents if unicodedata.combining(accent) == _ABOVE]
    height = 0.95 if letter.isupper() else 0.45
    for accent in (*above[:1], *(accent for accent in accents if accent not in above)):
        letter = f"\\{_ACCENTS[accent]}{{{letter}}}"
    for accent in above[1:]:
        raised = rf"\raisebox{{{height}ex}}{{\{_ACCENTS[accent]}{{}}}}"
        letter = rf"\mbox{{\ooalign{{{letter}\cr\hidewidth{raised}\hidewidth}}}}"
    return letter


def markdown_text(text: str) -> str:
    """Escape text so that Markdown prints it as it is."""
    return re.sub(r"[\\`*_{}\[\]<>#|$&~@^]", r"\\\g<0>", terminal_text(text))


def terminal_text(text: str) -> str:
    """Replace each unprintable character by a space."""
    return "".join(character if character.isprintable() else " " for character in text)


def terminal_name(name: str) -> str:
    """Write a name with its Greek letter: delta as δ, and theta1 as θ1."""
    name = _spelled_out(name)
    stem = re.split("[^A-Za-z]", name)[0]
    if stem not in _GREEK:
        return name
    case = "CAPITAL" if stem[0].isupper() else "SMALL"
    letter = unicodedata.lookup(f"GREEK {case} LETTER {stem.upper().replace('LAMBDA', 'LAMDA')}")
    return letter + name[len(stem) :]


def latex_name(name: str) -> str:
    """Write a name in LaTeX: w0 as w_0, theta as the Greek letter, and v_w1 with w_1 as its subscript."""
    name = _spelled_out(name)
    primes = len(name) - len(name.rstrip("'"))
    match = re.fullmatch(
        r"([A-Za-z]+)(?:([0-9]+(?:_[0-9]+)?)|_([A-Za-z0-9]+'*))?", name[: len(name) - primes]
    )
    if match is None:
        return rf"\text{{{latex_text(name)}}}"
    stem = match[1]
    written = "\\" + stem if stem in _GREEK else stem if len(stem) == 1 else rf"\mathit{{{stem}}}"
    subscript = (match[2] or "").replace("_", ",") or (
        match[3] and (match[3] if match[3][0].isdigit() else latex_name(match[3]))
    )
    return written + "'" * primes + (f"_{{{subscript}}}" if subscript else "")


def _spelled_out(name: str) -> str:
    return re.sub(r"^eps(?![A-Za-z])", "epsilon", name)
