"""Finds the pack that a user names, and reads it along with the packs that it extends."""

from __future__ import annotations

import os
from pathlib import Path

from duelkit.engine.base.errors import PackError, Problem, unknown_name_message
from duelkit.packs.plugins.installed import installed_games, load_plugin
from duelkit.packs.read.documents import Documents
from duelkit.packs.read.sources import BUNDLE_SUFFIX, MANIFEST_FILE, Bundle, Folder, Source, is_safe_relative_path
from duelkit.storage import files
from duelkit.storage.files import StorageError

MAX_BASES = 10  # in a chain of packs that extend each other
PackName = str | os.PathLike[str]  # an installed game's name, the name of one of the user's packs, or a path


class NoSuchPack(PackError):
    """There is nothing to read, as opposed to a pack with mistakes."""


def open_pack(pack: PackName, only: list[str] | None = None) -> Documents:
    """Find a pack and read its TOML files, or `only` those with these names, and the same of its bases.

    Mistakes in the files are left in the result's `problems`. Raises `NoSuchPack`, or `PackError` if a base is missing.
    """
    try:
        documents = locate_pack(pack)
        _read_with_bases(documents, only, depth=0)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", error)
        raise _no_such_pack(f"cannot be read: {cause}", file=str(pack)[:200]) from None
    return documents


def locate_pack(pack: PackName) -> Documents:
    """Find a pack without reading any of it. Raises `NoSuchPack`.

    An installed game comes first, then a path, then the current folder, and last a pack in the user's own folder.
    """
    if isinstance(pack, str) and pack in installed_games():
        return _installed_pack(pack)
    path = Path(pack)
    if path.is_dir() or path.is_file():
        return _pack_at(path)
    is_named_from_inside = str(pack) == Path.cwd().name and Path(MANIFEST_FILE).is_file()
    if is_named_from_inside:
        return _pack_at(Path())
    if (user_path := user_packs().get(str(pack))) is not None:
        return _pack_at(user_path)
    raise _no_such_pack(f"{_unknown_pack_message(pack)} (and there is no such folder or file)")


def _no_such_pack(message: str, file: str = "") -> NoSuchPack:
    return NoSuchPack([Problem((), message, file)])


def _unknown_pack_message(name: PackName) -> str:
    return unknown_name_message("pack", name, [*installed_games(), *user_packs()])


def _installed_pack(name: str) -> Documents:
    """Find the pack that comes with an installed game."""
    folder = load_plugin(name).folder
    if folder is None:
        raise _no_such_pack(f"the plugin {name!r} ships no pack")
    return Documents(Folder(folder), name, bundled=True)


def _pack_at(path: Path) -> Documents:
    """Find the pack at a path, which may be its folder, any of its TOML files, or a bundle."""
    if path.suffix.lower() == ".toml" and path.is_file():
        path = path.parent
    try:
        source: Source = Folder(path) if path.is_dir() else Bundle(path)
    except StorageError as error:
        raise _no_such_pack(str(error)) from None
    if MANIFEST_FILE not in source.top_level_names():
        message = f"this is no pack: it has no {MANIFEST_FILE}"
        if source.has(f"{MANIFEST_FILE}.txt"):  # as Notepad saves it
            message += f"; rename {MANIFEST_FILE}.txt"
        raise _no_such_pack(message, file=str(path))
    pack_id = path.resolve().name if path.is_dir() else path.stem
    return Documents(source, pack_id)


def _read_with_bases(documents: Documents, only: list[str] | None, depth: int) -> None:
    """Read a pack and then any pack that it extends. `depth` is how many packs extend this one."""
    documents.read(only)
    base_name = documents.tables.get("pack", {}).get("extends")
    if not isinstance(base_name, str):
        return
    try:
        if depth == MAX_BASES:
            raise _no_such_pack(f"packs extend each other in a circle, or more than {MAX_BASES} deep")
        base = _find_base(documents, base_name)
    except NoSuchPack as error:
        # The pack that was asked for exists, so this is a mistake in it.
        problem = Problem(("pack", "extends"), str(error))
        raise PackError([documents.with_location(problem)]) from None
    _read_with_bases(base, only, depth + 1)
    documents.extend(base)


def _find_base(documents: Documents, name: str) -> Documents:
    """Find the pack that `extends` names.

    No path that leads out of the pack is followed, so that a stranger's pack cannot read the user's other files.
    """
    if is_safe_relative_path(name) and (nested := documents.source.nested_pack(name)) is not None:
        return Documents(nested, name)
    if name in installed_games():
        return _installed_pack(name)
    if name in user_packs():
        return _pack_at(user_packs()[name])
    cause = _unknown_pack_message(name) if is_safe_relative_path(name) else "this path leads outside"
    rule = f"a pack extends a bundled game, a pack in {user_packs_folder()}, or one in a folder inside its own"
    raise _no_such_pack(f"{cause} ({rule})")


def user_packs_folder() -> Path:
    """Return the folder in which the user keeps packs that are to be known by name."""
    return files.user_folder() / "packs"


def user_packs() -> dict[str, Path]:
    """Return the packs that the user has put in their own folder, as folders or as bundles, by name."""
    packs = {}
    try:
        for path in sorted(user_packs_folder().iterdir()):
            if path.suffix.lower() == BUNDLE_SUFFIX or (path / MANIFEST_FILE).is_file():
                name = path.name if path.is_dir() else path.stem
                packs[name] = path
    except OSError:
        return {}
    return packs
