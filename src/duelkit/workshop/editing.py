"""Changes a pack's TOML and keeps its comments, layout, encoding and line endings."""

import os
import re
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.items import AoT, InlineTable

from duelkit.engine.base.errors import DuelkitError, KeyPath, dotted
from duelkit.engine.base.schema import CONTROL_CHARACTERS
from duelkit.packs.loader import build
from duelkit.packs.read import key_paths
from duelkit.packs.read.documents import Documents
from duelkit.packs.read.encoding import FileText
from duelkit.packs.read.sources import MANIFEST, Folder, file_inside
from duelkit.storage.files import StorageError, write_bytes

Edits = Mapping[KeyPath, Any]  # a value of None removes its key
_HEADING = re.compile(r"\[[\w.]+\]")


class BadEdit(DuelkitError):
    def __init__(self, path: KeyPath, cause: str) -> None:
        super().__init__(f"{dotted(path)}: {cause}")
        self.path, self.cause = path, cause


def require_writable(documents: Documents) -> None:
    if documents.bundled or not isinstance(documents.source, Folder):
        name, kind = (
            (documents.id, "comes with duelkit") if documents.bundled else (documents.source.path, "is a bundle")
        )
        raise DuelkitError(f"{name} {kind}, and is not changed; make your own with `duelkit new DIR --from {name}`")


def _item(value: Any) -> Any:
    if isinstance(value, dict):
        table = tomlkit.inline_table()
        table.update({key: _item(inner) for key, inner in value.items()})
        return tomlkit.value(f"{{ {table.as_string()[1:-1]} }}") if value else table
    if isinstance(value, list):
        items = tomlkit.array()
        items.extend(map(_item, value))
        return items
    is_a_script = isinstance(value, str) and value.count("\n") > 1 and "'''" not in value and value[-1] != "'"
    return tomlkit.value(f"'''\n{value}'''") if is_a_script and not CONTROL_CHARACTERS.search(value) else value


def _put(holder: Any, key: str | int, value: Any) -> None:
    if isinstance(key, int) and key == len(holder):
        holder.append(value if isinstance(holder, AoT) else _item(value))
    else:
        holder[key] = _item(value)


def _write(document: Any, shelves: dict[object, Any], path: KeyPath, tables: dict[str, Any]) -> None:
    """Make the document say at `path` what `tables` do, with the smallest change."""
    if path[0] not in shelves and path[0] in document:  # tomlkit gathers a scattered table anew at each look-up
        shelves[path[0]] = document[path[0]]
    holders = [document, shelves[path[0]]] if path[0] in shelves else [document]
    while len(holders) < len(path) and key_paths.holds(holders[-1], path[len(holders) - 1]):
        holders.append(holders[-1][path[len(holders) - 1]])
    depth, wanted = len(holders) - 1, key_paths.find(tables, path)
    holder, key = holders[-1], path[depth]
    if wanted is None:
        if key_paths.holds(holder, key) and depth == len(path) - 1:
            del holder[key]
        return
    # What this file lacks is written whole from its first list on, because a list is never merged with a base pack's.
    end = next((index for index in range(depth + 1, len(path)) if isinstance(path[index], int)), len(path))
    value = key_paths.find(tables, path[:end])
    for name in reversed(path[depth + 1 : end]):
        value = {name: value}
    if isinstance(holder, InlineTable) and key not in holder:
        _put(holders[-2], path[depth - 1], {**holder.unwrap(), key: value})  # tomlkit would leave it badly spaced
    elif depth < 2 and isinstance(value, dict):
        holder[key] = _headed(value, levels=2 - depth)
    else:
        _put(holder, key, value)


def _headed(value: dict[str, Any], levels: int) -> Any:
    """A table under a [heading], like those that people write."""
    table = tomlkit.table(is_super_table=levels > 1 and all(isinstance(inner, dict) for inner in value.values()))
    for key, inner in value.items():
        table[key] = _headed(inner, levels - 1) if levels > 1 and isinstance(inner, dict) else _item(inner)
    return table


def _spaced(text: str, old: str) -> str:
    """A heading that had an empty line above it keeps one, though a new table has been put in between."""
    neighbours, lines = set(pairwise(old.split("\n"))), text.split("\n")
    headings = {line for line in old.split("\n") if _HEADING.fullmatch(line)}
    spaced = [
        f"\n{line}" if line in headings and above and above[0] != "#" and ("", line) in neighbours else line
        for above, line in pairwise(["", *lines])
    ]
    return "\n".join(spaced)


def _usual_home(documents: Documents, table: str | int) -> str:
    """For a new definition: the file with the most of its kind."""
    homes = Counter(name for place, name in documents.homes.items() if place[0] == table)
    return max(homes, key=homes.__getitem__, default=MANIFEST)


def applied(tables: dict[str, Any], edits: Edits) -> dict[str, Any]:
    tables = {name: dict(entries) for name, entries in tables.items()}
    for path, value in edits.items():
        entries = tables.setdefault(str(path[0]), {})  # not copied for each edit, as it may hold thousands
        try:
            entries[path[1]] = key_paths.with_value(entries.get(path[1]), path[2:], value)
        except ValueError as error:
            raise BadEdit(path, str(error)) from None
    return tables


def edited(documents: Documents, edits: Edits, allow_code: bool = False) -> dict[str, str]:
    """The new text of each file that changes. Raises `PackError` if the pack would no longer load."""
    tables = applied(documents.tables, edits)
    build(replace(documents, tables=tables), allow_code)
    parsed: dict[str, tomlkit.TOMLDocument] = {}
    shelves: dict[str, dict[object, Any]] = {}
    usual = {table: _usual_home(documents, table) for table in {path[0] for path in edits}}
    for path in edits:
        name = documents.homes.get(path[:2]) or usual[path[0]]
        if name not in parsed:
            parsed[name] = tomlkit.parse(documents.texts[name].removesuffix("\n") + "\n")
        _write(parsed[name], shelves.setdefault(name, {}), path, tables)
    texts = {name: _spaced(document.as_string(), documents.texts[name]) for name, document in parsed.items()}
    result = documents.rewritten(texts)
    if result.problems or result.tables != tables:
        wrong = (path for path in edits if key_paths.find(result.tables, path) != key_paths.find(tables, path))
        path = next(wrong, next(iter(edits)))
        inherited = edits[path] is None and documents.base is not None
        raise BadEdit(
            path, "it comes from the base pack" if inherited else "edit this by hand, as its layout is unusual"
        )
    return texts


def save(documents: Documents, texts: Mapping[str, str]) -> list[Path]:
    """All of the files, or none: if one cannot be written, those before it are put back."""
    require_writable(documents)
    source, written = documents.source, dict[Path, bytes]()
    try:
        for name, text in texts.items():
            old, file = source.read(name), file_inside(source.location, name)
            assert file is not None
            if not os.access(file, os.W_OK):
                raise StorageError(f"{source.path / name}: cannot be written: it is read-only")
            try:
                new = FileText(old).rewritten(text)
            except ValueError as error:
                raise StorageError(f"{source.path / name}: {error}") from None
            written[file] = old
            write_bytes(file, new)
    except BaseException:
        for file, old in written.items():
            with suppress(StorageError):
                write_bytes(file, old)
        raise
    return [source.path / name for name in texts]
