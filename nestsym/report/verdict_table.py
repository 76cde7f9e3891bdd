"""The table that `nestsym verify` prints."""

from collections import Counter
from collections.abc import Iterator, Sequence
from textwrap import wrap
from typing import Any

Row = dict[str, Any]


def cross_check_words(report: dict[str, Any] | None) -> str:
    if not report:
        return ""
    parts = [f"{report['cases']} cases, {report['digits']} digits"] if report["cases"] else []
    if report.get("slow_cases"):
        parts.append(f"{report['slow_cases']} slow, {report['slow_digits']} digits")
    return "; ".join(parts)


def _remarks(row: Row) -> Iterator[str]:
    if row["requires"]:
        yield f"requires {' and '.join(row['requires'])}"
    if row["verdict"] == "refuted":
        values = ", ".join(f"{name} = {value}" for name, value in row["counterexample"].items())
        yield f"false at {values}" if values else "false"
        if row["correction"]:
            yield f"see {row['correction']}"
    if row["misprint"]:
        yield f"misprint: {row['misprint']}"
    if row["reason"]:
        yield row["reason"]


def tally_words(verdicts: Sequence[str]) -> str:
    counts = ", ".join(f"{count} {verdict}" for verdict, count in Counter(verdicts).most_common())
    return f"{len(verdicts)} {'entry' if len(verdicts) == 1 else 'entries'}: {counts}"


def verdict_table(rows: Sequence[Row], width: int) -> str:
    """One line for each result, with what it says and any remarks folded beneath it."""
    names = max(len("claim"), *(len(row["id"]) for row in rows))
    lines = [f"{'claim':{names}}  {'verdict':11}  cross-check"]
    for row in rows:
        checked = "" if row["verdict"] == "refuted" else cross_check_words(row["cross_check"])
        lines.append(f"{row['id']:{names}}  {row['verdict']:11}  {checked}".rstrip())
        for remark in filter(None, (row["says"], "; ".join(_remarks(row)))):
            lines += wrap(remark, width, initial_indent="    ", subsequent_indent="    ")
    lines += ["", tally_words([row["verdict"] for row in rows]) + "."]
    if failed := [row["id"] for row in rows if not row["ok"]]:
        lines.append(f"Unsettled, or refuted without a correction: {', '.join(failed)}.")
    elif any(row["verdict"] == "refuted" for row in rows):
        lines.append("Each refuted entry has an exact counterexample and a proved correction.")
    return "\n".join(lines)
