import math
from collections.abc import Iterable
from typing import TextIO

from rich.cells import cell_len, set_cell_size
from rich.padding import Padding
from rich.text import Text

from duelkit.support.language import tr
from duelkit.ui.narration.board import Badge, Board, health_text
from duelkit.ui.narration.spoken import party_in_words
from duelkit.ui.shell.commands import Key
from duelkit.ui.shell.interfaces import View
from duelkit.ui.shell.map_text import map_in_characters
from duelkit.ui.shell.screens import Item, Menu, Screen, Snapshot
from duelkit.ui.terminal.console import make_console, plain

BAR_CELLS = 20
NAME_CELLS = 26


class TerminalView(View):
    """Prints each screen once, below the last."""

    def __init__(self, stream: TextIO | None = None) -> None:
        self.console = make_console(file=stream)
        self._blocks = "█░" if self.console.encoding.startswith("utf") else "#."
        self._serial = -1
        self._last = Screen()
        self._board: Board | None = None
        self._asking = self._told_of_hints = False

    def show(self, snapshot: Snapshot) -> None:
        if snapshot.serial == self._serial:
            return
        self._serial, screen = snapshot.serial, snapshot.screen
        if self._asking and not self.console.is_terminal:
            self.console.print()  # piped input is not echoed, so the prompt's line is still open
        if snapshot.complaint:
            self.console.print(plain(snapshot.complaint, "yellow"))
        else:
            self._print(screen)
        self._last, self._asking = screen, bool(screen.menu or screen.entry)
        if self._asking:
            self.console.print("> ", end="")

    def close(self) -> None:
        if self._asking:
            self.console.print()

    def _print(self, screen: Screen) -> None:
        say, last = self.console.print, self._last
        new_title = bool(screen.title) and screen.title != last.title
        if last != Screen() and not last.insists and (new_title or screen.menu or last.menu):
            say()
        if new_title:
            say(plain(screen.title, "bold"))
        for line, before in (
            (screen.subtitle, last.subtitle),
            (screen.banner, last.banner),
            (screen.status, last.status),
            (party_in_words(screen.party), "" if new_title else party_in_words(last.party)),
        ):
            if line and line != before:
                say(plain(line))
        self._board = None if screen.beat and screen.beat.kind == "opening" else self._board
        if screen.board and screen.menu and screen.board != self._board:
            self._board = screen.board
            self._print_board(screen.board)
        if screen.map_view and screen.menu:
            for line in map_in_characters(screen.map_view, screen.menu):
                say(plain(line, "dim"))
        for line in screen.page:
            say(plain(line))
        if screen.text:
            speaker = plain(f"{screen.speaker}: " if screen.speaker else "", "bold cyan")
            stress = screen.menu or (screen.beat and screen.beat.kind in ("faint", "end"))
            say(speaker + plain(screen.text, "bold" if stress else "") + plain(f" {screen.detail}".rstrip(), "dim"))
        if Key.HINT in screen.listens and screen.hint and not self._told_of_hints:
            self._told_of_hints = True
            say(plain(tr("For advice, type `hint`."), "dim"))
        if screen.menu:
            self._print_menu(screen.menu)

    def _bar(self, share: float) -> Text:
        full = math.ceil(share * BAR_CELLS) if share < 0.5 else math.floor(share * BAR_CELLS)
        color = "green" if share > 0.5 else "yellow" if share > 0.2 else "red"
        return Text(self._blocks[0] * full, color) + Text(self._blocks[1] * (BAR_CELLS - full), "dim")

    def _badges(self, badges: Iterable[Badge]) -> Text:
        return Text(" ").join(plain(f"[{badge.text}]", f"white on {badge.color}") for badge in badges)

    def _print_board(self, board: Board) -> None:
        say = self.console.print
        levels = board.pack.look.show_levels
        names = {
            index: board.name(index) + (tr(" Lv {level}", level=board.fighters[index].level) if levels else "")
            for index in board.on_field(0) + board.on_field(1)
        }
        width = min(NAME_CELLS, max(map(cell_len, names.values()), default=0))
        say(
            Text(" ").join(
                filter(None, [plain(f"-- {board.round_text()} --", "dim"), self._badges(board.place_badges(None))])
            )
        )
        for side in (1, 0):
            team, notes = board.team(side), board.purse(side)
            if len(team) > len(board.on_field(side)):
                notes.insert(
                    0, tr("{value} of {team} standing", value=sum(fighter.hp > 0 for fighter in team), team=len(team))
                )
            notes += [badge.text for badge in board.place_badges(side)]
            if notes or [board.sides[side]] != [fighter.name for fighter in team]:
                say(plain(board.sides[side], "bold") + plain(f" ({', '.join(notes)})" if notes else ""))
            for index in board.on_field(side):
                fighter = board.fighters[index]
                row = plain(f"  {set_cell_size(names[index], width)} ") + self._bar(fighter.hp / fighter.max_hp)
                row += plain(f" {health_text(fighter.hp, fighter.max_hp):>7} ")
                row += self._badges(board.badges(index)) if fighter.hp > 0 else plain("down", "red")
                say(
                    row + plain(tr(" next: {intent}", intent=intent), "yellow")
                    if (intent := board.intent(index))
                    else row
                )
        if board.queue:
            say(plain(tr("Next turns: "), "dim") + plain(board.queue_text()))
        say()

    def _print_menu(self, menu: Menu) -> None:
        for number, item in enumerate(menu.items, start=1):
            row = plain(f"{number}: ", "cyan") + plain(item.label, "dim" if item.refusal else "bold")
            if item.note:
                row += plain(f" ({item.note})")
            if item.badges:
                row += Text(" ") + self._badges(item.badges)
            if menu.style == "title" or not (more := self._more(item)):
                self.console.print(row)
            elif row.cell_len + more.cell_len + 3 <= self.console.width:
                self.console.print(row + plain(" - ", "dim") + more)
            else:
                self.console.print(row)
                self.console.print(Padding(more, (0, 0, 0, 5), expand=False))

    def _more(self, item: Item) -> Text:
        return plain(item.refusal if item.value is None else item.explanation, "dim")
