"""Tries a pack's pictures, sounds, font and translations before a game starts or is published."""

from duelkit.cli.output import print_warning
from duelkit.packs import Pack
from duelkit.packs.assets.media import FONT_FILES


def decode_media(name: str, content: bytes) -> None:
    """Decode a picture, a sound or a font as the window would. Raises `ValueError` if that fails."""
    from duelkit.ui.sdl import decoding  # slow to import, and most packs have no need of it

    decoding.check_decodable(name, content)


def warn_of_unusable_files(pack: Pack, *, decode_all: bool = False) -> list[str]:
    """Print a warning for each file that the game will do without, and return the names of the media among them.

    Decoding is slow, so without `decode_all` only a font is decoded, and the rest are judged by their headers.
    """
    from duelkit.workshop.lint.media import unusable_media, unusable_translations

    def decode(name: str, content: bytes) -> None:
        if decode_all or name in FONT_FILES:
            decode_media(name, content)

    media_warnings = {} if pack.bundled else unusable_media(pack.source, decode)
    for warning in (*media_warnings.values(), *unusable_translations(pack.source)):
        print_warning(warning)
    return list(media_warnings)
