"""Finds the line of every key in valid TOML. Neither tomllib nor tomlkit keeps positions."""

import re
import tomllib
from collections.abc import Iterator

from duelkit.engine.base.errors import KeyPath

_TOKEN = re.compile(
    r'''"""(?:[^\\]|\\.)*?"""(?!")|\'\'\'.*?\'\'\'(?!')|"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|#[^\n]*|[\[\]{},=.\n]|[^\s\[\]{},=.#"']+''',
    re.DOTALL,
)


def _tokens(text: str) -> Iterator[tuple[str, int]]:
    line = 1
    for match in _TOKEN.finditer(text):
        token = match.group()
        if not token.startswith("#"):
            yield token, line
        line += token.count("\n")
    yield "", line


class _Scanner:
    def __init__(self, text: str) -> None:
        self.tokens = _tokens(text)
        self.token, self.line = next(self.tokens)
        self.lines: dict[KeyPath, int] = {}
        self.last_item: dict[KeyPath, int] = {}  # of each [[array of tables]]

    def take(self) -> str:
        taken = self.token
        self.token, self.line = next(self.tokens, ("", self.line))
        return taken

    def skip(self, *tokens: str) -> None:
        while self.token in tokens:
            self.take()

    def key(self, path: KeyPath) -> KeyPath:
        while self.token not in ("=", "]", ""):
            if path in self.last_item:
                path += (self.last_item[path],)
            line, word = self.line, self.take()
            path += (tomllib.loads(f"key = {word}")["key"] if word[0] in "\"'" else word,)
            self.lines.setdefault(path, line)
            self.skip(".")
        return path

    def pair(self, table: KeyPath) -> None:
        path = self.key(table)
        self.take()
        self.value(path)

    def value(self, path: KeyPath) -> None:
        self.lines.setdefault(path, self.line)
        if self.token[:3] in ('"""', "'''"):  # the lines of a script, from 0
            first = self.line + (self.token[3] == "\n")
            self.lines |= {(*path, index): first + index for index in range(self.token.count("\n") + 1)}
        if self.token not in ("[", "{"):
            while self.token not in (",", "]", "}", "\n", ""):
                self.take()
            return
        is_list, index = self.take() == "[", 0
        self.skip("\n")
        while self.token not in ("]", "}", ""):
            if is_list:
                self.value((*path, index))
            else:
                self.pair(path)
            index += 1
            self.skip("\n", ",")
        self.take()

    def document(self) -> None:
        table: KeyPath = ()
        self.skip("\n")
        while self.token:
            if self.token == "[":
                self.take()
                is_array = self.token == "["
                self.skip("[")
                table = self.key(())
                if is_array:
                    self.last_item[table] = self.last_item.get(table, -1) + 1
                    table += (self.last_item[table],)
                self.lines[table] = self.line
                self.skip("]")
            else:
                self.pair(table)
            self.skip("\n")


def key_lines(text: str) -> dict[KeyPath, int]:
    scanner = _Scanner(text)
    try:
        tomllib.loads(text)
        scanner.document()
    except (ValueError, RecursionError):
        return {}
    return scanner.lines
