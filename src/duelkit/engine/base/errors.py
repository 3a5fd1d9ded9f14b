"""The errors that a user can cause, each with a message fit to show them."""

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import islice
from traceback import walk_tb

KeyPath = tuple[str | int, ...]
_MOST_NAMES_COMPARED = 2_000  # keeps a huge pack's error report quick
_MOST_NAMES_LISTED = 30
_NEAR_MISS = 0.75  # two letters swapped in a word of four


class DuelkitError(Exception):
    """Bad input. The message names the cause."""


class IllegalChoice(DuelkitError, ValueError):
    """The choice is not one of the request's options. The battle is unchanged."""


class BadValue(DuelkitError, ValueError):
    """A constructor or a setter was given something that the rules do not allow."""


class RuleError(DuelkitError):
    """A pack's rule failed in play, such as a formula that divided by zero."""

    problem: "Problem | None" = None  # if it is known which key failed
    is_certain = False  # it reads nothing, so it would fail in any battle

    @classmethod
    def at(cls, place: str, message: str) -> "RuleError":
        error = cls(f"{place}: {message}")
        error.problem = Problem(place.path, message) if isinstance(place, KeyPlace) else None
        return error


class KeyPlace(str):
    """How an error in play names a key of a pack."""

    path: KeyPath = ()


@dataclass(frozen=True)
class Problem:
    """One mistake in a pack."""

    path: KeyPath
    message: str
    file: str = ""
    line: int = 0

    @property
    def key(self) -> str:
        return dotted(self.path)

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}" if self.line else self.file
        return ": ".join(part for part in (place, self.key, self.message) if part)


@dataclass(frozen=True)
class MissingDefinition(Problem):
    """A reference to the `kind` of definition with the id `name`, which does not exist."""

    kind: str = ""
    name: str = ""


@dataclass(frozen=True)
class GarbledFormula(Problem):
    """A formula that is wrong whatever else the pack defines."""


class PackError(DuelkitError):
    """A pack cannot be used. `problems` lists every mistake."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = tuple(problems)
        super().__init__(self.problems)

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


def dotted(path: KeyPath) -> str:
    return "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in path).lstrip(".")


def near_miss(text: str, names: Iterable[str]) -> str | None:
    """The name that `text` is probably a slip for."""
    return next(iter(get_close_matches(text.lower(), names, 1, _NEAR_MISS)), None)


def unknown(kind: str, name: object, valid: Iterable[str]) -> str:
    """Say that a name is unknown, and give the nearest valid one."""
    text = str(name)[:80]
    names = list(valid)
    if len(names) > _MOST_NAMES_COMPARED:
        alike = (n for n in names if n[:4] == text[:4] or n[-4:] == text[-4:])
        names = list(islice(alike, _MOST_NAMES_COMPARED)) or names[:_MOST_NAMES_COMPARED]
    message = f"unknown {kind} {text!r}"
    if not names:
        return f"{message}; none is defined"
    if close := near_miss(text, names):
        return f"{message}; did you mean {close!r}?"
    if len(names) <= _MOST_NAMES_LISTED:
        return f"{message}; choose from {', '.join(names)}"
    return f"{message}; the nearest is {get_close_matches(text.lower(), names, 1, cutoff=0)[0]!r}"


def fault_in_code(error: Exception) -> Problem:
    """An exception from a user's own Python, at the last line of theirs that it came through."""
    if isinstance(error, SyntaxError):
        return Problem((), f"SyntaxError: {error.msg}", error.filename or "", error.lineno or 0)
    theirs = [
        (frame.f_code.co_filename, line)
        for frame, line in walk_tb(error.__traceback__)
        if frame.f_globals.get("__name__", "duelkit").partition(".")[0] not in ("duelkit", "pydantic", "importlib")
    ]
    return Problem((), f"{type(error).__name__}: {error}", *(theirs[-1] if theirs else ("", 0)))
