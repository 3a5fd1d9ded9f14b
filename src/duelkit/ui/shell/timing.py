"""How long a screen's text and animation take, at the speeds that the player has set."""

from duelkit.storage.settings import Settings
from duelkit.ui.shell.screens import ALL_LETTERS, Screen

_LETTERS_PER_SECOND = {"slow": 28, "normal": 60, "fast": 130, "instant": 1e9}
_ANIMATION_PACE = {"slow": 0.65, "normal": 1, "fast": 1.9, "instant": 1e9}
_READING_SECONDS = {"slow": 1.3, "normal": 0.7, "fast": 0.4, "instant": 0.3}
_DETAIL_LETTERS_PER_READING = 90  # a detail this long doubles the time that a message stays
_NEGLIGIBLE_SECONDS = 1e-3  # rounded down to nothing, so that "instant" is complete on the very first frame


def letters_shown(screen: Screen, settings: Settings, age: float) -> int:
    """Return how many letters of the text have scrolled in when the screen is `age` seconds old."""
    duration = _text_seconds(screen, settings)
    if age >= duration:
        return ALL_LETTERS
    return int(len(screen.text) * age / duration)


def animation_progress(screen: Screen, settings: Settings, age: float) -> float:
    """Return how far the screen's beat has played when the screen is `age` seconds old, from 0 to 1."""
    duration = _animation_seconds(screen, settings)
    return age / duration if age < duration else 1


def seconds_to_complete(screen: Screen, settings: Settings) -> float:
    """Return how long it takes until all of the text is there and the animation has ended."""
    return max(_text_seconds(screen, settings), _animation_seconds(screen, settings))


def seconds_on_screen(screen: Screen, settings: Settings) -> float:
    """Return how long a message stays if it goes on by itself: until it is complete, and then long enough to read."""
    reading_seconds = _READING_SECONDS[settings.text_speed] * (1 + len(screen.detail) / _DETAIL_LETTERS_PER_READING)
    return seconds_to_complete(screen, settings) + reading_seconds


def _text_seconds(screen: Screen, settings: Settings) -> float:
    """Return how long the text takes to scroll in. A question is shown whole at once."""
    if screen.menu or screen.entry:
        return 0
    return _zero_if_negligible(len(screen.text) / _LETTERS_PER_SECOND[settings.text_speed])


def _animation_seconds(screen: Screen, settings: Settings) -> float:
    if screen.beat is None:
        return 0
    return _zero_if_negligible(screen.beat.seconds / _ANIMATION_PACE[settings.animation_speed])


def _zero_if_negligible(seconds: float) -> float:
    return seconds if seconds > _NEGLIGIBLE_SECONDS else 0
