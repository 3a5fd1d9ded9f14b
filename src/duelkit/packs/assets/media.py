"""Finds a pack's own recordings and font, and the built-in tunes that every game has."""

import io
import tomllib
from functools import cache, lru_cache

from duelkit.engine.base import limits
from duelkit.packs.assets.pictures import ASSETS_FOLDER
from duelkit.packs.music import Tune
from duelkit.packs.read.sources import Source, SourceFile

BUILT_IN_FONT = ASSETS_FOLDER / "fonts" / "Rubik.ttf"  # version 2.300, with a variable weight
BUILT_IN_FONT_LICENCE = ASSETS_FOLDER / "fonts" / "OFL.txt"
FONT_FILES = ("font.ttf", "font.otf")  # the names that a pack's own font may have
_SOUND_SUFFIXES = (".ogg", ".wav")
_SOUND_SIGNATURES = (b"OggS", b"RIFF")  # the first bytes of those two formats


@cache
def built_in_tunes(kind: str) -> dict[str, Tune]:
    """Return duelkit's own tunes by id. `kind` is `"music"`, or `"sounds"` for the sound effects."""
    text = (ASSETS_FOLDER / f"{kind}.toml").read_text(encoding="utf-8")
    tables = tomllib.loads(text)["tunes"]
    return {tune_id: Tune(id=tune_id, **table) for tune_id, table in tables.items()}


@lru_cache(maxsize=512)
def find_sound(source: Source | None, folder: str, name: str) -> SourceFile | None:
    """Find a recording in a pack or in those that it extends. `folder` is `"music"` or `"sounds"`."""
    if source is None:
        return None
    candidates = [f"{folder}/{name}{suffix}" for suffix in _SOUND_SUFFIXES]
    return source.find(*candidates)


def sound_names(source: Source) -> list[str]:
    """List the Ogg and WAV files under `music/` and `sounds/`, by name."""
    names = [*source.names_under("music"), *source.names_under("sounds")]
    return sorted(name for name in names if name.lower().endswith(_SOUND_SUFFIXES))


def read_sound(source: Source, name: str) -> bytes:
    """Return the content of a recording. Raises `OSError` or `ValueError` if it cannot be played.

    Its length is read from its headers, so one that is too long is refused before any memory is spent on decoding it.
    """
    content = source.read(name)
    seconds = _duration_in_seconds(content)
    if not seconds:
        raise ValueError("it is no Ogg Vorbis or WAV file, or it is cut short")
    max_seconds = limits.MAX_MUSIC_SECONDS if name.startswith("music/") else limits.MAX_SOUND_SECONDS
    if seconds > max_seconds:
        raise ValueError(f"it lasts {seconds:,.0f} seconds, and may last {max_seconds}")
    return content


def _duration_in_seconds(content: bytes) -> float | None:
    """Return how long a recording lasts, or None if it is not an intact Ogg or WAV file."""
    from tinytag import TinyTag, TinyTagException

    if not content.startswith(_SOUND_SIGNATURES):
        return None
    try:
        return TinyTag.get(file_obj=io.BytesIO(content), tags=False).duration
    except TinyTagException:
        return None


@lru_cache(maxsize=16)
def find_font(source: Source | None) -> SourceFile | None:
    """Find the font of a pack, or of one that it extends."""
    if source is None:
        return None
    return source.find(*FONT_FILES)


def font_names(source: Source) -> list[str]:
    """List the font files that a source has itself."""
    return [name for name in FONT_FILES if source.has(name)]
