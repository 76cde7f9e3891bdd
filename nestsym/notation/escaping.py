"""A user's text, kept as text in LaTeX."""

import unicodedata

_SPECIAL = str.maketrans(
    {
        **{character: "\\" + character for character in "#$%&_{}"},
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        # After a line break in a table, these would be read as options of the break.
        "[": "{[}",
        "*": "{*}",
        "“": "``",
        "”": "''",
        "\n": " ",
        "\r": " ",
    }
)


def _raised_or_lowered(character: str) -> str:
    kind = unicodedata.decomposition(character).partition(" ")[0]
    command = {"<super>": r"\textsuperscript", "<sub>": r"\textsubscript"}.get(kind)
    plain = unicodedata.normalize("NFKC", character)
    return f"{command}{{{latex_text(plain)}}}" if command else character


def latex_text(text: str) -> str:
    """Special characters are escaped, and those that pdflatex lacks are spelled as commands."""
    escaped = text.translate(_SPECIAL)
    if escaped.isascii():
        return escaped
    from pylatexenc.latexencode import unicode_to_latex

    options = {"unknown_char_policy": _raised_or_lowered, "unknown_char_warning": False}
    return str(unicode_to_latex(escaped, non_ascii_only=True, **options))
