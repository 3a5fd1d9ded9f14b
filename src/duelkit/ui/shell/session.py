"""The state that all flows share from the moment the program starts until it ends."""

from collections import deque
from dataclasses import dataclass, field
from typing import NamedTuple

from duelkit.storage.settings import Settings, load_settings
from duelkit.support.language import tr_noop

MAX_LOG_LINES = 600


class ReturnToTitle(Exception):
    """Raised in a flow to abandon what is being played and go back to the game's title screen."""


class QuitGame(Exception):
    """Raised in a flow to close the game. In the arcade, that leads back to the menu of games."""


class Device(NamedTuple):
    """What the game is played on. Sizes are in the 1280 by 720 space of a draw list, and only touch sets them."""

    is_browser: bool = False
    min_control_size: int = 0  # the smallest size of a control that a finger can hit
    min_text_size: int = 0  # the smallest size of text, where there is room for it

    @property
    def is_touch(self) -> bool:
        """Whether the game is played on a touch screen."""
        return self.min_control_size > 0


@dataclass
class Session:
    """The player's settings and device, and the messages that outlive a single screen."""

    text_only: bool = False  # whether the game is shown in the terminal
    settings: Settings = field(default_factory=Settings)
    alerts: deque[tuple[str, str]] = field(default_factory=deque)  # the text and detail of each; see `add_alert`
    log: deque[str] = field(default_factory=lambda: deque(maxlen=MAX_LOG_LINES))  # the lines of the battle log
    can_return_to_title: bool = False  # whether `ReturnToTitle` has anywhere to go
    device: Device = field(default_factory=Device)
    in_arcade: bool = False  # whether the game was opened from the menu of games
    language_override: str = ""  # from the command line or a link; it overrides the setting, and is not stored

    @classmethod
    def with_stored_settings(cls, text_only: bool = False) -> "Session":
        """Start a session with the player's stored settings, and with an alert if they could not be read."""
        settings, warning = load_settings()
        session = cls(text_only=text_only, settings=settings)
        if warning:
            session.add_alert(tr_noop("A note about your settings"), warning)
        return session

    @property
    def language(self) -> str:
        """The code of the language to play in. If it is empty, each game is played in its own language."""
        return self.language_override or self.settings.language

    def add_alert(self, text: str, detail: str) -> None:
        """Queue a message that the model shows at once, on top of whatever screen is open."""
        self.alerts.append((text, detail))
