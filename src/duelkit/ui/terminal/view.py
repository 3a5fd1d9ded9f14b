"""The terminal's view, which prints screens as a running transcript."""

from typing import TextIO

from rich.padding import Padding
from rich.text import Text

from duelkit.support.language import tr
from duelkit.ui.narration.board import Board
from duelkit.ui.narration.screen_reader import party_in_words
from duelkit.ui.shell.commands import Key
from duelkit.ui.shell.interfaces import View
from duelkit.ui.shell.map_text import map_in_characters
from duelkit.ui.shell.screens import Item, Menu, Screen, Snapshot
from duelkit.ui.terminal.board_text import badges_text, board_lines
from duelkit.ui.terminal.console import make_console, safe_text

_EXPLANATION_SEPARATOR = " - "
_EXPLANATION_INDENT = 5  # for an explanation that goes below its menu item


class TerminalView(View):
    """Prints each screen once, below the last, and leaves out the headings and the board if they have not changed."""

    def __init__(self, stream: TextIO | None = None) -> None:
        self.console = make_console(file=stream)
        self._ascii_only = not self.console.encoding.startswith("utf")
        self._last_revision = -1
        self._last_screen = Screen()
        self._last_board: Board | None = None
        self._is_at_prompt = False
        self._has_mentioned_hints = False

    def show(self, snapshot: Snapshot) -> None:
        """Print the snapshot if it is a new one. After a refused answer, print only the reason and the prompt."""
        if snapshot.revision == self._last_revision:
            return
        self._last_revision = snapshot.revision
        screen = snapshot.screen
        if self._is_at_prompt and not self.console.is_terminal:
            self.console.print()  # piped input is not echoed, so the prompt's line is still open
        if snapshot.error_message:
            self._print_line(snapshot.error_message, "yellow")
        else:
            self._print_screen(screen)
        self._last_screen = screen
        self._is_at_prompt = bool(screen.menu or screen.entry)
        if self._is_at_prompt:
            self.console.print("> ", end="")

    def close(self) -> None:
        """End the prompt's line, so that the shell's own prompt starts on a new one."""
        if self._is_at_prompt:
            self.console.print()

    def _print_line(self, text: str, style: str = "") -> None:
        self.console.print(safe_text(text, style))

    def _print_screen(self, screen: Screen) -> None:
        """Print each part that the screen has, from its headings down to its menu."""
        self._print_new_headings(screen)
        self._print_board_if_changed(screen)
        if screen.map_view and screen.menu:
            for line in map_in_characters(screen.map_view, screen.menu):
                self._print_line(line, "dim")
        for line in screen.page:
            self._print_line(line)
        if screen.text:
            self.console.print(_message_text(screen))
        if Key.HINT in screen.answer_keys and screen.hint and not self._has_mentioned_hints:
            self._has_mentioned_hints = True
            self._print_line(tr("For advice, type `hint`."), "dim")
        if screen.menu:
            self._print_menu(screen.menu)

    def _print_new_headings(self, screen: Screen) -> None:
        """Print those lines above the text that differ from the last screen's, after a gap if a new section begins."""
        last = self._last_screen
        has_new_title = bool(screen.title) and screen.title != last.title
        is_first_screen = last == Screen()
        begins_section = has_new_title or screen.menu or last.menu
        # After a screen that waited for Enter, that key has already left a blank line.
        if begins_section and not is_first_screen and not last.waits_in_terminal:
            self.console.print()
        if has_new_title:
            self._print_line(screen.title, "bold")
        self._print_if_changed(screen.subtitle, previous=last.subtitle)
        self._print_if_changed(screen.banner, previous=last.banner)
        self._print_if_changed(screen.status, previous=last.status)
        previous_party = "" if has_new_title else party_in_words(last.party)
        self._print_if_changed(party_in_words(screen.party), previous=previous_party)

    def _print_if_changed(self, line: str, *, previous: str) -> None:
        if line and line != previous:
            self._print_line(line)

    def _print_board_if_changed(self, screen: Screen) -> None:
        """Print the board when the player has to choose, unless it is the one that was printed last."""
        if screen.beat and screen.beat.kind == "opening":
            self._last_board = None  # a rematch may begin with the very board that was printed last
        if screen.board and screen.menu and screen.board != self._last_board:
            self._last_board = screen.board
            for line in board_lines(screen.board, ascii_only=self._ascii_only):
                self.console.print(line)
            self.console.print()

    def _print_menu(self, menu: Menu) -> None:
        """Print the numbered items, each with its explanation beside it or, if that does not fit, below it."""
        for number, item in enumerate(menu.items, start=1):
            row = _item_text(number, item)
            # An item with no value only goes back, which needs no explaining.
            explanation = safe_text(item.refusal if item.value is None else item.explanation, "dim")
            if menu.style == "title" or not explanation:
                self.console.print(row)
            elif row.cell_len + len(_EXPLANATION_SEPARATOR) + explanation.cell_len <= self.console.width:
                self.console.print(row + safe_text(_EXPLANATION_SEPARATOR, "dim") + explanation)
            else:
                self.console.print(row)
                self.console.print(Padding.indent(explanation, _EXPLANATION_INDENT))


def _message_text(screen: Screen) -> Text:
    """Return the speaker, text and detail as one line. A question, a faint or the end of a battle is in bold."""
    is_important = screen.menu or (screen.beat and screen.beat.kind in ("faint", "end"))
    speaker = safe_text(f"{screen.speaker}: " if screen.speaker else "", "bold cyan")
    text = safe_text(screen.text, "bold" if is_important else "")
    detail = safe_text(f" {screen.detail}".rstrip(), "dim")
    return speaker + text + detail


def _item_text(number: int, item: Item) -> Text:
    """Return a menu item's number, label, note and badges."""
    row = safe_text(f"{number}: ", "cyan") + safe_text(item.label, "dim" if item.refusal else "bold")
    if item.note:
        row += safe_text(f" ({item.note})")
    if item.badges:
        row += Text(" ") + badges_text(item.badges)
    return row
