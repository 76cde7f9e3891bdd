"""Limits for the terminal: what survives, what vanishes and how fast, then the rankings."""

from collections.abc import Iterator, Sequence
from itertools import groupby, islice

from nestsym.nested.limits import Limits
from nestsym.report.limits_words import decay_text, lines, places_text, short_number_text

_NAMES_IN_A_LINE = 2


def summary(limits: Limits, most: int | None) -> str:
    """Each list is cut at `most` lines."""
    paragraphs = [
        _survival(limits),
        _vanishing(limits, most),
        _ratios(limits, most),
        _ranking(limits, "row", "fitness", most),
        _ranking(limits, "column", "complexity", most),
        _remarks(limits),
    ]
    return "\n\n".join(filter(None, map("\n".join, paragraphs)))


def _survival(limits: Limits) -> Iterator[str]:
    top = [block for block in limits.blocks if block.survives]
    rows, columns = sum(len(b.rows) for b in top), sum(len(b.columns) for b in top)
    height, width = limits.shape
    metric = limits.metric.upper()
    if rows == height:
        yield f"{metric}: all scores survive ({_count(height, 'row')}, {_count(width, 'column')})."
    else:
        yield (
            f"{metric}: the scores of {rows:,} of {height:,} rows and {columns:,} of {width:,} "
            "columns survive; the others tend to 0."
        )
    if not limits.is_determined:
        yield (
            f"The matrix does not determine the scale between the {len(top):,} surviving blocks: "
            "it depends on the start, and Eq. 1 may alternate for ever."
        )


def _vanishing(limits: Limits, most: int | None) -> Iterator[str]:
    top = limits.blocks[-1]
    vanishing = (block for block in reversed(limits.blocks) if not block.survives)
    tiers = [
        list(tier) for _, tier in groupby(vanishing, lambda b: (b.growth, b.power, b.log_powers))
    ]
    if not tiers:
        return
    step = "sweeps (a sweep is two steps of Eq. 1)" if limits.metric == "fcm" else "steps"
    yield f"Vanishing, slowest first, after n {step}:"
    table = [("rate", "rows", "columns")]
    for tier in tiers[:most]:
        rows = _listed([name for block in tier for name in block.rows], most and _NAMES_IN_A_LINE)
        columns = _listed([name for b in tier for name in b.columns], most and _NAMES_IN_A_LINE)
        table.append((decay_text(tier[0], top), rows, columns))
    yield from _aligned(table, len(tiers))


def _ratios(limits: Limits, most: int | None) -> Iterator[str]:
    if limits.staircase and limits.shape[0] > 1:
        ratios = limits.staircase.limit_ratios(limits.metric)
        yield "The matrix is perfectly nested. F_i/F_(i+1), from the least fit row up, tends to"
        yield "  " + _listed(ratios, most)


def _ranking(limits: Limits, side: str, score: str, most: int | None) -> Iterator[str]:
    has_blocks = len(limits.blocks) > 1
    table = [("rank", side, score, *(("block", "within block") if has_blocks else ()))]
    for line in islice(lines(limits, side), most):
        limit, within = (short_number_text(x, limits.digits) for x in (line.limit, line.score))
        block = (str(line.block_number), within or "unknown") if has_blocks else ()
        name = _printable(line.rank.name)
        table.append((places_text(line.rank), name, limit or "undetermined", *block))
    yield f"Limits of the {score}, with mean 1:"
    yield from _aligned(table, limits.shape[0 if side == "row" else 1])


def _remarks(limits: Limits) -> Iterator[str]:
    statuses = {rank.status for ranks in limits.ranks for rank in ranks.values()}
    if "tied" in statuses:
        yield "A rank with = is a tie."
    if "unresolved" in statuses:
        yield "A rank with ? is a range: the order in it depends on the start, or is too close."
    if loose := [str(k) for k, block in enumerate(limits.blocks, 1) if not block.certified]:
        yield f"Not certified to {limits.digits} digits: block {_listed(loose, 10)}."
    else:
        yield "Fractions are exact, and decimals are certified (last digit ±1)."


def _aligned(table: Sequence[Sequence[str]], total: int) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for cells in table:
        yield "  " + "  ".join(map(str.ljust, cells, widths)).rstrip()
    if hidden := total - len(table) + 1:
        yield f"  and {hidden:,} more (--all shows them)"


def _listed(items: Sequence[object], most: int | None) -> str:
    more = f" and {len(items) - most:,} more" if most and len(items) > most else ""
    return ", ".join(_printable(str(item)) for item in items[:most]) + more


def _printable(name: str) -> str:
    return name if name.isprintable() else repr(name)


def _count(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
