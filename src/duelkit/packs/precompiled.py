"""Stores a pack that is already read and checked, so that a game in a browser starts sooner.

A precompiled pack is a pickle, made with the very code that it is shipped with. Unpickling can run any code, so it
is only done if `folder` is set. Nothing sets that but the page, so no file of a user's is ever opened in this way.
"""

import io
import pickle
from pathlib import Path

from duelkit.packs.pack import Pack
from duelkit.packs.read.lookup import PackName, open_pack
from duelkit.packs.read.sources import MANIFEST_FILE, Source

BROWSER_FOLDER = "/checked"  # where the precompiled packs are in the browser's file system
folder: Path | None = None  # where `find` looks for them

_PICKLE_PROTOCOL = 5
_SOURCE_PLACEHOLDER = "source"


class _PackPickler(pickle.Pickler):
    """Pickles a pack so that the bytes are the same on every export, and players need not download them again."""

    def persistent_id(self, value: object) -> object:
        """Return what to store in place of a value, or None to pickle it as usual."""
        if isinstance(value, Source):  # it holds paths on the maker's machine
            return _SOURCE_PLACEHOLDER
        if isinstance(value, set | frozenset):  # its order differs from one process to the next
            return type(value), sorted(value)
        return None


class _PackUnpickler(pickle.Unpickler):
    """Loads what `_PackPickler` wrote, and gives the pack the source that it has on this machine."""

    def __init__(self, content: bytes, source: Source) -> None:
        super().__init__(io.BytesIO(content))
        self._source = source

    def persistent_load(self, stored: object) -> object:
        """Rebuild a value from what `persistent_id` stored in its place."""
        if isinstance(stored, tuple):
            set_type, items = stored
            return set_type(items)
        return self._source


def file_name(address: PackName) -> str:
    """Return the name of the precompiled file for the pack that `load` would be given this address for."""
    return Path(address).name


def can_precompile(pack: Pack) -> bool:
    """Whether a pack can be precompiled."""
    if pack.has_code:  # which could keep anything in a definition
        return False
    # `find` reads only the manifest, which must therefore lead to every base pack and its pictures.
    layers_from_manifest = open_pack(pack.address, only=[MANIFEST_FILE]).layers
    return len(layers_from_manifest) == len(pack.source.layers)


def serialise(pack: Pack) -> bytes:
    """Return the content of a pack's precompiled file."""
    buffer = io.BytesIO()
    _PackPickler(buffer, protocol=_PICKLE_PROTOCOL).dump(pack)
    return buffer.getvalue()


def find(address: PackName) -> Pack | None:
    """Load the precompiled form of a pack, or return None if there is none."""
    if folder is None:
        return None
    file = folder / file_name(address)
    if not file.is_file():
        return None
    source = open_pack(address, only=[MANIFEST_FILE]).source
    pack: Pack = _PackUnpickler(file.read_bytes(), source).load()
    return pack
