"""Where the direction keys take the cursor, in a menu or on a page of text."""

from duelkit.ui.shell.commands import Key
from duelkit.ui.shell.screens import Menu, Screen

_LINES_PER_SCROLL = 3


def step_of(direction: Key) -> int:
    """Return 1 for right or down, and -1 for left or up."""
    return 1 if direction in (Key.RIGHT, Key.DOWN) else -1


def neighbouring_item(menu: Menu, cursor: int, direction: Key) -> int:
    """Return the index of the item next to the cursor in a direction. The cursor wraps around at the edges."""
    step = step_of(direction)
    if menu.style == "map":  # landmarks do not lie in rows, so the cursor takes them in order
        return (cursor + step) % len(menu.items)
    rows = menu.rows
    row_number = next(number for number, row in enumerate(rows) if cursor in row)
    row = rows[row_number]
    column = cursor - row.start
    if direction in (Key.LEFT, Key.RIGHT):
        return row[(column + step) % len(row)]
    new_row = rows[(row_number + step) % len(rows)]
    return new_row[min(column, len(new_row) - 1)]


def scroll_page(screen: Screen, lines_scrolled: int, direction: Key) -> int:
    """Return how many lines the page is from where it opened, after a press of up or down."""
    onward = Key.UP if screen.opens_at_end else Key.DOWN
    step = _LINES_PER_SCROLL if direction is onward else -_LINES_PER_SCROLL
    return max(0, min(len(screen.page) - 1, lines_scrolled + step))
