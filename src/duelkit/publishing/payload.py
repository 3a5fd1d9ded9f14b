"""Packs the large files that a page downloads: the standard library, our libraries, duelkit with the game, and tunes.

Whatever play does not need is left out, to keep the download small.
"""

import json
import zipfile
from collections.abc import Collection, Mapping
from importlib import metadata
from pathlib import Path
from typing import TypedDict

import duelkit
from duelkit.engine.base.errors import DuelkitError
from duelkit.packs import Pack, installed_games, precompiled
from duelkit.packs.assets.media import FONT_FILES, built_in_tunes
from duelkit.packs.music import Note, Tune, Voice, parse_notes
from duelkit.packs.read.lookup import open_pack
from duelkit.packs.read.sources import BUNDLE_SUFFIX
from duelkit.publishing.archives import Files, compress, pack_archive, read_folder
from duelkit.publishing.runtime import Runtime
from duelkit.storage.zips import zip_bytes
from duelkit.ui.shell.tunes import MUSIC_LOUDNESS, SAMPLE_RATE
from duelkit.workshop.copying import bundle_contents

PACKAGE_FOLDER = Path(duelkit.__file__).parent
_CODE_FOLDER = "/code"  # in Pyodide's file system; `page/loading.js` puts it on `sys.path`
_DATA_SUFFIXES = (".toml", ".svg", ".png", ".po")
_PYDANTIC_CORE = "_pydantic_core.cpython-314-wasm32-emscripten.so"

# Each of these lists the beginnings of paths that are left out.
_UNUSED_DUELKIT = ("cli/", "lab/", "publishing/", "workshop/", "ui/sdl/", "ui/terminal/", "ui/web/page/")
# These are of no use in a page, even to a pack's own code.
_UNUSED_STDLIB = """unittest/ multiprocessing/ xmlrpc/ wsgiref/ _pyrepl/ sqlite3/ http/cookie http/server
ctypes/ pydoc doctest pdb bdb
imaplib smtplib ftplib poplib mailbox argparse optparse tarfile pickletools plistlib configparser _pydatetime _pyio
xml/dom/ xml/sax/ email/_header_value_parser email/headerregistry email/mime/ email/contentmanager logging/handlers
logging/config encodings/mac_ encodings/iso encodings/cp7 encodings/cp8 encodings/cp10 encodings/koi
urllib/robotparser concurrent/futures/process concurrent/interpreters/ asyncio/windows asyncio/proactor asyncio/tools
socketserver trace. profile cProfile pstats tabnanny pyclbr compileall zipapp wave netrc cmd. symtable timeit html/
compression/zstd/ modulefinder mimetypes tracemalloc stringprep fileinput platform gzip _strptime"""
_UNUSED_LIBRARIES = (
    "pydantic/v1/",
    "pydantic/mypy",
    "pydantic/color",
    "pydantic/networks",
    "pydantic/experimental/",
    "charset_normalizer/cli/",
    "bin/",
)
# Only a user's pack needs these, since duelkit's own packs are known to be UTF-8 and SVG.
_LIBRARIES_FOR_USER_PACKS = ("charset_normalizer", "imagesize")
_STDLIB_FOR_USER_PACKS = ("http/", "urllib/request")  # imagesize imports these, though it only reads bytes here


def _without_prefixes(files: Files, prefixes: tuple[str, ...]) -> Files:
    return {name: content for name, content in files.items() if not name.startswith(prefixes)}


def _with_suffixes(files: Files, suffixes: tuple[str, ...]) -> Files:
    return {name: content for name, content in files.items() if name.endswith(suffixes)}


def _in_folder(folder: str, files: Files) -> Files:
    return {f"{folder}/{name}": content for name, content in files.items()}


def _has_user_pack(packs: list[Pack]) -> bool:
    """Return whether any of the packs is not one that comes with duelkit."""
    return not all(pack.bundled for pack in packs)


def stdlib_archive(runtime: Runtime, packs: list[Pack]) -> bytes:
    """Pack the standard library, as the zip file that Pyodide expects. It is compressed whole, which is smaller."""
    unused = tuple(_UNUSED_STDLIB.split())
    if not _has_user_pack(packs):
        unused += _STDLIB_FOR_USER_PACKS
    files = _without_prefixes(read_folder(runtime.stdlib_folder), unused)
    return compress(zip_bytes(files, zipfile.ZIP_STORED))


def libraries_archive(runtime: Runtime, packs: list[Pack]) -> bytes:
    """Pack the third-party libraries that these packs need."""
    files = _without_prefixes(read_folder(runtime.libraries_folder), _UNUSED_LIBRARIES)
    if not _has_user_pack(packs):
        files = _without_prefixes(files, _LIBRARIES_FOR_USER_PACKS)
    # Of the extension modules, only pydantic's core is needed. The others take longer to load than they save.
    files = _with_suffixes(files, (".pyc", _PYDANTIC_CORE))
    return pack_archive(_in_folder(_CODE_FOLDER, files))


