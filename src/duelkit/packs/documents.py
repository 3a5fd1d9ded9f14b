"""Reads a pack's TOML files into one set of tables, and remembers where each key was written."""

import codecs
import re
import tomllib
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from duelkit.engine import limits
from duelkit.engine.errors import KeyPath, Problem
from duelkit.packs.lines import key_lines

MANIFEST = "pack.toml"
_SYNTAX_PLACE = re.compile(r" \(at (?:line (\d+), column \d+|end of document)\)$")
_DEEPEST_DATA = 100


def decode(raw: bytes) -> str:
    """Text as editors save it: UTF-8, UTF-16 with its mark, or else Windows-1252."""
    if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = raw.decode("utf-16", errors="replace")
    else:
        try:
            text = raw.decode("utf-8-sig")
        except UnicodeDecodeError:
            text = raw.decode("cp1252", errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def file_inside(folder: Path, relative: str) -> Path | None:
    """The file, unless it is missing or a link leads out of the folder."""
    try:
        path = (folder / relative).resolve()
        return path if path.is_relative_to(folder.resolve()) and path.is_file() else None
    except (OSError, ValueError, RuntimeError):
        return None


def _nests_too_deep(data: object) -> bool:
    level = [data]
    for _ in range(_DEEPEST_DATA):
        level = [
            item
            for value in level
            for item in (value.values() if isinstance(value, dict) else value)  # type: ignore[attr-defined]
            if isinstance(item, dict | list)
        ]
        if not level:
            return False
    return True


@dataclass
class Documents:
    folder: Path
    tables: dict[str, dict[str, Any]] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)
    complete: bool = True  # False if a file could not be read, so its names are missing
    _texts: dict[str, str] = field(default_factory=dict)
    _files: dict[KeyPath, str] = field(default_factory=dict)
    _lines: dict[str, dict[KeyPath, int]] = field(default_factory=dict)

    def read(self, only: list[str] | None = None) -> None:
        names = only or [path.name for path in self.folder.iterdir() if path.suffix.lower() == ".toml"]
        for name in sorted((n for n in names if not n.startswith((".", "~"))), key=lambda n: (n != MANIFEST, n)):
            if (data := self._parse(name)) is not None:
                self._merge(name, data)

    def _refuse(self, name: str, message: str, line: int = 0) -> None:
        self.complete = False
        self.problems.append(Problem((), message, str(self.folder / name), line))

    def _parse(self, name: str) -> dict[str, Any] | None:
        too_deep = f"nested too deeply; effects may be nested {limits.EFFECT_DEPTH} levels deep"
        try:
            if (path := file_inside(self.folder, name)) is None:
                self._refuse(name, "this is not a file inside the pack's folder")
            elif path.stat().st_size > limits.FILE_BYTES:
                self._refuse(name, f"a file may be {limits.FILE_BYTES // 1_000_000} MB at most")
            else:
                self._texts[name] = decode(path.read_bytes())
                data = tomllib.loads(self._texts[name])
                if not _nests_too_deep(data):
                    return data
                self._refuse(name, too_deep)
        except OSError as error:
            self._refuse(name, f"cannot be read: {error.strerror}")
        except RecursionError:
            self._refuse(name, too_deep)
        except ValueError as error:
            lines, place = self._texts[name].split("\n"), _SYNTAX_PLACE.search(str(error))
            line = int(place[1]) if place and place[1] else len(lines)
            cause = _SYNTAX_PLACE.sub("", str(error))[:200]
            self._refuse(name, f"not valid TOML: {cause}, in {lines[line - 1].strip()[:80]!r}", line)
        return None

    def _merge(self, name: str, data: dict[str, Any]) -> None:
        for table, entries in data.items():
            self._files.setdefault((table,), name)
            if not isinstance(entries, dict):
                message = f"expected a table, written [{table}] or [{table}.some_id]"
                self.problems.append(self._place(Problem((table,), message), name))
                continue
            merged = self.tables.setdefault(table, {})
            for key, value in entries.items():
                if key in merged:
                    message = f"already defined in {self._files[table, key]}"
                    self.problems.append(self._place(Problem((table, key), message), name))
                else:
                    merged[key], self._files[table, key] = value, name

    def located(self, problem: Problem, otherwise: str = MANIFEST) -> Problem:
        """The problem with its file and line."""
        if problem.file:
            return problem
        return self._place(problem, self._files.get(problem.path[:2]) or self._files.get(problem.path[:1], otherwise))

    def _place(self, problem: Problem, name: str) -> Problem:
        if name not in self._lines:
            self._lines[name] = key_lines(self._texts.get(name, ""))
        lines = self._lines[name]
        written: KeyPath = ()
        for key in problem.path:  # a short form leaves keys out, such as the [0] of a list of one
            if (*written, key) in lines:
                written += (key,)
        return replace(problem, file=str(self.folder / name), line=lines.get(written, 1))
