"""What a user can say about a table where the file does not make it clear."""

from dataclasses import dataclass

from nestsym.errors import InputError

LAYOUTS = ("matrix", "long")
DECIMAL_MARKS = (".", ",")


@dataclass(frozen=True)
class TableOptions:
    """`None` leaves a choice to the reader. A column is given by its name, or its number from 1.

    Each field is the command-line option of the same name; docs/tables.md describes them.
    """

    layout: str | None = None
    rows: str | int | None = None
    columns: str | int | None = None
    values: str | int | None = None
    where: tuple[tuple[str, str], ...] = ()
    sheet: str | int | None = None
    header: bool | None = None
    row_names: bool | None = None
    skip: int = 0
    delimiter: str | None = None
    decimal: str | None = None
    encoding: str = "utf-8"
    missing_as_zero: bool = False

    def __post_init__(self) -> None:
        if self.layout not in (None, *LAYOUTS):
            raise InputError(f"the layout must be 'matrix' or 'long', not {self.layout!r}")
        if self.decimal not in (None, *DECIMAL_MARKS):
            raise InputError(f"the decimal mark must be '.' or ',', not {self.decimal!r}")
        if self.delimiter is not None and (len(self.delimiter) != 1 or self.delimiter in '"\r\n'):
            raise InputError(f"the delimiter must be one character, not {self.delimiter!r}")
        if self.skip < 0:
            raise InputError(f"cannot skip {self.skip} lines")
        if self.layout == "matrix" and self.chooses_long_columns:
            raise InputError("--columns and --values are for a long table, not --layout matrix")

    @property
    def chooses_long_columns(self) -> bool:
        return self.columns is not None or self.values is not None


DEFAULT_OPTIONS = TableOptions()
