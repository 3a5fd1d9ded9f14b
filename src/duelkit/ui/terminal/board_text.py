"""A battle's board as lines of styled text, with a health bar for each fighter on the field."""

import math
from collections.abc import Iterable

from rich.cells import cell_len, set_cell_size
from rich.text import Text

from duelkit.support.language import tr
from duelkit.ui.narration.badges import Badge
from duelkit.ui.narration.board import Board, health_text
from duelkit.ui.terminal.console import safe_text

_BAR_CELLS = 20
_MAX_NAME_CELLS = 26
_HALF_HEALTH = 0.5
_LOW_HEALTH = 0.2


def board_lines(board: Board, *, ascii_only: bool) -> list[Text]:
    """Return the round, the opposing side, the player's side and the coming turns, from top to bottom."""
    on_field = board.on_field(0) + board.on_field(1)
    widest_name = max((cell_len(_name_with_level(board, index)) for index in on_field), default=0)
    name_cells = min(_MAX_NAME_CELLS, widest_name)

    lines = [_round_line(board)]
    for side in (1, 0):
        if (heading := _side_heading(board, side)) is not None:
            lines.append(heading)
        for index in board.on_field(side):
            lines.append(_fighter_line(board, index, name_cells, ascii_only=ascii_only))
    if board.queue:
        lines.append(safe_text(tr("Next turns: "), "dim") + safe_text(board.queue_text()))
    return lines


def badges_text(badges: Iterable[Badge]) -> Text:
    """Return badges as coloured words in brackets, such as `[Fire] [Poisoned]`."""
    return Text(" ").join(safe_text(f"[{badge.text}]", f"white on {badge.color}") for badge in badges)


def _round_line(board: Board) -> Text:
    """Return the number of the round, with the badges of the whole field."""
    line = safe_text(f"-- {board.round_text()} --", "dim")
    if badges := board.condition_badges(None):
        return Text(" ").join([line, badges_text(badges)])
    return line


def _side_heading(board: Board, side: int) -> Text | None:
    """Return a side's name with its reserves, pools and badges; or None if that would only repeat a fighter's name."""
    team = board.team(side)
    notes = []
    if len(team) > len(board.on_field(side)):
        standing = sum(fighter.hp > 0 for fighter in team)
        notes.append(tr("{value} of {team} standing", value=standing, team=len(team)))
    notes.extend(board.pool_texts(side))
    notes.extend(badge.text for badge in board.condition_badges(side))

    name = safe_text(board.sides[side], "bold")
    if notes:
        return name + safe_text(f" ({', '.join(notes)})")
    is_named_after_its_only_fighter = len(team) == 1 and team[0].name == board.sides[side]
    return None if is_named_after_its_only_fighter else name


def _fighter_line(board: Board, index: int, name_cells: int, *, ascii_only: bool) -> Text:
    """Return a fighter's name, health, badges and announced move."""
    fighter = board.fighters[index]
    name = set_cell_size(_name_with_level(board, index), name_cells)
    line = safe_text(f"  {name} ")
    line += _health_bar(fighter.hp / fighter.max_hp, ascii_only=ascii_only)
    line += safe_text(f" {health_text(fighter.hp, fighter.max_hp):>7} ")
    if fighter.hp > 0:
        line += badges_text(board.badges(index))
    else:
        line += safe_text("down", "red")
    if intent := board.intent(index):
        line += safe_text(tr(" next: {intent}", intent=intent), "yellow")
    return line


def _name_with_level(board: Board, index: int) -> str:
    if not board.pack.look.show_levels:
        return board.name(index)
    return board.name(index) + tr(" Lv {level}", level=board.fighters[index].level)


def _health_bar(share: float, *, ascii_only: bool) -> Text:
    """Return a bar that is filled to `share`, from 0 to 1."""
    # Rounded towards the middle, so that the bar is empty or full only when the health really is.
    round_to_cells = math.ceil if share < _HALF_HEALTH else math.floor
    filled_cells = round_to_cells(share * _BAR_CELLS)
    filled = "#" if ascii_only else "█"
    empty = "." if ascii_only else "░"
    return Text(filled * filled_cells, _health_color(share)) + Text(empty * (_BAR_CELLS - filled_cells), "dim")


def _health_color(share: float) -> str:
    if share > _HALF_HEALTH:
        return "green"
    if share > _LOW_HEALTH:
        return "yellow"
    return "red"
