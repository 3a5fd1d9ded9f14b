"""Shows a game in a window or in the terminal, for the commands that have a screen."""

import gc
from collections.abc import Callable
from typing import NamedTuple

from duelkit.cli.output import print_error
from duelkit.ui import Controller, Model, View, run
from duelkit.ui.shell.session import Session

_GC_THRESHOLD_IN_PLAY = 2_000  # allocations between collections: few enough that each one fits inside a frame


class _FrontEnd(NamedTuple):
    """What draws a game, and what reads the player's input."""

    view: View
    controller: Controller


def run_interactively(
    make_model: Callable[[Session], Model], *, text_only: bool, ticking: bool = False, language: str = ""
) -> None:
    """Run a model until the player leaves: in a window or, if `text_only` or there is no display, in the terminal.

    With `ticking`, the model gets clock ticks even while the terminal waits for a line. A `language` overrides the
    player's setting.
    """
    session = Session.with_stored_settings(text_only=text_only)
    session.language_override = language
    model = make_model(session)  # first, so that bad input is refused before a window opens

    front_end = None if text_only else _open_window()
    if front_end is None:
        session.text_only = True
        front_end = _open_terminal(ticking=ticking)

    gc.set_threshold(_GC_THRESHOLD_IN_PLAY)
    gc.freeze()  # what is loaded stays, and a full collection that walked it would hold up a frame
    try:
        run(model, front_end.view, front_end.controller)
    except KeyboardInterrupt:
        print()  # ends the line that shows ^C


def _open_window() -> _FrontEnd | None:
    """Open the window or, if there is no display, say so and return None."""
    from duelkit.ui.sdl import GUI, Input, NoDisplay

    try:
        view = GUI()
    except NoDisplay as error:
        print_error(f"There is no display to open a window on ({error}), so this runs in the terminal.")
        return None
    return _FrontEnd(view, Input(view))


def _open_terminal(*, ticking: bool) -> _FrontEnd:
    from duelkit.ui.terminal import TerminalView
    from duelkit.ui.terminal.controller import LineInput, TickingLineInput

    return _FrontEnd(TerminalView(), TickingLineInput() if ticking else LineInput())
