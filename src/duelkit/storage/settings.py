"""The player's preferences, shared by every game."""

from typing import Annotated, Literal

from pydantic import Field

from duelkit.engine.base.schema import EMPTY, Definition, Table
from duelkit.storage.slots import Slot

Speed = Literal["slow", "normal", "fast", "instant"]
Volume = Annotated[int, Field(ge=0, le=10)]


class Settings(Definition):
    """`keys` and `buttons` map a control to the key or gamepad button that the player has bound to it."""

    text_speed: Speed = "normal"
    animation_speed: Speed = "normal"
    music_volume: Volume = 6
    effects_volume: Volume = 8
    reduced_motion: bool = False
    hints: bool = True
    full_screen: bool = False
    language: Annotated[str, Field(pattern=r"^[A-Za-z_]{0,20}$")] = ""
    keys: Table[str] = EMPTY
    buttons: Table[str] = EMPTY


def _slot() -> Slot[Settings]:
    return Slot("settings", "settings", Settings)


def load_settings() -> tuple[Settings, str]:
    """The settings, and a warning if they are not the stored ones."""
    stored, fault = _slot().read_or_backup()
    return stored or Settings(), fault and f"{fault}. Using {'the last good' if stored else 'the default'} settings."


def save_settings(settings: Settings) -> None:
    slot = _slot()
    try:
        slot.claim(wait=1)
        slot.write(settings.to_json())
    finally:
        slot.release()
