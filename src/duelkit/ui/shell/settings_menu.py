"""The menus in which the player changes the settings and binds the controls."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar, get_args

from duelkit.packs.assets.locales import available_languages, catalogue_for
from duelkit.storage.files import StorageError
from duelkit.storage.settings import Settings, Speed, save_settings
from duelkit.support.language import set_catalogue, tr, tr_noop
from duelkit.ui.shell.commands import Captured, Key
from duelkit.ui.shell.controls import DEFAULT_BUTTONS, DEFAULT_KEYS
from duelkit.ui.shell.screens import Adjustment, Flow, Item, Menu, Screen, back_item, background_of, index_of_value
from duelkit.ui.shell.session import Session
from duelkit.ui.shell.tunes import MAX_VOLUME

T = TypeVar("T")

# The values of the items that are not in `_ADJUSTABLE_SETTINGS`.
_LANGUAGE = "language"
_CONTROLS = "controls"
_RESET = "reset"

_SPEEDS = get_args(Speed)
_VOLUMES = range(MAX_VOLUME + 1)
_OFF_ON = (False, True)


class _AdjustableSetting(NamedTuple):
    """A setting that left and right step through a fixed list of values."""

    label: str
    description: str
    values: Sequence[object]


# By the name of the field of `Settings`.
_ADJUSTABLE_SETTINGS = {
    "text_speed": _AdjustableSetting(
        tr_noop("Text speed"), tr_noop("How fast lines scroll in, and how long they stay."), _SPEEDS
    ),
    "animation_speed": _AdjustableSetting(tr_noop("Animation speed"), tr_noop("How fast moves play out."), _SPEEDS),
    "music_volume": _AdjustableSetting(tr_noop("Music"), tr_noop("The volume of the tunes."), _VOLUMES),
    "effects_volume": _AdjustableSetting(tr_noop("Sound effects"), tr_noop("The volume of hits and menus."), _VOLUMES),
    "reduced_motion": _AdjustableSetting(
        tr_noop("Reduced motion"), tr_noop("No shaking, flashing or idle bobbing."), _OFF_ON
    ),
    "hints": _AdjustableSetting(
        tr_noop("Hints"), tr_noop("Show how well a move will work before you pick it, and offer advice."), _OFF_ON
    ),
    "full_screen": _AdjustableSetting(
        tr_noop("Full screen"), tr_noop("Fill the display, or play in a window that you can resize."), _OFF_ON
    ),
}

# Speeds and controls are shown by their own names, capitalised. No code reads this list: it is here so that
# `duelkit translate` finds those names and puts them in the catalogue.
_NAMES_TO_TRANSLATE = (
    tr_noop("Slow"),
    tr_noop("Normal"),
    tr_noop("Fast"),
    tr_noop("Instant"),
    tr_noop("Up"),
    tr_noop("Down"),
    tr_noop("Left"),
    tr_noop("Right"),
    tr_noop("Confirm"),
    tr_noop("Log"),
    tr_noop("Hint"),
    tr_noop("Switch"),
    tr_noop("Swap"),
    tr_noop("Special"),
)


def settings_menu(session: Session, behind: Screen) -> Flow[None]:
    """Let the player change settings until they go back. Each change applies, and is stored, at once."""
    background = background_of(behind)
    cursor = 0
    while True:
        languages = {"": tr("The game's own"), **available_languages(behind.pack)}
        menu = Menu(_settings_items(session, languages), "list", cursor)
        answer = yield replace(background, title=tr("Settings"), menu=menu)
        if answer is None:
            return
        if not isinstance(answer, Adjustment):
            cursor = index_of_value(menu.items, _CONTROLS)
            yield from _controls_menu(session, background)
            continue
        cursor = index_of_value(menu.items, answer.value)
        if answer.value == _LANGUAGE:
            yield from _change_language(session, background, list(languages), answer.step)
        else:
            yield from _change_setting(session, background, answer.value, answer.step)


def _settings_items(session: Session, languages: dict[str, str]) -> tuple[Item, ...]:
    """Return the items of the settings menu. `languages` has the name of each language on offer, by its code."""
    items = []
    for name, setting in _ADJUSTABLE_SETTINGS.items():
        if name == "full_screen" and session.device.is_browser:  # the web page has its own button for that
            continue
        value = _value_text(getattr(session.settings, name))
        items.append(Item(tr(setting.label), name, note=value, detail=(tr(setting.description),), adjustable=True))
    language_item = Item(
        tr("Language"),
        _LANGUAGE,
        note=languages.get(session.language, session.language),
        detail=(tr("The game's own words follow at its title screen."),),
        adjustable=True,
    )
    items.append(language_item)
    if not session.device.is_touch:
        items.append(Item(tr("Controls"), _CONTROLS, detail=(tr("Choose your own keys and gamepad buttons."),)))
    return (*items, back_item())


def _value_text(value: object) -> str:
    if isinstance(value, bool):
        return tr("On") if value else tr("Off")
    return tr(str(value).title())


def _cycle(values: Sequence[T], current: T, step: int) -> T:
    """Return the value that lies `step` places from the current one, wrapping around at the ends."""
    return values[(values.index(current) + step) % len(values)]


def _change_setting(session: Session, background: Screen, name: str, step: int) -> Flow[None]:
    value = _cycle(_ADJUSTABLE_SETTINGS[name].values, getattr(session.settings, name), step)
    yield from _store_settings(session, background, **{name: value})


def _change_language(session: Session, background: Screen, codes: list[str], step: int) -> Flow[None]:
    current = session.language if session.language in codes else codes[0]
    language = _cycle(codes, current, step)
    session.language_override = ""  # or it would go on overriding the setting
    set_catalogue(catalogue_for(background.pack, language))
    yield from _store_settings(session, background, language=language)


def _store_settings(session: Session, background: Screen, **changes: object) -> Flow[None]:
    """Apply changes to the settings, and tell the player if they cannot be written."""
    session.settings = session.settings.replace(**changes)
    try:
        save_settings(session.settings)
    except StorageError as error:
        yield replace(background, text=tr("This setting will last only until you quit."), detail=str(error))


def _controls_menu(session: Session, background: Screen) -> Flow[None]:
    """Let the player bind keys and gamepad buttons to the controls, until they go back."""
    cursor = 0
    while True:
        control_items = [_control_item(session.settings, control) for control in DEFAULT_KEYS]
        reset_item = Item(tr("Reset all"), _RESET, detail=(tr("Go back to the usual controls."),))
        menu = Menu((*control_items, reset_item, back_item()), "list", cursor)
        answer = yield replace(background, title=tr("Controls"), menu=menu)
        if answer is None:
            return
        cursor = index_of_value(menu.items, answer)
        if answer == _RESET:
            yield from _store_settings(session, background, keys={}, buttons={})
        else:
            yield from _rebind(session, background, answer)


def _control_item(settings: Settings, control: Key) -> Item:
    """Return the item for one control, which shows the key and the button that are bound to it."""
    key = settings.keys.get(control, DEFAULT_KEYS[control])
    button = settings.buttons.get(control, DEFAULT_BUTTONS[control])
    detail = (
        tr("Pick it, then press a key or a gamepad button."),
        tr("The arrow keys, Enter and Escape always work too."),
    )
    return Item(tr(control.title()), control, note=f"{key} / {button}".title(), detail=detail)


def _rebind(session: Session, background: Screen, control: Key) -> Flow[None]:
    """Ask for a key or a button and bind it to a control, taking it away from any other control that had it."""
    pressed = yield replace(
        background,
        text=tr("Press a key or a button for {name}.", name=tr(control.title())),
        detail=tr("Enter or Escape leaves it as it is."),
        captures_input=True,
    )
    if not isinstance(pressed, Captured):
        return
    old_bindings = getattr(session.settings, pressed.setting)
    bindings = {other: name for other, name in old_bindings.items() if name != pressed.name}
    bindings[control.value] = pressed.name
    yield from _store_settings(session, background, **{pressed.setting: bindings})
