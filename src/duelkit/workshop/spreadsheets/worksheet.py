"""A sheet as a plain grid of cells, whichever kind of file it came from."""

import re
import unicodedata
from dataclasses import dataclass

from duelkit.engine.base.errors import Problem

Cell = str | int | float | bool | None
Row = list[Cell]
Grid = list[Row]

MAX_HEADER_ROW = 50  # a title and notes may come first, but the header must be within this many rows
_BYTE_ORDER_MARK = "\ufeff"
_NO_BREAK_SPACE = "\u00a0"
_MINUS_SIGN = "\u2212"
_CURLY_APOSTROPHE = "\u2019"
_INVISIBLE_CATEGORY = "Cf"  # Unicode's format characters, such as the zero-width space
# One of = + - @, or of their full-width forms. Any apostrophes before it are allowed for, so that escaping can nest.
_FORMULA_START = re.compile("'*\\s*[=+\\-@\uff1d\uff0b\uff0d\uff20]")


class UnreadableCell(str):
    """Stands in a grid for a cell that holds no usable value, such as `#REF!`. Its text says why.

    It is not raised at once, because the cell may be in a row or a column that is ignored.
    """


@dataclass(frozen=True)
class Worksheet:
    """One CSV file, or one tab of a workbook."""

    title: str  # the name of the file or of the tab
    label: str  # how messages refer to it
    rows: Grid
    delimiter: str = ""  # a workbook has none
    encoding_warning: Problem | None = None  # if its text may have been misread


def find_header(rows: Grid) -> int | None:
    """Return the index of the header: the first row with an `id` cell and another, or failing that with `id` alone."""
    candidates = [index for index, row in enumerate(rows[:MAX_HEADER_ROW]) if any(map(is_id_heading, row))]
    for index in candidates:
        filled_cells = [cell for cell in rows[index] if cell]
        if len(filled_cells) > 1:
            return index
    return candidates[0] if candidates else None


def is_id_heading(cell: Cell) -> bool:
    """Whether a cell says `id`, in any case."""
    return isinstance(cell, str) and cell.strip().strip(_BYTE_ORDER_MARK).lower() == "id"


def is_blank(cell: Cell) -> bool:
    """Whether a cell is empty, or holds only what cannot be seen."""
    return cell is None or (isinstance(cell, str) and not plain_text(cell))


def looks_like_formula(text: str) -> bool:
    """Whether a spreadsheet program might run this text as a formula, so that it must be escaped."""
    return _FORMULA_START.match(text) is not None


def column_letter(index: int) -> str:
    """Return the name that spreadsheet programs give a column: A for index 0, Z for 25, AA for 26."""
    earlier_alphabets, position = divmod(index, 26)
    letter = chr(ord("A") + position)
    if earlier_alphabets == 0:
        return letter
    return column_letter(earlier_alphabets - 1) + letter


def tidy_text(text: str) -> str:
    """Undo what spreadsheet programs do to a text unasked: to its line endings, its spaces and its accents."""
    text = text.replace("\r\n", "\n").replace(_NO_BREAK_SPACE, " ")
    return unicodedata.normalize("NFC", text).strip()


def plain_text(text: str) -> str:
    """Reduce a text to its plainest characters, for reading as a number or a word: full-width digits become ASCII."""
    normalised = unicodedata.normalize("NFKC", text)
    visible = "".join(char for char in normalised if unicodedata.category(char) != _INVISIBLE_CATEGORY)
    return visible.replace(_MINUS_SIGN, "-").replace(_CURLY_APOSTROPHE, "'").strip()


def as_id(text: str) -> str:
    """Spell a text as an id would be spelt: `Fire Imp` becomes `fire_imp`. The result may still not be a valid id."""
    return re.sub(r"[\s-]+", "_", plain_text(text).lower())
