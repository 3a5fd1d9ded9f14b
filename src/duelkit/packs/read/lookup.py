"""From what a user calls a pack to its documents, and those of the packs that it extends."""

import os
from pathlib import Path

from duelkit.engine.base.errors import PackError, Problem, unknown
from duelkit.packs.plugins.installed import installed_games, load_plugin
from duelkit.packs.read.documents import Documents
from duelkit.packs.read.sources import MANIFEST, Bundle, Folder, Source, is_plain, user_folder, user_packs
from duelkit.storage.files import StorageError

MOST_LAYERS = 10
PackName = str | os.PathLike[str]


class NoSuchPack(PackError):
    """There is nothing to read, as opposed to a pack with mistakes."""


def _installed(name: str) -> Documents:
    if (folder := load_plugin(name).folder) is None:
        raise NoSuchPack([Problem((), f"the plugin {name!r} ships no pack")])
    return Documents(Folder(folder), name, bundled=True)


def _at(path: Path) -> Documents:
    path = path.parent if path.suffix.lower() == ".toml" and path.is_file() else path
    try:
        source: Source = Folder(path) if path.is_dir() else Bundle(path)
    except StorageError as error:
        raise NoSuchPack([Problem((), str(error))]) from None
    if MANIFEST not in source.top_names():
        hint = f"; rename {MANIFEST}.txt" if source.has(f"{MANIFEST}.txt") else ""
        raise NoSuchPack([Problem((), f"this is no pack: it has no {MANIFEST}{hint}", str(path))])
    return Documents(source, path.resolve().name if path.is_dir() else path.stem)


def locate(pack: PackName) -> Documents:
    """Nothing is read yet."""
    if isinstance(pack, str) and pack in installed_games():
        return _installed(pack)
    if Path(pack).is_dir() or Path(pack).is_file():
        return _at(Path(pack))
    if str(pack) == Path.cwd().name and Path(MANIFEST).is_file():  # named from inside its own folder
        return _at(Path())
    if (own := user_packs().get(str(pack))) is not None:
        return _at(own)
    known = [*installed_games(), *user_packs()]
    raise NoSuchPack([Problem((), f"{unknown('pack', pack, known)} (and there is no such folder or file)")])


def _find_base(documents: Documents, name: str) -> Documents:
    """A name is never a path that leads outside, so a stranger's pack cannot read the user's other files."""
    if is_plain(name) and (inner := documents.source.inner(name)):
        return Documents(inner, name)
    if name in installed_games():
        return _installed(name)
    if name in user_packs():
        return _at(user_packs()[name])
    where = f"a pack extends a bundled game, a pack in {user_folder()}, or one in a folder inside its own"
    cause = unknown("pack", name, [*installed_games(), *user_packs()]) if is_plain(name) else "this path leads outside"
    raise NoSuchPack([Problem((), f"{cause} ({where})")])


def _read(documents: Documents, only: list[str] | None, depth: int) -> Documents:
    documents.read(only)
    name = documents.tables.get("pack", {}).get("extends")
    if isinstance(name, str):
        try:
            if depth == MOST_LAYERS:
                raise NoSuchPack([Problem((), f"packs extend each other in a circle, or more than {MOST_LAYERS} deep")])
            base = _find_base(documents, name)
        except NoSuchPack as error:
            raise PackError([documents.located(Problem(("pack", "extends"), str(error)))]) from None
        documents.extend(_read(base, only, depth + 1))
    return documents


def open_pack(pack: PackName, only: list[str] | None = None) -> Documents:
    """Read a pack's TOML, or `only` some files of it. Mistakes in it are left in `problems`."""
    try:
        return _read(locate(pack), only, 0)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", error)
        raise NoSuchPack([Problem((), f"cannot be read: {cause}", str(pack)[:200])]) from None
