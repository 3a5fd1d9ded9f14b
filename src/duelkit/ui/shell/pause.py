"""The screens that every game shares: the pause menu, the log and the settings."""

from dataclasses import replace
from typing import Any, get_args

from duelkit.storage.files import StorageError
from duelkit.storage.settings import Speed, save_settings
from duelkit.ui.shell.commands import Captured
from duelkit.ui.shell.controls import DEFAULT_BUTTONS, DEFAULT_KEYS
from duelkit.ui.shell.screens import Flow, Item, Menu, Screen, back
from duelkit.ui.shell.session import Leave, QuitGame, Session

_SETTINGS: dict[str, tuple[str, str, tuple[Any, ...]]] = {
    "text_speed": ("Text speed", "How fast lines scroll in, and how long they stay.", get_args(Speed)),
    "animation_speed": ("Animation speed", "How fast moves play out.", get_args(Speed)),
    "music_volume": ("Music", "The volume of the tunes.", tuple(range(11))),
    "effects_volume": ("Sound effects", "The volume of hits and menus.", tuple(range(11))),
    "reduced_motion": ("Reduced motion", "No shaking, flashing or idle bobbing.", (False, True)),
    "hints": ("Hints", "Show how well a move will work before you pick it, and offer advice.", (False, True)),
    "full_screen": ("Full screen", "Fill the display, or play in a window that you can resize.", (False, True)),
}


def scenery(screen: Screen) -> Screen:
    """The same place and music, with nothing in it."""
    return Screen(pack=screen.pack, backdrop=screen.backdrop, tune=screen.tune)


def alert(behind: Screen, text: str, detail: str) -> Flow[None]:
    yield replace(scenery(behind), text=text, detail=detail)


def log_page(session: Session, behind: Screen) -> Flow[None]:
    yield replace(scenery(behind), title="Battle log", page=tuple(session.log) or ("Nothing yet.",), from_end=True)


def side_doors(session: Session, behind: Screen) -> list[Item]:
    """Items that lead out of a game's own flow. Each one's value is a flow to run."""
    items = []
    if session.log:
        items.append(Item("Battle log", lambda: log_page(session, behind), detail=("Every move, with its sums.",)))
    if not session.text_only:
        items.append(Item("Settings", lambda: settings_menu(session, behind), detail=("Speed, sound and controls.",)))
    if session.has_title:
        items.append(Item("Title screen", lambda: _raise(Leave()), detail=("A run is saved, and can be continued.",)))
    return items


def _raise(exit: Exception) -> Flow[None]:
    yield from ()
    raise exit


def quit_items(session: Session, label: str = "Quit") -> list[Item]:
    """A page cannot be quit: there, this leads back to the arcade, if there is one."""
    if not session.device.browser:
        return [Item(label, lambda: _raise(QuitGame()), detail=("Close the game. A run is saved at every choice.",))]
    return (
        [Item("Other games", lambda: _raise(QuitGame()), detail=("Back to the arcade.",))] if session.in_arcade else []
    )


def leave_item(session: Session) -> Item:
    """The yes of a question whether to quit."""
    if session.device.browser:
        return Item("Yes, leave", lambda: _raise(Leave()), detail=("Back to the title. A run is saved.",))
    return quit_items(session, "Yes, quit")[0]


def pause_menu(session: Session, behind: Screen) -> Flow[None]:
    items = (*side_doors(session, behind), *quit_items(session), Item("Resume"))
    place = replace(scenery(behind), board=behind.board, figures=() if behind.atlas else behind.figures, title="Paused")
    while door := (yield replace(place, menu=Menu(items, "title", len(items) - 1))):
        yield from door()


def _store(session: Session, place: Screen, **changes: object) -> Flow[None]:
    session.settings = session.settings.replace(**changes)
    try:
        save_settings(session.settings)
    except StorageError as error:
        yield replace(place, text="This setting will last only until you quit.", detail=str(error))


def _shown(value: object) -> str:
    return ("On" if value else "Off") if isinstance(value, bool) else str(value).title()


def settings_menu(session: Session, behind: Screen) -> Flow[None]:
    place, cursor = scenery(behind), 0
    names = [name for name in _SETTINGS if name != "full_screen" or not session.device.browser]  # a page has a button
    while True:
        items = [
            Item(
                _SETTINGS[name][0],
                name,
                _shown(getattr(session.settings, name)),
                (_SETTINGS[name][1],),
                adjustable=True,
            )
            for name in names
        ]
        if not session.device.touch:
            items.append(Item("Controls", "controls", detail=("Choose your own keys and gamepad buttons.",)))
        items.append(back())
        match (yield replace(place, title="Settings", menu=Menu(tuple(items), "list", min(cursor, len(items) - 1)))):
            case None:
                return
            case "controls":
                cursor = len(names)
                yield from _controls_menu(session, place)
            case name, step:
                cursor, values = names.index(name), _SETTINGS[name][2]
                value = values[(values.index(getattr(session.settings, name)) + step) % len(values)]
                yield from _store(session, place, **{name: value})


def _controls_menu(session: Session, place: Screen) -> Flow[None]:
    cursor = 0
    while True:
        keys, buttons = session.settings.keys, session.settings.buttons
        detail = ("Pick it, then press a key or a gamepad button.", "The arrow keys, Enter and Escape always work too.")
        items = [
            Item(key.title(), key, f"{keys.get(key, name)} / {buttons.get(key, DEFAULT_BUTTONS[key])}".title(), detail)
            for key, name in DEFAULT_KEYS.items()
        ]
        items += [Item("Reset all", "reset", detail=("Go back to the usual controls.",)), back()]
        chosen = yield replace(place, title="Controls", menu=Menu(tuple(items), "list", cursor))
        if chosen is None:
            return
        cursor = [item.value for item in items].index(chosen)
        if chosen == "reset":
            yield from _store(session, place, keys={}, buttons={})
            continue
        asking = replace(place, text=f"Press a key or a button for {chosen.title()}.", captures=True)
        if isinstance(pressed := (yield replace(asking, detail="Enter or Escape leaves it as it is.")), Captured):
            others = {
                key: name for key, name in getattr(session.settings, pressed.device).items() if name != pressed.name
            }
            yield from _store(session, place, **{pressed.device: {**others, str(chosen): pressed.name}})
