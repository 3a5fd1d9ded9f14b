"""Warns of pictures and sounds that a pack asks for by name, and does not have."""

from collections.abc import Iterator

from duelkit.engine.base.errors import KeyPath, Problem
from duelkit.packs import Pack
from duelkit.packs.assets.media import built_in_tunes, find_sound
from duelkit.packs.assets.pictures import find_backdrops, has_picture
from duelkit.packs.read.sources import Source
from duelkit.packs.scene_steps import scene_steps
from duelkit.workshop.lint.context import LintContext

_BACKDROP_KEYS = ("backdrop", "map_backdrop")
_SOUND_FOLDERS_BY_VERB = {"music": "music", "sound": "sounds"}


def check_missing_pictures(context: LintContext) -> Iterator[Problem]:
    """Report each picture or backdrop that a table names, and that does not exist."""
    source = context.documents.source
    for path, name in context.own_values():
        if not name:
            continue
        if path[-1] in _BACKDROP_KEYS and not _has_backdrop(source, name):
            yield _missing_backdrop(path, name)
        elif _names_a_picture(path) and not has_picture(source, name):
            yield Problem(path, f"there is no art/{name}.svg or .png, so a generated picture is shown")


def check_missing_scene_assets(context: LintContext) -> Iterator[Problem]:
    """Report each piece of music, sound or backdrop that a scene's script asks for, and that does not exist."""
    pack = context.pack
    for path, step in scene_steps(pack.world):
        name = step.what
        if step.verb in _SOUND_FOLDERS_BY_VERB:
            folder = _SOUND_FOLDERS_BY_VERB[step.verb]
            if not _has_sound(pack, folder, name):
                yield Problem(path, f"there is no {folder}/{name}.ogg or .wav")
        elif step.verb == "backdrop" and not _has_backdrop(pack.source, name):
            yield _missing_backdrop(path, name)


def _names_a_picture(path: KeyPath) -> bool:
    """Whether the value at this path is the name of a picture: any `art`, or an encounter's `sign`."""
    match path:
        case (*_, "art") | ("encounters", _, "sign"):
            return True
        case _:
            return False


def _has_backdrop(source: Source, name: str) -> bool:
    """Whether the pack or duelkit has a backdrop of this very name, as opposed to the one that stands in for any."""
    return any(f"/{name}." in picture.name for picture in find_backdrops(source, name))


def _missing_backdrop(path: KeyPath, name: str) -> Problem:
    return Problem(path, f"there is no art/backdrops/{name}.svg or .png, so a plain field is shown")


def _has_sound(pack: Pack, folder: str, name: str) -> bool:
    """Whether a name is that of a recording in this folder, of a built-in tune, or of one of the pack's tunes."""
    has_recording = find_sound(pack.source, folder, name) is not None
    return has_recording or name in built_in_tunes(folder) or name in pack.tunes
