"""Parses the text of one TOML file, and explains a syntax error in words that a beginner can act on."""

import re
import tomllib

from duelkit.engine.base import limits
from duelkit.packs.read.key_paths import TomlTable, TomlValue

# Deeper data would overflow the stack in the recursive code that reads it.
_MAX_NESTING = 100
_MAX_SEARCHED_CHARACTERS = 200  # of a faulty line, so that a huge one cannot make the patterns below slow
_ERROR_POSITION = re.compile(r" \(at (?:line (\d+), column \d+|end of document)\)$")
# The advice for a faulty line that matches each pattern. The first match wins.
_ADVICE_BY_PATTERN = {
    "[\u2018\u2019\u201c\u201d]": 'use straight quotes (")',
    r'^[^"]*("[^"]*"[^"]*)*"[^"]*$': "a quote is not closed",
    r"=\s*(True|False|TRUE|FALSE)\b": "write true and false in small letters",
    r"=\s*[\d.]+\s*%": "write the number without the %",
    r"^\s*\w+\s*=\s*\d+,\d": "write a decimal with a point, as in 1.5",
    r'\w"\s+"\w|\}\s*\{': "put a comma between a list's items",
    r"=\s*\[?\s*(?!true\b|false\b)[A-Za-z]": "put text, ids and formulas in quotes",
}


class BadToml(ValueError):
    """A file's text cannot be used. `line` counts from 1, and is 0 if no one line is at fault."""

    def __init__(self, message: str, line: int = 0) -> None:
        super().__init__(message)
        self.line = line


def parse_toml(text: str) -> TomlTable:
    """Parse a whole file. Raises `BadToml` if it is not valid, or is nested too deeply."""
    too_deep = f"nested too deeply; effects may be nested {limits.MAX_EFFECT_DEPTH} levels deep"
    try:
        data = tomllib.loads(text)
    except RecursionError:
        raise BadToml(too_deep) from None
    except ValueError as error:
        raise _explain_syntax_error(str(error), text) from None
    if _is_nested_too_deeply(data):
        raise BadToml(too_deep)
    return data


def _is_nested_too_deeply(data: TomlTable) -> bool:
    """Whether tables and lists nest past the limit. It goes level by level, so that it needs no recursion itself."""
    level: list[TomlValue] = [data]
    for _ in range(_MAX_NESTING):
        next_level: list[TomlValue] = []
        for container in level:
            values = container.values() if isinstance(container, dict) else container
            next_level += [value for value in values if isinstance(value, dict | list)]
        if not next_level:
            return False
        level = next_level
    return True


def _explain_syntax_error(parser_message: str, text: str) -> BadToml:
    """Reword an error of `tomllib` so that it quotes the faulty line, and gives advice if the slip is a common one."""
    lines = text.split("\n")
    position = _ERROR_POSITION.search(parser_message)
    line_number = int(position[1]) if position and position[1] else len(lines)
    line = lines[line_number - 1]
    cause = _ERROR_POSITION.sub("", parser_message)[:200]
    message = f"not valid TOML: {cause}, in {line.strip()[:80]!r}"
    if advice := _advice_for(cause, line):
        message += f"; {advice}"
    return BadToml(message, line_number)


def _advice_for(cause: str, line: str) -> str | None:
    """Guess how to mend a faulty line, from the parser's complaint and the look of the line."""
    if "overwrite" in cause:
        return "is the [heading] above it missing, or the key written twice?"
    for pattern, advice in _ADVICE_BY_PATTERN.items():
        if re.search(pattern, line[:_MAX_SEARCHED_CHARACTERS]):
            return advice
    return None
