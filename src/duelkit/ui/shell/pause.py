"""The screens that every game shares: the pause menu, the log and the settings."""

from dataclasses import replace
from typing import Any, get_args

from duelkit.packs.assets.locales import catalogue_for, languages_of
from duelkit.storage.files import StorageError
from duelkit.storage.settings import Speed, save_settings
from duelkit.support.language import later, speak, tr
from duelkit.ui.shell.commands import Captured
from duelkit.ui.shell.controls import DEFAULT_BUTTONS, DEFAULT_KEYS
from duelkit.ui.shell.screens import Flow, Item, Menu, Screen, back
from duelkit.ui.shell.session import Leave, QuitGame, Session

_SETTINGS: dict[str, tuple[str, str, tuple[Any, ...]]] = {
    "text_speed": (later("Text speed"), later("How fast lines scroll in, and how long they stay."), get_args(Speed)),
    "animation_speed": (later("Animation speed"), later("How fast moves play out."), get_args(Speed)),
    "music_volume": (later("Music"), later("The volume of the tunes."), tuple(range(11))),
    "effects_volume": (later("Sound effects"), later("The volume of hits and menus."), tuple(range(11))),
    "reduced_motion": (later("Reduced motion"), later("No shaking, flashing or idle bobbing."), (False, True)),
    "hints": (
        later("Hints"),
        later("Show how well a move will work before you pick it, and offer advice."),
        (False, True),
    ),
    "full_screen": (
        later("Full screen"),
        later("Fill the display, or play in a window that you can resize."),
        (False, True),
    ),
}
# Values and controls are shown by their own names.
NAMES = (
    later("Slow"),
    later("Normal"),
    later("Fast"),
    later("Instant"),
    later("Up"),
    later("Down"),
    later("Left"),
    later("Right"),
    later("Confirm"),
    later("Log"),
    later("Hint"),
    later("Switch"),
    later("Swap"),
    later("Special"),
)


def scenery(screen: Screen) -> Screen:
    """The same place and music, with nothing in it."""
    return Screen(pack=screen.pack, backdrop=screen.backdrop, tune=screen.tune)


def alert(behind: Screen, text: str, detail: str) -> Flow[None]:
    yield replace(scenery(behind), text=tr(text), detail=tr(detail))


def log_page(session: Session, behind: Screen) -> Flow[None]:
    yield replace(
        scenery(behind), title=tr("Battle log"), page=tuple(session.log) or (tr("Nothing yet."),), from_end=True
    )


def side_doors(session: Session, behind: Screen) -> list[Item]:
    """Items that lead out of a game's own flow. Each one's value is a flow to run."""
    items = []
    if session.log:
        items.append(
            Item(tr("Battle log"), lambda: log_page(session, behind), detail=(tr("Every move, with its sums."),))
        )
    if not session.text_only:
        items.append(
            Item(tr("Settings"), lambda: settings_menu(session, behind), detail=(tr("Speed, sound and controls."),))
        )
    if session.has_title:
        items.append(
            Item(tr("Title screen"), lambda: _raise(Leave()), detail=(tr("A run is saved, and can be continued."),))
        )
    return items


def _raise(exit: Exception) -> Flow[None]:
    yield from ()
    raise exit


def quit_items(session: Session, label: str = "") -> list[Item]:
    """A page cannot be quit: there, this leads back to the arcade, if there is one."""
    if not session.device.browser:
        return [
            Item(
                label or tr("Quit"),
                lambda: _raise(QuitGame()),
                detail=(tr("Close the game. A run is saved at every choice."),),
            )
        ]
    return (
        [Item(tr("Other games"), lambda: _raise(QuitGame()), detail=(tr("Back to the arcade."),))]
        if session.in_arcade
        else []
    )


def leave_item(session: Session) -> Item:
    """The yes of a question whether to quit."""
    if session.device.browser:
        return Item(tr("Yes, leave"), lambda: _raise(Leave()), detail=(tr("Back to the title. A run is saved."),))
    return quit_items(session, tr("Yes, quit"))[0]


