"""The screens that can interrupt any game: the pause menu, the battle log and alerts."""

from dataclasses import replace
from functools import partial

from duelkit.support.language import tr
from duelkit.ui.shell.screens import Flow, Item, Menu, MenuAction, Screen, background_of
from duelkit.ui.shell.session import QuitGame, ReturnToTitle, Session
from duelkit.ui.shell.settings_menu import settings_menu


def show_alert(behind: Screen, text: str, detail: str) -> Flow[None]:
    """Show a message on the background of the screen that it interrupts."""
    yield replace(background_of(behind), text=tr(text), detail=tr(detail))


def show_log(session: Session, behind: Screen) -> Flow[None]:
    """Show the battle log, opened at its latest lines."""
    lines = tuple(session.log) or (tr("Nothing yet."),)
    yield replace(background_of(behind), title=tr("Battle log"), page=lines, opens_at_end=True)


def pause_menu(session: Session, behind: Screen) -> Flow[None]:
    """Offer the log, the settings and the ways out of the game, until the player resumes it."""
    items = _pause_items(session, behind)
    paused = replace(
        background_of(behind),
        board=behind.board,
        figures=() if behind.map_view else behind.figures,  # on a map, the figure is only the party's marker
        title=tr("Paused"),
        menu=Menu(tuple(items), "title", cursor=len(items) - 1),
    )
    while True:
        action: MenuAction | None = yield paused
        if action is None:
            return
        yield from action()


def _pause_items(session: Session, behind: Screen) -> list[Item]:
    """Return those items of the pause menu that apply in this session, with Resume last."""
    items = []
    if session.log:
        open_log = partial(show_log, session, behind)
        items.append(Item(tr("Battle log"), open_log, detail=(tr("Every move, with its sums."),)))
    if not session.text_only:
        open_settings = partial(settings_menu, session, behind)
        items.append(Item(tr("Settings"), open_settings, detail=(tr("Speed, sound and controls."),)))
    if session.can_return_to_title:
        items.append(Item(tr("Title screen"), _return_to_title, detail=(tr("A run is saved, and can be continued."),)))
    items.extend(quit_items(session))
    items.append(Item(tr("Resume")))
    return items


def quit_items(session: Session) -> list[Item]:
    """Return the menu item that closes the game, if there can be one.

    A web page cannot be quit. There the item leads back to the arcade, and a page without an arcade has no such item.
    """
    if not session.device.is_browser:
        return [_quit_item(tr("Quit"))]
    if session.in_arcade:
        return [Item(tr("Other games"), _quit_game, detail=(tr("Back to the arcade."),))]
    return []


def confirm_quit_item(session: Session) -> Item:
    """Return the item that answers yes when the player is asked whether to quit."""
    if session.device.is_browser:
        return Item(tr("Yes, leave"), _return_to_title, detail=(tr("Back to the title. A run is saved."),))
    return _quit_item(tr("Yes, quit"))


def _quit_item(label: str) -> Item:
    return Item(label, _quit_game, detail=(tr("Close the game. A run is saved at every choice."),))


def _quit_game() -> Flow[None]:
    raise QuitGame


def _return_to_title() -> Flow[None]:
    raise ReturnToTitle
