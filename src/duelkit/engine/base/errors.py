"""The errors that a user can cause, each with a message fit to show them."""

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import islice
from traceback import walk_tb

# The keys and list indexes that lead to a value in a pack, such as `("actions", "ember", "effects", 0)`.
KeyPath = tuple[str | int, ...]

MAX_QUOTED_LENGTH = 80  # of a name or a formula that a message repeats
_MAX_NAMES_COMPARED = 2_000  # keeps a huge pack's error report quick
_MAX_NAMES_LISTED = 30
_AFFIX_LENGTH = 4
_MIN_SIMILARITY = 0.75  # that of a word of four letters with two of them swapped
_LIBRARY_PACKAGES = ("duelkit", "pydantic", "importlib")  # their lines are never blamed for a user's mistake


class DuelkitError(Exception):
    """The base of all errors that bad input causes. The message names the cause."""


class IllegalChoice(DuelkitError, ValueError):
    """The choice is not one of the request's options. The battle is unchanged."""


class BadValue(DuelkitError, ValueError):
    """A constructor or a setter was given something that the rules do not allow."""


class RuleError(DuelkitError):
    """A pack's rule failed in play, such as a formula that divided by zero."""

    problem: "Problem | None" = None  # set if it is known which key of the pack failed
    always_fails = False  # whether the rule reads nothing, and so would fail in any battle

    @classmethod
    def at(cls, location: str, message: str) -> "RuleError":
        """Make an error whose message begins with `location`. Given a `KeyLocation`, it also has a `problem`."""
        error = cls(f"{location}: {message}")
        if isinstance(location, KeyLocation):
            error.problem = Problem(location.path, message)
        return error


class KeyLocation(str):
    """The text that names a key of a pack in a `RuleError`, with the key's `path` attached for tools to use."""

    path: KeyPath = ()


@dataclass(frozen=True)
class Problem:
    """One mistake in a pack. `file` is empty, and `line` is 0, until it is known where the key is written."""

    path: KeyPath
    message: str
    file: str = ""
    line: int = 0

    @property
    def key(self) -> str:
        """The path as a designer would write it, such as `actions.ember.effects[0]`."""
        return format_key_path(self.path)

    def __str__(self) -> str:
        position = f"{self.file}:{self.line}" if self.line else self.file
        return ": ".join(part for part in (position, self.key, self.message) if part)


@dataclass(frozen=True)
class MissingDefinition(Problem):
    """A reference to a definition that does not exist: one of this `kind`, with the id `name`."""

    kind: str = ""
    name: str = ""


@dataclass(frozen=True)
class FormulaSyntaxProblem(Problem):
    """A formula that cannot be parsed, and so is wrong whatever else the pack defines."""


class PackError(DuelkitError):
    """A pack cannot be used. `problems` lists every mistake."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = tuple(problems)
        super().__init__(self.problems)

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


def format_key_path(path: KeyPath) -> str:
    """A path as a designer would write it, such as `actions.ember.effects[0]`."""
    parts = [f"[{key}]" if isinstance(key, int) else f".{key}" for key in path]
    return "".join(parts).lstrip(".")


def find_near_miss(text: str, names: Iterable[str]) -> str | None:
    """The name that `text` is probably a misspelling of, or None if none is close."""
    matches = get_close_matches(text.lower(), names, n=1, cutoff=_MIN_SIMILARITY)
    return matches[0] if matches else None


def unknown_name_message(kind: str, name: object, valid: Iterable[str]) -> str:
    """A message that a name is unknown, with the best help that the valid names allow.

    For example: "unknown trait 'posion'; did you mean 'poison'?"
    """
    text = str(name)[:MAX_QUOTED_LENGTH]
    candidates = _names_to_compare(text, list(valid))
    message = f"unknown {kind} {text!r}"
    if not candidates:
        return f"{message}; none is defined"
    if intended := find_near_miss(text, candidates):
        return f"{message}; did you mean {intended!r}?"
    if len(candidates) <= _MAX_NAMES_LISTED:
        return f"{message}; choose from {', '.join(candidates)}"
    (nearest,) = get_close_matches(text.lower(), candidates, n=1, cutoff=0)
    return f"{message}; the nearest is {nearest!r}"


def _names_to_compare(text: str, names: list[str]) -> list[str]:
    """All of the names or, if comparing so many would be slow, those that begin or end like `text`."""
    if len(names) <= _MAX_NAMES_COMPARED:
        return names
    prefix = text[:_AFFIX_LENGTH]
    suffix = text[-_AFFIX_LENGTH:]
    similar = (name for name in names if name[:_AFFIX_LENGTH] == prefix or name[-_AFFIX_LENGTH:] == suffix)
    return list(islice(similar, _MAX_NAMES_COMPARED)) or names[:_MAX_NAMES_COMPARED]


def problem_from_exception(error: Exception) -> Problem:
    """Describe an exception from a user's own Python, at the last line of theirs that it came through."""
    if isinstance(error, SyntaxError):
        return Problem((), f"SyntaxError: {error.msg}", file=error.filename or "", line=error.lineno or 0)
    message = f"{type(error).__name__}: {error}"
    innermost_first = reversed(list(walk_tb(error.__traceback__)))
    for frame, line in innermost_first:
        module = frame.f_globals.get("__name__", "duelkit")  # a compiled formula has no module name
        if module.partition(".")[0] not in _LIBRARY_PACKAGES:
            return Problem((), message, file=frame.f_code.co_filename, line=line)
    return Problem((), message)
