"""What the usual column headings mean, and finding a column that a user names."""

import re
from collections.abc import Sequence
from typing import Literal

from nestsym.errors import InputError
from nestsym.reading.table import listed

Role = Literal["rows", "columns", "values", "names", "time"]

_WORDS: dict[Role, str] = {
    "values": "value values val weight weights count counts volume amount exports export freq "
    "frequency visits interactions strength quantity rca mcp presence",
    "rows": "row rows source from country countries exporter origin reporter location region "
    "city firm plant plants host hosts resource prey lower site sites island user iso iso3",
    "columns": "col cols column columns target to product products commodity sector section "
    "industry activity technology sitc hs hs4 hs6 pollinator pollinators visitor animal animals "
    "insect bird disperser parasite parasites consumer predator higher item",
    "names": "id name names label code index idx species taxon node node1 node2 vertex unnamed",
    "time": "year date month period time",
}
_ROLE_OF_WORD = {word: role for role, words in _WORDS.items() for word in words.split()}
_FILLERS = {"trade", "total", "usd", "of", "number", "connection", "interaction", "edge", "link"}
_LETTER_HEADINGS = [("i", "j"), ("u", "v")]


def role_of(heading: str) -> Role | None:
    """`Exporter ID` names rows. `plant 7` and `Turdus merula` mean nothing here."""
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading).lower())
    roles = {_ROLE_OF_WORD.get(word) for word in words if word not in _FILLERS}
    return None if None in roles else next((role for role in _WORDS if role in roles), None)


def heads_long_table(headings: Sequence[str]) -> bool:
    if len(headings) <= 3 and tuple(name.lower() for name in headings[:2]) in _LETTER_HEADINGS:
        return True
    roles = [role_of(heading) for heading in headings[:40]]
    if len(headings) <= 3 and roles[:2] == ["names", "names"]:
        return True
    known = set(roles) & {"rows", "columns", "values"}
    if len(known) >= 2:
        # A wide table may have a product called Animal Products, but not mostly such names.
        return 3 * roles.count(None) <= 2 * len(roles)
    return len(headings) == 3 and roles[2] == "values" != roles[1]


def column_called(choice: str | int, headings: Sequence[str], option: str) -> int:
    """The position of the column with that heading, in any letter case, or with that number."""
    wanted = " ".join(str(choice).split())
    for spelling in (str, str.casefold):
        found = [at for at, name in enumerate(headings) if spelling(name) == spelling(wanted)]
        if len(found) > 1:
            raise InputError(f"{option}: several columns are called {wanted!r}; give its number")
        if found:
            return found[0]
    if wanted.isdecimal() and 1 <= int(wanted) <= len(headings):
        return int(wanted) - 1
    raise InputError(f"{option}: there is no column {wanted!r}; the columns are {listed(headings)}")
