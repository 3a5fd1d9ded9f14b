"""Merges a pack's TOML files into one set of tables, and remembers where each key was written."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from duelkit.engine.base.errors import KeyPath, Problem, unknown_name_message
from duelkit.packs.read.encoding import FileText
from duelkit.packs.read.key_paths import RawTables, TomlTable, TomlValue, definition_path
from duelkit.packs.read.source_map import key_lines
from duelkit.packs.read.sources import MANIFEST_FILE, Source
from duelkit.packs.read.toml_parsing import BadToml, parse_toml
from duelkit.packs.read.upgrades import trace_to_card

_INHERITED_MANIFEST_KEYS = ("description", "plugin", "language")


@dataclass
class Documents:
    """The TOML files of one pack, parsed and merged but not yet validated.

    A pack may extend another, which is its *base*. The pack and its chain of bases are its *layers*. Mistakes that
    turn up in reading are collected in `problems`, and not raised.
    """

    source: Source
    id: str
    bundled: bool = False  # whether the pack comes with an installed game
    texts: dict[str, str] = field(default_factory=dict)  # by file name; one given in advance stands in for its file
    base: Documents | None = None
    tables: RawTables = field(default_factory=dict)  # its own, laid over those of its base
    problems: list[Problem] = field(default_factory=list)
    encoding_warnings: list[Problem] = field(default_factory=list)  # for files whose text may have been misread
    is_complete: bool = True  # False if a file could not be read, so that whatever it defines is missing
    # The name of the file that holds each `(table,)` and each `(table, key)`. What is only inherited is not here.
    defining_files: dict[KeyPath, str] = field(default_factory=dict)
    _key_lines_by_file: dict[str, dict[KeyPath, int]] = field(default_factory=dict)

    @property
    def layers(self) -> list[Documents]:
        """This pack, then its base, then the base of that, and so on."""
        if self.base is None:
            return [self]
        return [self, *self.base.layers]

    def read(self, only: list[str] | None = None) -> None:
        """Parse all of the pack's TOML files, or `only` those with these names, and merge them into `tables`."""
        file_names = only or dict.fromkeys([*self.source.toml_names(), *self.texts])
        for file_name in file_names:
            try:
                data = parse_toml(self._text_of(file_name))
            except OSError as error:
                self._report_unreadable(file_name, f"cannot be read: {error.strerror}")
            except BadToml as error:
                self._report_unreadable(file_name, str(error), error.line)
            else:
                self._merge(file_name, data)

    def extend(self, base: Documents) -> None:
        """Make `base` the base of this pack, and inherit its tables and its problems. Both must have been read."""
        self.base = base
        self.source.base = base.source
        self.problems += base.problems
        self.encoding_warnings += base.encoding_warnings
        self.is_complete = self.is_complete and base.is_complete
        self.tables = _overlay(self._tables_inherited_from(base), self.tables)

    def with_texts(self, texts: dict[str, str]) -> Documents:
        """Return this pack as it would be read if these files held these texts."""
        changed = Documents(self.source, self.id, bundled=self.bundled, texts=self.texts | texts)
        changed.read()
        if self.base and "pack" in changed.tables:
            changed.extend(self.base)
        return changed

    def with_location(self, problem: Problem, default_file: str = MANIFEST_FILE) -> Problem:
        """Return the problem with its file and line filled in.

        Several layers may write parts of one definition, so the problem goes to the layer that writes the most of
        its key path. If no file has even its table, it goes to `default_file`.
        """
        if problem.file:
            return problem
        problem = trace_to_card(self.tables, problem)
        best_layer = self
        best_file = default_file
        best_length = -1
        for layer in self.layers:
            table_path = problem.path[:1]
            file_name = layer.defining_files.get(definition_path(problem.path)) or layer.defining_files.get(table_path)
            if not file_name:
                continue
            length = len(layer._written_part(problem.path, file_name))
            if length > best_length:
                best_layer = layer
                best_file = file_name
                best_length = length
        return best_layer._located_in(best_file, problem)

    def _text_of(self, file_name: str) -> str:
        """Return a file's text, which is read and decoded the first time. Raises `OSError`."""
        if file_name not in self.texts:
            known_encoding = "utf_8" if self.bundled else None
            file_text = FileText(self.source.read(file_name), known_encoding)
            self.texts[file_name] = file_text.text
            if warning := file_text.encoding_warning(self.source.display_path(file_name)):
                self.encoding_warnings.append(warning)
        return self.texts[file_name]

    def _report_unreadable(self, file_name: str, message: str, line: int = 0) -> None:
        self.is_complete = False
        self.problems.append(Problem((), message, self.source.display_path(file_name), line))

    def _merge(self, file_name: str, data: TomlTable) -> None:
        """Add one file's tables. A table may be spread over many files, but each of its keys belongs to one."""
        for table, entries in data.items():
            self.defining_files.setdefault((table,), file_name)
            if not isinstance(entries, dict):
                message = f"expected a table, written [{table}] or [{table}.some_id]"
                self.problems.append(self._located_in(file_name, Problem((table,), message)))
                continue
            merged = self.tables.setdefault(table, {})
            for key, value in entries.items():
                if key in merged:
                    message = f"already defined in {self.defining_files[table, key]}"
                    self.problems.append(self._located_in(file_name, Problem((table, key), message)))
                else:
                    merged[key] = value
                    self.defining_files[table, key] = file_name

    def _tables_inherited_from(self, base: Documents) -> RawTables:
        """Return a copy of the base's tables, less what this pack lists under `without`."""
        inherited = {table: dict(entries) for table, entries in base.tables.items()}
        base_manifest = inherited.get("pack", {})
        inherited["pack"] = {key: value for key, value in base_manifest.items() if key in _INHERITED_MANIFEST_KEYS}

        without = self.tables["pack"].get("without", [])
        exclusions = without if isinstance(without, list) else [without]
        valid_keys = _dotted_keys(base.tables) if without else []
        for index, exclusion in enumerate(exclusions):
            table, _, key = str(exclusion).partition(".")
            is_inherited = table in inherited and (not key or key in inherited[table])
            if table == "pack" or not is_inherited:
                problem = Problem(("pack", "without", index), unknown_name_message("key", exclusion, valid_keys))
                self.problems.append(self.with_location(problem))
            elif key:
                del inherited[table][key]
            else:
                inherited[table] = {}
        return inherited

    def _key_lines(self, file_name: str) -> dict[KeyPath, int]:
        """Return the line of each key in a file. A file is scanned only once it has a problem to place."""
        if file_name not in self._key_lines_by_file:
            self._key_lines_by_file[file_name] = key_lines(self.texts.get(file_name, ""))
        return self._key_lines_by_file[file_name]

    def _written_part(self, path: KeyPath, file_name: str) -> KeyPath:
        """Return those keys of a path that a file spells out."""
        lines = self._key_lines(file_name)
        written: KeyPath = ()
        for key in path:
            # A missing key does not end the search: a short form leaves some out, such as the [0] of a list of one.
            if (*written, key) in lines:
                written += (key,)
        return written

    def _located_in(self, file_name: str, problem: Problem) -> Problem:
        """Return the problem placed in this file, at the line that comes nearest to its key."""
        written = self._written_part(problem.path, file_name)
        line = self._key_lines(file_name).get(written, 1)
        return replace(problem, file=self.source.display_path(file_name), line=line)


def _overlay(base: TomlValue, own: TomlValue) -> TomlValue:
    """Lay a pack's own value over its base's. Tables merge key by key; anything else, a list too, is replaced whole."""
    if not (isinstance(base, dict) and isinstance(own, dict)):
        return own
    merged = dict(base)
    for key, value in own.items():
        merged[key] = _overlay(base.get(key), value)
    return merged


def _dotted_keys(tables: RawTables) -> list[str]:
    """List every entry of every table, as in `units.goblin`."""
    keys = []
    for table, entries in tables.items():
        keys += [f"{table}.{key}" for key in entries]
    return keys
