"""Reads a script into a tree of lines. What their words mean is left to `steps`."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from zlib import crc32

from duelkit.engine.base import limits
from duelkit.engine.base.schema import CONTROL_CHARACTERS

SAY, ANSWER, OUTCOME = "say", "*", "~"
_TAG = re.compile(r"\[\s*(if|once|costs)\b([^\[\]]*)\]\s*$", re.IGNORECASE)
_SPEAKER = re.compile(r"((?:[^\s:]+ ){0,2}[^\s:]+)\s*:(?!\d)\s*(\S.*)")
_SLIP = re.compile(r"\[\s*(?:if|when|unless|once|costs?|price)\b.*", re.IGNORECASE)
_STRAIGHT = str.maketrans("\u2018\u2019\u201c\u201d", "''\"\"")


@dataclass
class ScriptLine:
    """`anchor` names it in saves, and stays the same when other lines are edited."""

    number: int
    anchor: str
    mark: str
    text: str
    speaker: str = ""
    tags: dict[str, str] = field(default_factory=dict)
    inner: list["ScriptLine"] = field(default_factory=list)


def _read(number: int, anchor: str, text: str) -> ScriptLine:
    tags = {}
    while text.endswith("]") and (tag := _TAG.search(text)):
        tags[tag[1].lower()], text = tag[2].strip().translate(_STRAIGHT), text[: tag.start()].rstrip()
    if text[:1] in (ANSWER, OUTCOME):
        rest = text[1:].strip()
        return ScriptLine(number, anchor, text[0], rest.translate(_STRAIGHT) if text[0] == OUTCOME else rest, tags=tags)
    if text.startswith("|") or not (spoken := _SPEAKER.fullmatch(text)):
        return ScriptLine(number, anchor, SAY, text.removeprefix("|").strip(), tags=tags)
    return ScriptLine(number, anchor, SAY, spoken[2], spoken[1], tags)


def read_lines(script: str, report: Callable[[str, int], None]) -> list[ScriptLine]:
    """A line belongs to the nearest one above it that is indented less."""
    top: list[ScriptLine] = []
    open_lines: list[tuple[int, ScriptLine]] = []
    copies: dict[str, int] = {}
    for number, raw in enumerate(script.replace("\u00a0", " ").expandtabs(4).split("\n")):
        if not (text := raw.strip()) or text.startswith("#"):
            continue
        indent, copies[text] = len(raw) - len(raw.lstrip()), copies.get(text, 0) + 1
        while open_lines and open_lines[-1][0] >= indent:
            open_lines.pop()
        if found := CONTROL_CHARACTERS.search(text):
            report(f"text cannot hold the control character {found.group()!r}", number)
        elif len(text) > limits.FORMULA_LENGTH:
            report(f"a line may have {limits.FORMULA_LENGTH:,} characters", number)
        elif len(open_lines) >= limits.EFFECT_DEPTH:
            report(f"a scene may be indented {limits.EFFECT_DEPTH} levels deep", number)
        else:
            line = _read(number, f"{crc32(text.encode()):08x}-{copies[text]}", text)
            if slip := _SLIP.search(line.text):
                report(f"{slip[0][:40]!r} is not read: end a line with [if FORMULA], [once] or [costs 10 gold]", number)
            (open_lines[-1][1].inner if open_lines else top).append(line)
            open_lines.append((indent, line))
    return top
