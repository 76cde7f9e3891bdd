"""The papers' claims and users' own, found by name and checked."""

import re
import runpy
import sys
import traceback
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext, redirect_stdout
from difflib import get_close_matches
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from typing import TYPE_CHECKING, TypeVar

from nestsym.claims.cross_checks import DEFAULT_DIGITS, MOST_DIGITS
from nestsym.claims.entries import MADE_BY, Claim, Entry
from nestsym.claims.judging import judge
from nestsym.claims.results import Result
from nestsym.claims.sharing import from_both_ends
from nestsym.digits import checked_digits
from nestsym.errors import InputError

if TYPE_CHECKING:
    from nestsym.report.explanations import Explanation

PAPERS = {
    "wu": "Wu, Shi, Zhang and Mariani, “The mathematics of non-linear metrics for nested networks”",
    "valdano": "Valdano and Arenas, “Exact rank-reduction of network models”",
}
_WORTH_SHARING = 20
_Outcome = TypeVar("_Outcome")


def _place(entry: Entry) -> tuple[float, int]:
    """Numbered equations in order, each followed by its correction; then the prose claims."""
    number = re.match(r"\w+\.(\d+)(\.|$)", entry.id)
    return (int(number[1]), len(entry.id)) if number else (float("inf"), 0)


def _distinct(entries: list[Entry], source: object) -> list[Entry]:
    first: dict[str, Entry] = {}
    for entry in entries:
        if first.setdefault(entry.id, entry) is not entry:
            raise InputError(f"{source}, line {entry.line}: two claims have the id {entry.id}")
    return entries


@cache
def paper_entries(paper: str) -> tuple[Entry, ...]:
    package = import_module(f"nestsym.proofs.{paper}")
    for module in iter_modules(package.__path__):
        import_module(f"{package.__name__}.{module.name}")
    made = (MADE_BY[name] for name in MADE_BY if name.startswith(f"{package.__name__}."))
    return tuple(sorted(_distinct([e for entries in made for e in entries], paper), key=_place))


def file_entries(path: Path) -> list[Entry]:
    """Run a user's file, and return the claims that it made."""
    if not path.is_file():
        raise InputError(f"{path}: no such file")
    name = f"claims in {path.resolve()}"
    try:
        with _users_code(path):
            runpy.run_path(str(path), run_name=name)
    finally:
        entries = MADE_BY.pop(name, [])
    for entry in entries:
        entry.source = path
    if not entries:
        raise InputError(f"{path} makes no Claim")
    return _distinct(entries, path)


@contextmanager
def _users_code(path: Path) -> Iterator[None]:
    """What it prints is kept out of the results, and a fault in it is a message with the line."""
    try:
        with redirect_stdout(sys.stderr):
            yield
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(path)]
        place = f"{path}, line {lines[-1]}" if lines else str(path)
        raise InputError(f"{place}: {type(error).__name__}: {error}") from error


def claim(name: str) -> Entry:
    """The catalogue's entry with this id, such as `wu.17`."""
    paper = name.partition(".")[0].lower()
    for entry in paper_entries(paper) if paper in PAPERS else ():
        if entry.id == name.lower():
            return entry
    known = [*PAPERS, *(entry.id for paper in PAPERS for entry in paper_entries(paper))]
    containing = [other for other in known if name.lower() in other]
    nearest = dict.fromkeys([*containing[:3], *get_close_matches(name.lower(), known, 3, 0.3)])
    hint = f"; the nearest names are {', '.join(nearest)}" if nearest else ""
    raise InputError(f"there is no claim {name!r}{hint}")


def select(names: Iterable[str | Path | Entry]) -> list[Entry]:
    """The entries of the claims, papers and `.py` files named; the whole catalogue if none is."""
    chosen: list[Entry] = []
    for name in list(names) or PAPERS:
        if isinstance(name, Entry):
            chosen.append(name)
        elif isinstance(name, Path) or name.lower().endswith(".py"):
            chosen += file_entries(Path(name))
        else:
            chosen += paper_entries(name.lower()) if name.lower() in PAPERS else [claim(name)]
    return list(dict.fromkeys(chosen))


def _run_on(entry: Entry, work: Callable[[Entry], _Outcome]) -> _Outcome:
    with _users_code(entry.source) if entry.source else nullcontext():
        return work(entry)


def _with_corrections(entries: Iterable[Entry]) -> list[Entry]:
    """The entries, and beside each erratum its correction."""
    pairs = ((e.corrects, e, e.correction) if isinstance(e, Claim) else (e,) for e in entries)
    return list(dict.fromkeys(filter(None, (entry for pair in pairs for entry in pair))))


def verify(*names: str | Path | Entry, digits: int = DEFAULT_DIGITS) -> list[Result]:
    """Check claims, papers or files of claims. A file is run as Python."""
    checked_digits(digits, MOST_DIGITS)
    return [_run_on(entry, lambda chosen: judge(chosen, digits)) for entry in select(names)]


def latex(*names: str | Path | Entry, style: str = "formula") -> str:
    """Checked claims as LaTeX: each `formula`, its `derivation`, or `macros` that name them."""
    from nestsym.report.manuscript import manuscript_latex

    results = verify(*names)
    for caution in filter(None, (result.caution for result in results)):
        warnings.warn(caution, stacklevel=2)
    return manuscript_latex(results, style)


def _by_name(work: Callable[[Entry], _Outcome], name: str) -> _Outcome:
    return work(claim(name))


def for_each(
    work: Callable[[Entry], _Outcome], entries: list[Entry], progress: Callable[[str], None]
) -> list[_Outcome]:
    """`work` on each entry; on two cores if they are many of the catalogue's.

    So `work` must be importable, and what it returns must be plain data.
    """
    if len(entries) < _WORTH_SHARING or any(entry.source for entry in entries):
        outcomes: list[_Outcome] = []
        for entry in entries:
            progress(f"{entry.id} ({len(outcomes) + 1} of {len(entries)})")
            outcomes.append(_run_on(entry, work))
        return outcomes
    return from_both_ends(partial(_by_name, work), [entry.id for entry in entries], progress)


def _explained(entry: Entry) -> "Explanation":
    from nestsym.report.explanations import explain

    return explain(judge(entry, DEFAULT_DIGITS))


def explanations(names: Iterable[str], progress: Callable[[str], None]) -> list["Explanation"]:
    """The named claims, checked and laid out for reading. An erratum comes with its correction."""
    return for_each(_explained, _with_corrections(select(names)), progress)
