"""How the name of a symbol is spelt in LaTeX: `Delta_1` is Greek, with a subscript."""

import re

GREEK = (
    *("alpha", "beta", "gamma", "delta", "epsilon", "zeta", "eta", "theta", "iota", "kappa"),
    *("lambda", "mu", "nu", "xi", "pi", "rho", "sigma", "tau", "upsilon", "phi", "chi", "psi"),
    *("omega", "Gamma", "Delta", "Theta", "Lambda", "Xi", "Pi", "Sigma", "Upsilon", "Phi", "Psi"),
    *("Omega", "varepsilon", "vartheta", "varphi", "varrho", "varsigma", "varpi", "varkappa"),
)
LETTERS = frozenset({*GREEK, "ell", "hbar"})
# `\bar{x}` is named xbar, and `x^*` xstar.
ACCENTS = ("bar", "hat", "tilde", "mathcal")
# In LaTeX these, followed by a bracket, would be taken for functions.
FUNCTION_LETTERS = frozenset({"f", "g", "Gamma", "zeta", "Theta", "O", "o", "Omathcal"})


def _letter(name: str) -> str | None:
    if name in LETTERS:
        return "\\" + name
    if len(name) == 1 and name.isalpha():
        return name
    for accent in ACCENTS:
        if name.endswith(accent) and (letter := _letter(name.removesuffix(accent))):
            return rf"\{accent}{{{letter}}}"
    return None


def _subscript(part: str) -> str:
    short = part.isdigit() or (len(part) == 2 and part.isalnum())
    return _letter(part) or (part if short else rf"\mathrm{{{part}}}")


def name_as_latex(name: str) -> str:
    stem = name.rstrip("'")
    primes = name[len(stem) :]
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9]*(_[A-Za-z0-9]+)*", stem):
        return r"\mathit{" + re.sub(r"([_#%&$])", r"\\\1", stem) + "}" + primes
    head, *parts = stem.split("_")
    starred = not primes and head.endswith("star") and _letter(head.removesuffix("star"))
    subscript = f"_{{{','.join(map(_subscript, parts))}}}" if parts else ""
    if starred:
        return f"{starred}{subscript}^{{*}}"
    return (_letter(head) or rf"\mathit{{{head}}}") + subscript + primes
