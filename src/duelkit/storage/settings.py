"""Stores the player's preferences, which all games share."""

from typing import Annotated, Literal

from pydantic import Field

from duelkit.engine.base.schema import EMPTY_TABLE, Definition, Table
from duelkit.storage.slots import Slot

Speed = Literal["slow", "normal", "fast", "instant"]
Volume = Annotated[int, Field(ge=0, le=10)]
LanguageCode = Annotated[str, Field(pattern=r"^[A-Za-z_]{0,20}$")]


class Settings(Definition):
    """The player's preferences."""

    text_speed: Speed = "normal"
    animation_speed: Speed = "normal"
    music_volume: Volume = 6
    effects_volume: Volume = 8
    reduced_motion: bool = False
    hints: bool = True
    full_screen: bool = False
    language: LanguageCode = ""  # empty for each game's own
    keys: Table[str] = EMPTY_TABLE  # for each control that the player has rebound, its key
    buttons: Table[str] = EMPTY_TABLE  # the same, for a gamepad


def _slot() -> Slot[Settings]:
    return Slot("settings", kind="settings", model=Settings)


def load_settings() -> tuple[Settings, str]:
    """Return the settings, and a warning if the stored ones could not be read and others are used instead."""
    stored, fault = _slot().read_or_backup()
    settings = stored or Settings()
    if not fault:
        return settings, ""
    substitute = "the last good" if stored else "the default"
    return settings, f"{fault}. Using {substitute} settings."


def save_settings(settings: Settings) -> None:
    """Store the settings. Raises `StorageError` if that fails."""
    slot = _slot()
    with slot.locked():
        slot.write(settings.to_json())
