"""The tunes and sound effects that every game has."""

import tomllib
from collections.abc import Mapping
from functools import cache

from duelkit.packs import Pack
from duelkit.packs.media import sound_file
from duelkit.packs.pictures import ASSETS
from duelkit.packs.presentation import Tune

SAMPLE_RATE = 22_050
MUSIC_LOUDNESS = 0.7


@cache
def built_in(file: str) -> dict[str, Tune]:
    tables = tomllib.loads((ASSETS / f"{file}.toml").read_text(encoding="utf-8"))["tunes"]
    return {name: Tune(id=name, **table) for name, table in tables.items()}


def tune_named(name: str, own: Mapping[str, Tune]) -> Tune:
    return own.get(name) or built_in("music").get(name) or built_in("music")["battle"]


def gain(volume: int) -> float:
    """For a setting from 0 to 10."""
    return (volume / 10) ** 2


def has_tune(pack: Pack, name: str) -> bool:
    return name in pack.tunes or sound_file(pack.source, "music", name) is not None
