"""Which tune is played, and how loud."""

from collections.abc import Mapping

from duelkit.packs import Pack
from duelkit.packs.assets.media import built_in, sound_file
from duelkit.packs.presentation import Tune

SAMPLE_RATE = 22_050
MUSIC_LOUDNESS = 0.7


def tune_named(name: str, own: Mapping[str, Tune]) -> Tune:
    return own.get(name) or built_in("music").get(name) or built_in("music")["battle"]


def gain(volume: int) -> float:
    """For a setting from 0 to 10."""
    return (volume / 10) ** 2


def has_tune(pack: Pack, name: str) -> bool:
    return name in pack.tunes or sound_file(pack.source, "music", name) is not None
