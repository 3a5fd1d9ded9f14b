"""A pack as it is once read and checked, which a page is given so that it starts sooner.

It is a pickle, made with the very code that it is shipped with. Nothing sets `folder` but the page, so no file of a
user's is ever opened in this way.
"""

import io
import pickle
from pathlib import Path

from duelkit.packs.pack import Pack
from duelkit.packs.read.lookup import PackName, open_pack
from duelkit.packs.read.sources import MANIFEST, Source

IN_A_PAGE = "/checked"
folder: Path | None = None


class _Writer(pickle.Pickler):
    def persistent_id(self, value: object) -> object:
        """Leaves out the maker's paths, and the order of sets, which would make each export a new download."""
        if isinstance(value, Source):
            return "source"
        return (type(value), sorted(value)) if isinstance(value, set | frozenset) else None


class _Reader(pickle.Unpickler):
    source: Source

    def persistent_load(self, found: object) -> object:
        return found[0](found[1]) if isinstance(found, tuple) else self.source


def file_name(address: PackName) -> str:
    return Path(address).name


def suits(pack: Pack) -> bool:
    """Not if its own code could keep anything in a definition, or its manifest does not lead to all its pictures."""
    return not pack.scripts and len(open_pack(pack.address, only=[MANIFEST]).layers) == len(pack.source.layers)


def content_of(pack: Pack) -> bytes:
    _Writer(content := io.BytesIO(), protocol=5).dump(pack)
    return content.getvalue()


def find(address: PackName) -> Pack | None:
    if folder is None or not (file := folder / file_name(address)).is_file():
        return None
    reader = _Reader(io.BytesIO(file.read_bytes()))
    reader.source = open_pack(address, only=[MANIFEST]).source
    pack: Pack = reader.load()
    return pack
