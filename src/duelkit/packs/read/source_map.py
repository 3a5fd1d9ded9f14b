"""Finds the line of every key in valid TOML, since neither tomllib nor tomlkit keeps positions."""

import re
import tomllib
from collections.abc import Iterator

from duelkit.engine.base.errors import KeyPath

_TOKEN_PATTERNS = (
    r'"""(?:[^\\]|\\.)*?"""(?!")',  # a multi-line string
    r"'''.*?'''(?!')",  # a multi-line literal string
    r'"(?:[^"\\\n]|\\.)*"',  # a string
    r"'[^'\n]*'",  # a literal string
    r"#[^\n]*",  # a comment
    r"[\[\]{},=.\n]",  # punctuation
    r"""[^\s\[\]{},=.#"']+""",  # a bare key, or part of a number, a boolean or a date
)
_TOKEN = re.compile("|".join(_TOKEN_PATTERNS), re.DOTALL)
_END = ""  # the token that follows the last
_TRIPLE_QUOTES = ('"""', "'''")


def key_lines(text: str) -> dict[KeyPath, int]:
    """Return the line, from 1, of each table, key and list item in a TOML text. It is empty if the text is not valid.

    The lines of a multi-line string count as its items, from 0, so that a mistake in a scene's script can be placed.
    """
    scanner = _Scanner(text)
    try:
        tomllib.loads(text)  # the scanner takes it for granted that the text is valid
        scanner.scan_document()
    except (ValueError, RecursionError):
        return {}
    return scanner.key_lines


def _tokenise(text: str) -> Iterator[tuple[str, int]]:
    """Yield each token but the comments, with the line on which it starts."""
    line = 1
    for match in _TOKEN.finditer(text):
        token = match.group()
        if not token.startswith("#"):
            yield token, line
        line += token.count("\n")
    yield _END, line


class _Scanner:
    """A recursive-descent parser that builds no values, and only notes where each key is."""

    def __init__(self, text: str) -> None:
        self.key_lines: dict[KeyPath, int] = {}
        self._tokens = _tokenise(text)
        self._token, self._line = next(self._tokens)
        self._last_indexes: dict[KeyPath, int] = {}  # the index of the latest item of each [[array of tables]]

    def scan_document(self) -> None:
        """Scan the whole text, and fill in `key_lines`."""
        table: KeyPath = ()
        self._skip("\n")
        while self._token != _END:
            if self._token == "[":
                table = self._scan_heading()
            else:
                self._scan_assignment(table)
            self._skip("\n")

    def _advance(self) -> str:
        """Move past the current token, and return it."""
        token = self._token
        self._token, self._line = next(self._tokens, (_END, self._line))
        return token

    def _skip(self, *tokens: str) -> None:
        """Move past any run of these tokens."""
        while self._token in tokens:
            self._advance()

    def _scan_heading(self) -> KeyPath:
        """Scan a `[table]` or an `[[array of tables]]` heading, and return the path of the table that it opens."""
        self._advance()
        is_array = self._token == "["
        self._skip("[")
        table = self._scan_key(())
        if is_array:
            index = self._last_indexes.get(table, -1) + 1
            self._last_indexes[table] = index
            table += (index,)
        self.key_lines[table] = self._line
        self._skip("]")
        return table

    def _scan_key(self, table: KeyPath) -> KeyPath:
        """Scan a key in this table, which may be dotted, and return its whole path."""
        path = table
        while self._token not in ("=", "]", _END):
            if path in self._last_indexes:  # a key under an array of tables belongs to its latest item
                path += (self._last_indexes[path],)
            line = self._line
            path += (_unquote(self._advance()),)
            self.key_lines.setdefault(path, line)
            self._skip(".")
        return path

    def _scan_assignment(self, table: KeyPath) -> None:
        """Scan `key = value` in this table."""
        path = self._scan_key(table)
        self._advance()  # the equals sign
        self._scan_value(path)

    def _scan_value(self, path: KeyPath) -> None:
        """Scan the value of the key or list item at this path."""
        self.key_lines.setdefault(path, self._line)
        if self._token in ("[", "{"):
            self._scan_container(path)
            return
        if self._token.startswith(_TRIPLE_QUOTES):
            self._note_lines_of_string(path)
        while self._token not in (",", "]", "}", "\n", _END):  # a float or a date is several tokens
            self._advance()

    def _scan_container(self, path: KeyPath) -> None:
        """Scan a list or an inline table."""
        is_list = self._advance() == "["
        self._skip("\n")
        index = 0
        while self._token not in ("]", "}", _END):
            if is_list:
                self._scan_value((*path, index))
            else:
                self._scan_assignment(path)
            index += 1
            self._skip("\n", ",")
        self._advance()

    def _note_lines_of_string(self, path: KeyPath) -> None:
        """Note where each line of the multi-line string at hand is."""
        first_line = self._line
        after_quotes = self._token[3:]
        if after_quotes.startswith("\n"):  # TOML drops a newline that comes straight after the quotes
            first_line += 1
        for index in range(self._token.count("\n") + 1):
            self.key_lines[(*path, index)] = first_line + index


def _unquote(token: str) -> str:
    """Return the key that a token spells. The escapes in a quoted one are left to `tomllib`."""
    if not token.startswith(('"', "'")):
        return token
    key: str = tomllib.loads(f"key = {token}")["key"]
    return key
