"""Reads a pack's TOML files into one set of tables, and remembers where each key was written."""

import re
import tomllib
from dataclasses import dataclass, field, replace
from typing import Any

from duelkit.engine.base import limits
from duelkit.engine.base.errors import KeyPath, Problem, unknown
from duelkit.packs.read.encoding import FileText
from duelkit.packs.read.source_map import key_lines
from duelkit.packs.read.sources import MANIFEST, Source
from duelkit.packs.read.upgrades import as_written

_INHERITED_KEYS = ("description", "plugin", "language")
_SLIPS = (
    ("[\u2018\u2019\u201c\u201d]", 'use straight quotes (")'),
    (r'^[^"]*("[^"]*"[^"]*)*"[^"]*$', "a quote is not closed"),
    (r"=\s*(True|False|TRUE|FALSE)\b", "write true and false in small letters"),
    (r"=\s*[\d.]+\s*%", "write the number without the %"),
    (r"^\s*\w+\s*=\s*\d+,\d", "write a decimal with a point, as in 1.5"),
    (r'\w"\s+"\w|\}\s*\{', "put a comma between a list's items"),
    (r"=\s*\[?\s*(?!true\b|false\b)[A-Za-z]", "put text, ids and formulas in quotes"),
)
_SYNTAX_PLACE = re.compile(r" \(at (?:line (\d+), column \d+|end of document)\)$")
_DEEPEST_DATA = 100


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


def _overlaid(base: Any, own: Any) -> Any:
    """Tables merge key by key. Anything else, a list too, is replaced whole."""
    if not (isinstance(base, dict) and isinstance(own, dict)):
        return own
    return {**base, **{key: _overlaid(base.get(key), value) for key, value in own.items()}}


@dataclass
class Documents:
    """`tables` include those of the `base` pack. Any `texts` given at the start stand in for those files."""

    source: Source
    id: str
    bundled: bool = False
    texts: dict[str, str] = field(default_factory=dict)
    base: "Documents | None" = None
    tables: dict[str, dict[str, Any]] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)
    doubts: list[Problem] = field(default_factory=list)  # files whose text may have been misread
    complete: bool = True  # False if a file could not be read, so its names are missing
    homes: dict[KeyPath, str] = field(default_factory=dict)  # the file of each of its own tables and definitions
    _lines: dict[str, dict[KeyPath, int]] = field(default_factory=dict)

    def read(self, only: list[str] | None = None) -> None:
        for name in only or dict.fromkeys([*self.source.table_names(), *self.texts]):
            if (data := self._parse(name)) is not None:
                self._merge(name, data)

    def extend(self, base: "Documents") -> None:
        self.base, self.source.base = base, base.source
        self.problems += base.problems
        self.doubts += base.doubts
        self.complete &= base.complete
        inherited = dict(base.tables)
        inherited["pack"] = {key: value for key, value in inherited.get("pack", {}).items() if key in _INHERITED_KEYS}
        without = self.tables["pack"].get("without", [])
        known = [f"{kind}.{key}" for kind, entries in base.tables.items() for key in entries] if without else []
        inherited = {table: dict(entries) for table, entries in inherited.items()}
        for index, written in enumerate(without if isinstance(without, list) else [without]):
            table, _, name = str(written).partition(".")
            if table == "pack" or table not in inherited or (name and name not in inherited[table]):
                self.problems.append(self.located(Problem(("pack", "without", index), unknown("key", written, known))))
            elif name:
                del inherited[table][name]
            else:
                inherited[table] = {}
        self.tables = _overlaid(inherited, self.tables)

    def rewritten(self, texts: dict[str, str]) -> "Documents":
        """This pack as it would be if these files held these texts."""
        twin = Documents(self.source, self.id, self.bundled, self.texts | texts)
        twin.read()
        if self.base and "pack" in twin.tables:
            twin.extend(self.base)
        return twin

    @property
    def layers(self) -> list["Documents"]:
        return [self, *(self.base.layers if self.base else ())]

    def refuse(self, name: str, message: str, line: int = 0) -> None:
        self.complete = False
        self.problems.append(Problem((), message, str(self.source.path / name), line))

    def _parse(self, name: str) -> dict[str, Any] | None:
        too_deep = f"nested too deeply; effects may be nested {limits.EFFECT_DEPTH} levels deep"
        try:
            if name not in self.texts:
                file = FileText(self.source.read(name), "utf_8" if self.bundled else None)
                self.texts[name] = file.text
                if doubt := file.doubt(str(self.source.path / name)):
                    self.doubts.append(doubt)
            data = tomllib.loads(self.texts[name])
            if not _nests_too_deep(data):
                return data
            self.refuse(name, too_deep)
        except OSError as error:
            self.refuse(name, f"cannot be read: {error.strerror}")
        except RecursionError:
            self.refuse(name, too_deep)
        except ValueError as error:
            lines, place = self.texts[name].split("\n"), _SYNTAX_PLACE.search(str(error))
            line = int(place[1]) if place and place[1] else len(lines)
            cause = _SYNTAX_PLACE.sub("", str(error))[:200]
            hint = next((f"; {advice}" for slip, advice in _SLIPS if re.search(slip, lines[line - 1][:200])), "")
            hint = "; is the [heading] above it missing, or the key written twice?" if "overwrite" in cause else hint
            self.refuse(name, f"not valid TOML: {cause}, in {lines[line - 1].strip()[:80]!r}{hint}", line)
        return None

    def _merge(self, name: str, data: dict[str, Any]) -> None:
        for table, entries in data.items():
            self.homes.setdefault((table,), name)
            if not isinstance(entries, dict):
                message = f"expected a table, written [{table}] or [{table}.some_id]"
                self.problems.append(self._place(Problem((table,), message), name))
                continue
            merged = self.tables.setdefault(table, {})
            for key, value in entries.items():
                if key in merged:
                    message = f"already defined in {self.homes[table, key]}"
                    self.problems.append(self._place(Problem((table, key), message), name))
                else:
                    merged[key], self.homes[table, key] = value, name

    def located(self, problem: Problem, otherwise: str = MANIFEST) -> Problem:
        """The problem with its file and line, in whichever layer writes the most of its key."""
        if problem.file:
            return problem
        problem = as_written(self.tables, problem)
        homes = [
            (layer, layer.homes.get(problem.path[:2]) or layer.homes.get(problem.path[:1])) for layer in self.layers
        ]
        places = [(layer, name) for layer, name in homes if name] or [(self, otherwise)]
        layer, name = max(places, key=lambda place: len(place[0]._written(problem.path, place[1])))
        return layer._place(problem, name)

    def _written(self, path: KeyPath, name: str) -> KeyPath:
        if name not in self._lines:
            self._lines[name] = key_lines(self.texts.get(name, ""))
        written: KeyPath = ()
        for key in path:  # a short form leaves keys out, such as the [0] of a list of one
            if (*written, key) in self._lines[name]:
                written += (key,)
        return written

    def _place(self, problem: Problem, name: str) -> Problem:
        written = self._written(problem.path, name)
        return replace(problem, file=str(self.source.path / name), line=self._lines[name].get(written, 1))
