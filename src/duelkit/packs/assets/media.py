"""Finds a pack's own sounds and font, and the tunes that every game has."""

import io
import tomllib
from functools import cache, lru_cache

from duelkit.engine.base import limits
from duelkit.packs.assets.pictures import ASSETS
from duelkit.packs.presentation import Tune
from duelkit.packs.read.sources import Source

SOUND_SUFFIXES, FONTS = (".ogg", ".wav"), ("font.ttf", "font.otf")


@cache
def built_in(file: str) -> dict[str, Tune]:
    tables = tomllib.loads((ASSETS / f"{file}.toml").read_text(encoding="utf-8"))["tunes"]
    return {name: Tune(id=name, **table) for name, table in tables.items()}


@lru_cache(maxsize=512)
def sound_file(source: Source | None, folder: str, name: str) -> tuple[Source, str] | None:
    """`folder` is music or sounds."""
    return source.find(*(f"{folder}/{name}{suffix}" for suffix in SOUND_SUFFIXES)) if source else None


def sound_names(source: Source) -> list[str]:
    names = (name for folder in ("music", "sounds") for name in source.names_under(folder))
    return sorted(name for name in names if name.lower().endswith(SOUND_SUFFIXES))


def read_sound(source: Source, name: str) -> bytes:
    """Raises `OSError` or `ValueError` for one that cannot be played, before any memory is spent on it."""
    from tinytag import TinyTag, TinyTagException

    content, most = source.read(name), limits.MUSIC_SECONDS if name.startswith("music/") else limits.SOUND_SECONDS
    try:
        seconds = (
            TinyTag.get(file_obj=io.BytesIO(content), tags=False).duration if content[:4] in (b"OggS", b"RIFF") else 0
        )
    except TinyTagException:
        seconds = 0
    if not seconds:
        raise ValueError("it is no Ogg Vorbis or WAV file, or it is cut short")
    if seconds > most:
        raise ValueError(f"it lasts {seconds:,.0f} seconds, and may last {most}")
    return content


@lru_cache(maxsize=16)
def font_file(source: Source | None) -> tuple[Source, str] | None:
    return source.find(*FONTS) if source else None


def media_names(source: Source) -> list[str]:
    """All that it has beside tables and pictures."""
    catalogues = sorted(name for name in source.names_under("locale") if name.lower().endswith(".po"))
    return [*sound_names(source), *filter(source.has, FONTS), *catalogues]