def pause_menu(session: Session, behind: Screen) -> Flow[None]:
    items = (*side_doors(session, behind), *quit_items(session), Item(tr("Resume")))
    place = replace(
        scenery(behind), board=behind.board, figures=() if behind.map_view else behind.figures, title=tr("Paused")
    )
    while door := (yield replace(place, menu=Menu(items, "title", len(items) - 1))):
        yield from door()


def _store(session: Session, place: Screen, **changes: object) -> Flow[None]:
    session.settings = session.settings.replace(**changes)
    try:
        save_settings(session.settings)
    except StorageError as error:
        yield replace(place, text=tr("This setting will last only until you quit."), detail=str(error))


def _shown(value: object) -> str:
    return (tr("On") if value else tr("Off")) if isinstance(value, bool) else tr(str(value).title())


def settings_menu(session: Session, behind: Screen) -> Flow[None]:
    place, cursor = scenery(behind), 0
    names = [name for name in _SETTINGS if name != "full_screen" or not session.device.browser]  # a page has a button
    while True:
        items = [
            Item(
                tr(_SETTINGS[name][0]),
                name,
                _shown(getattr(session.settings, name)),
                (tr(_SETTINGS[name][1]),),
                adjustable=True,
            )
            for name in names
        ]
        languages = {"": tr("The game's own"), **languages_of(behind.pack)}
        about = (tr("The game's own words follow at its title screen."),)
        items.append(
            Item(tr("Language"), "language", languages.get(session.language, session.language), about, adjustable=True)
        )
        if not session.device.touch:
            items.append(Item(tr("Controls"), "controls", detail=(tr("Choose your own keys and gamepad buttons."),)))
        items.append(back())
        match (
            yield replace(place, title=tr("Settings"), menu=Menu(tuple(items), "list", min(cursor, len(items) - 1)))
        ):
            case None:
                return
            case "controls":
                cursor = len(names) + 1
                yield from _controls_menu(session, place)
            case "language", step:
                cursor, codes = len(names), list(languages)
                language = codes[
                    ((codes.index(session.language) if session.language in codes else 0) + step) % len(codes)
                ]
                session.asked_language = ""
                speak(catalogue_for(behind.pack, language))
                yield from _store(session, place, language=language)
            case name, step:
                cursor, values = names.index(name), _SETTINGS[name][2]
                value = values[(values.index(getattr(session.settings, name)) + step) % len(values)]
                yield from _store(session, place, **{name: value})


def _controls_menu(session: Session, place: Screen) -> Flow[None]:
    cursor = 0
    while True:
        keys, buttons = session.settings.keys, session.settings.buttons
        detail = (
            tr("Pick it, then press a key or a gamepad button."),
            tr("The arrow keys, Enter and Escape always work too."),
        )
        items = [
            Item(
                tr(key.title()),
                key,
                f"{keys.get(key, name)} / {buttons.get(key, DEFAULT_BUTTONS[key])}".title(),
                detail,
            )
            for key, name in DEFAULT_KEYS.items()
        ]
        items += [Item(tr("Reset all"), "reset", detail=(tr("Go back to the usual controls."),)), back()]
        chosen = yield replace(place, title=tr("Controls"), menu=Menu(tuple(items), "list", cursor))
        if chosen is None:
            return
        cursor = [item.value for item in items].index(chosen)
        if chosen == "reset":
            yield from _store(session, place, keys={}, buttons={})
            continue
        asking = replace(place, text=tr("Press a key or a button for {name}.", name=tr(chosen.title())), captures=True)
        if isinstance(pressed := (yield replace(asking, detail=tr("Enter or Escape leaves it as it is."))), Captured):
            others = {
                key: name for key, name in getattr(session.settings, pressed.device).items() if name != pressed.name
            }
            yield from _store(session, place, **{pressed.device: {**others, str(chosen): pressed.name}})
