"""What the flows of one sitting share."""

from collections import deque
from dataclasses import dataclass, field
from typing import NamedTuple

from duelkit.storage.settings import Settings, load_settings
from duelkit.support.language import later

LOG_LINES = 600


class Leave(Exception):
    """Raised in a flow: back to the game's title screen."""


class QuitGame(Exception):
    """Raised in a flow: the game is over."""


class Device(NamedTuple):
    """What the game is played on. On a touch screen, sizes are in the 1280 by 720 space of a draw list."""

    browser: bool = False
    finger: int = 0  # the least size of a control; 0 unless it is played by touch
    legible: int = 0  # the least size of text, where there is room

    @property
    def touch(self) -> bool:
        return self.finger > 0


@dataclass
class Session:
    text_only: bool = False
    settings: Settings = field(default_factory=Settings)
    alerts: deque[tuple[str, str]] = field(default_factory=deque)  # each is shown at once, over whatever goes on
    log: deque[str] = field(default_factory=lambda: deque(maxlen=LOG_LINES))
    has_title: bool = False  # whether `Leave` has anywhere to go
    device: Device = field(default_factory=Device)
    in_arcade: bool = False
    asked_language: str = ""  # for this sitting, over the setting

    @property
    def language(self) -> str:
        """Empty for each game's own."""
        return self.asked_language or self.settings.language

    @classmethod
    def stored(cls, text_only: bool = False) -> "Session":
        """With the player's own settings."""
        settings, warning = load_settings()
        return cls(text_only, settings, deque([(later("A note about your settings"), warning)] if warning else []))