def address_in_page(pack: Pack) -> str:
    """Return what the page passes to `load` for a pack: a built-in game's id, or else the path of its bundle."""
    return pack.id if pack.bundled else f"/game/{pack.id}{BUNDLE_SUFFIX}"


def _required_games(packs: list[Pack]) -> list[str]:
    """Return the names of the built-in games that these packs are, extend, or take their plugin from."""
    names = set()
    for pack in packs:
        for layer in open_pack(pack.address).layers:
            if layer.bundled:
                names.add(layer.id)
            plugin = layer.tables["pack"].get("plugin")
            if plugin:
                names.add(plugin)
    for name in names:
        if not installed_games()[name].module.startswith("duelkit.games."):
            raise DuelkitError(f"the plugin {name!r} is a Python package of its own, which cannot be put in a page")
    return sorted(names)


def _duelkit_files(runtime: Runtime, games: list[str]) -> Files:
    """Return duelkit's bytecode and data for play, with only these of its games."""
    sources = _without_prefixes(read_folder(PACKAGE_FOLDER), _UNUSED_DUELKIT)
    # All the games are compiled, so that one cached compilation serves every export.
    files = runtime.compile_sources(_with_suffixes(sources, (".py",))) | _with_suffixes(sources, _DATA_SUFFIXES)
    other_games = tuple(f"games/{name}/" for name in installed_games() if name not in games)
    return _in_folder(f"{_CODE_FOLDER}/duelkit", _without_prefixes(files, other_games))


def _distribution_metadata(games: list[str]) -> Files:
    """Return the `.dist-info` files from which duelkit learns, in the page, its version and its installed games."""
    version = metadata.version("duelkit")
    entry_points = "".join(f"{name} = {installed_games()[name].value}\n" for name in games)
    files = {
        "entry_points.txt": f"[duelkit.games]\n{entry_points}".encode(),
        "METADATA": f"Name: duelkit\nVersion: {version}\n".encode(),
    }
    return _in_folder(f"{_CODE_FOLDER}/duelkit-{version}.dist-info", files)


def _bundle_for_page(pack: Pack, unusable: Collection[str]) -> bytes:
    """Bundle a user's pack without its faulty files, and without its font, which the page downloads by itself."""
    left_out = {*unusable, *FONT_FILES}
    files = {name: content for name, content in bundle_contents(pack).items() if name not in left_out}
    return zip_bytes(files, zipfile.ZIP_STORED)


def game_archive(runtime: Runtime, packs: list[Pack], unusable: Collection[str]) -> bytes:
    """Pack duelkit and the packs. `unusable` names the files of a user's pack that cannot be drawn or played."""
    games = _required_games(packs)
    files = _duelkit_files(runtime, games) | _distribution_metadata(games)
    for pack in packs:
        address = address_in_page(pack)
        if not pack.bundled:
            files[address] = _bundle_for_page(pack, unusable)
        if precompiled.can_precompile(pack):
            files[f"{precompiled.BROWSER_FOLDER}/{precompiled.file_name(address)}"] = precompiled.serialise(pack)
    return pack_archive(files)


class VoiceJson(TypedDict):
    """One voice of a tune, with its notes parsed. It is `Voice` in `page/types.d.ts`."""

    wave: str
    volume: float
    decay: float
    notes: list[Note]


class TuneJson(TypedDict):
    """A tune as `page/synth.js` takes it. It is `Tune` in `page/types.d.ts`."""

    tempo: float
    loudness: float
    voices: list[VoiceJson]


def _voice_json(voice: Voice) -> VoiceJson:
    return {"wave": voice.wave, "volume": voice.volume, "decay": voice.decay, "notes": parse_notes(voice.notes)}


def tune_json(tune: Tune, loudness: float) -> TuneJson:
    """Describe a tune for the page's synthesiser, which is to make its peak `loudness`, from 0 to 1."""
    return {"tempo": tune.tempo, "loudness": loudness, "voices": [_voice_json(voice) for voice in tune.voices]}


def _music_json(tunes: Mapping[str, Tune]) -> dict[str, TuneJson]:
    return {name: tune_json(tune, MUSIC_LOUDNESS) for name, tune in tunes.items()}


def tunes_file(packs: list[Pack]) -> bytes:
    """Pack every tune and sound effect as JSON. Their notes are parsed here, to spare the page's Python the work."""
    library = {
        "sampleRate": SAMPLE_RATE,
        "builtInMusic": _music_json(built_in_tunes("music")),
        "musicByGame": {pack.id: _music_json(pack.tunes) for pack in packs},
        "effects": {name: tune_json(tune, tune.voices[0].volume) for name, tune in built_in_tunes("sounds").items()},
    }
    return compress(json.dumps(library).encode())
