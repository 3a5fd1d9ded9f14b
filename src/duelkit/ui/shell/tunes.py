"""Which tune is played, and how loud. The window and the browser share this."""

from collections.abc import Mapping

from duelkit.packs import Pack
from duelkit.packs.assets.media import built_in_tunes, find_sound
from duelkit.packs.music import Tune

SAMPLE_RATE = 22_050
MUSIC_LOUDNESS = 0.7  # relative to sound effects at the same volume setting
MAX_VOLUME = 10
_FALLBACK_TUNE = "battle"


def tune_named(name: str, pack_tunes: Mapping[str, Tune]) -> Tune:
    """Return the pack's tune of this name, or else the built-in one, or else the built-in battle tune."""
    return pack_tunes.get(name) or built_in_tunes("music").get(name) or built_in_tunes("music")[_FALLBACK_TUNE]


def volume_to_gain(volume: int) -> float:
    """Convert a volume setting to a factor from 0 to 1. It is squared, so that the steps sound even."""
    return (volume / MAX_VOLUME) ** 2


def has_tune(pack: Pack, name: str) -> bool:
    """Whether the pack has its own music of this name, either as notes or as a sound file."""
    return name in pack.tunes or find_sound(pack.source, "music", name) is not None
