"""What Python finds in the browser: the standard library, our libraries, duelkit and the game."""

import json
import zipfile
from collections.abc import Collection
from importlib import metadata
from pathlib import Path

import duelkit
from duelkit.engine.base.errors import DuelkitError
from duelkit.packs import Pack, installed_games, precompiled
from duelkit.packs.assets.media import FONTS, built_in
from duelkit.packs.presentation import Tune, parse_notes
from duelkit.packs.read.lookup import open_pack
from duelkit.packs.read.sources import BUNDLE_SUFFIX
from duelkit.publishing.archives import Files, files_under, heap, squeezed
from duelkit.publishing.runtime import Runtime
from duelkit.storage.zips import zipped
from duelkit.ui.shell.tunes import MUSIC_LOUDNESS, SAMPLE_RATE
from duelkit.workshop.copying import bundled

PACKAGE = Path(duelkit.__file__).parent
_NOT_FOR_PLAY = ("cli/", "lab/", "publishing/", "workshop/", "ui/sdl/", "ui/terminal/", "ui/web/page/")
# Of no use in a page, even to a pack's own code.
_SPARE_STDLIB = """unittest/ multiprocessing/ xmlrpc/ wsgiref/ _pyrepl/ sqlite3/ http/cookie http/server
ctypes/ pydoc doctest pdb bdb
imaplib smtplib ftplib poplib mailbox argparse optparse tarfile pickletools plistlib configparser _pydatetime _pyio
xml/dom/ xml/sax/ email/_header_value_parser email/headerregistry email/mime/ email/contentmanager logging/handlers
logging/config encodings/mac_ encodings/iso encodings/cp7 encodings/cp8 encodings/cp10 encodings/koi
urllib/robotparser concurrent/futures/process concurrent/interpreters/ asyncio/windows asyncio/proactor asyncio/tools
socketserver trace. profile cProfile pstats tabnanny pyclbr compileall zipapp wave netrc cmd. symtable timeit html/
compression/zstd/ modulefinder mimetypes tracemalloc stringprep fileinput platform gzip _strptime"""
_SPARE_LIBRARIES = (
    "pydantic/v1/",
    "pydantic/mypy",
    "pydantic/color",
    "pydantic/networks",
    "pydantic/experimental/",
    "charset_normalizer/cli/",
    "bin/",
)
_FOR_OWN_PACKS = ("charset_normalizer", "imagesize")  # ours are known to be UTF-8 and SVG
_STDLIB_FOR_OWN_PACKS = ("http/", "urllib/request")  # imagesize imports these, though it only reads bytes here


def _without(files: Files, starts: tuple[str, ...]) -> Files:
    return {name: content for name, content in files.items() if not name.startswith(starts)}


def stdlib(runtime: Runtime, packs: list[Pack]) -> bytes:
    spare = tuple(_SPARE_STDLIB.split())
    if all(pack.bundled for pack in packs):
        spare += _STDLIB_FOR_OWN_PACKS
    return squeezed(zipped(_without(runtime.code("stdlib"), spare), zipfile.ZIP_STORED))


def libraries(runtime: Runtime, packs: list[Pack]) -> bytes:
    spare = _SPARE_LIBRARIES + (_FOR_OWN_PACKS if all(pack.bundled for pack in packs) else ())
    kept = _without(runtime.code("libraries"), spare).items()
    # Of compiled modules only pydantic's core is needed; the others are slower to load than to do without.
    needed = (".pyc", "_pydantic_core.cpython-314-wasm32-emscripten.so")
    return heap({f"/code/{name}": content for name, content in kept if name.endswith(needed)})


def _games_needed(packs: list[Pack]) -> list[str]:
    layers = [layer for pack in packs for layer in open_pack(pack.address).layers]
    names = {layer.id for layer in layers if layer.bundled}
    names |= {name for layer in layers if (name := layer.tables["pack"].get("plugin"))}
    for name in names:
        if not installed_games()[name].module.startswith("duelkit.games."):
            raise DuelkitError(f"the plugin {name!r} is a Python package of its own, which cannot be put in a page")
    return sorted(names)


def address_of(pack: Pack) -> str:
    """What the page gives `load`."""
    return pack.id if pack.bundled else f"/game/{pack.id}{BUNDLE_SUFFIX}"


def game(runtime: Runtime, packs: list[Pack], unusable: Collection[str]) -> bytes:
    names = _games_needed(packs)
    ours = _without(files_under(PACKAGE), _NOT_FOR_PLAY)
    code = runtime.compiled({name: content for name, content in ours.items() if name.endswith(".py")})
    data = {name: content for name, content in ours.items() if name.endswith((".toml", ".svg", ".png", ".po"))}
    others = tuple(f"games/{name}/" for name in installed_games() if name not in names)
    files = {f"/code/duelkit/{name}": content for name, content in _without(code | data, others).items()}
    entries = "".join(f"{name} = {installed_games()[name].value}\n" for name in names)
    about = f"/code/duelkit-{metadata.version('duelkit')}.dist-info"
    files[f"{about}/entry_points.txt"] = f"[duelkit.games]\n{entries}".encode()
    files[f"{about}/METADATA"] = f"Name: duelkit\nVersion: {metadata.version('duelkit')}\n".encode()
    for pack in (pack for pack in packs if not pack.bundled):
        sound = {name: content for name, content in bundled(pack).items() if name not in (*unusable, *FONTS)}
        files[address_of(pack)] = zipped(sound, zipfile.ZIP_STORED)
    for pack in filter(precompiled.suits, packs):
        files[f"{precompiled.IN_A_PAGE}/{precompiled.file_name(address_of(pack))}"] = precompiled.content_of(pack)
    return heap(files)


def notes_of(tune: Tune, loudness: float) -> dict[str, object]:
    voices = [{**voice.model_dump(), "notes": parse_notes(voice.notes)} for voice in tune.voices]
    return {"tempo": tune.tempo, "loudness": loudness, "voices": voices}


def tunes(packs: list[Pack]) -> bytes:
    """Read here, so that the page's Python has nothing to do for sound."""
    shelves = {"": built_in("music"), **{pack.id: pack.tunes for pack in packs}}
    music = {
        game: {name: notes_of(tune, MUSIC_LOUDNESS) for name, tune in own.items()} for game, own in shelves.items()
    }
    sounds = {name: notes_of(tune, tune.voices[0].volume) for name, tune in built_in("sounds").items()}
    return squeezed(json.dumps({"rate": SAMPLE_RATE, "music": music, "sounds": sounds}).encode())
