"""Parses the text of a script into a tree of lines. What the words of a line mean is left to the compiler.

Warden: Halt!                   speech, with a speaker
* Pay him. [costs 5 gold]       an answer, with a tag
    ~ set paid                  an outcome, and a child of the answer
"""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple
from zlib import crc32

from duelkit.engine.base import limits
from duelkit.engine.base.schema import CONTROL_CHARACTERS

_ANSWER_MARK = "*"
_OUTCOME_MARK = "~"
_NARRATOR_MARK = "|"  # for a line of the narrator's that would otherwise seem to name a speaker
_COMMENT_MARK = "#"
_TAB_WIDTH = 4
_NO_BREAK_SPACE = "\u00a0"
_MAX_QUOTED_LENGTH = 40  # of a mistake, in a message

# A tag at the end of a line, such as `[if trust > 1]`: its keyword and its argument.
_TAG = re.compile(r"\[\s*(if|once|costs)\b([^\[\]]*)\]\s*$", re.IGNORECASE)
# What was probably meant as a tag, but is misspelt, unclosed or not at the end.
_MISTYPED_TAG = re.compile(r"\[\s*(?:if|when|unless|once|costs?|price)\b.*", re.IGNORECASE)
# A speaker of up to three words, a colon, and what is said. A colon before a digit, as in 10:30, does not count.
_SPEAKER_AND_TEXT = re.compile(r"((?:[^\s:]+ ){0,2}[^\s:]+)\s*:(?!\d)\s*(\S.*)")
# Word processors curl quotation marks, but formulas and effects need straight ones.
_STRAIGHT_QUOTES = str.maketrans("\u2018\u2019\u201c\u201d", "''\"\"")


class LineKind(Enum):
    """What a line is, going by its first character."""

    SPEECH = "speech"
    ANSWER = "answer"
    OUTCOME = "outcome"


@dataclass
class ScriptLine:
    """One line of a script, with the lines that are indented below it."""

    number: int  # counted from 0
    anchor: str  # names the line in saves, and stays the same when other lines are edited
    kind: LineKind
    text: str  # without its mark, its speaker and its tags
    speaker: str = ""
    tags: dict[str, str] = field(default_factory=dict)  # the argument of each, by keyword
    children: list["ScriptLine"] = field(default_factory=list)


class _Ancestor(NamedTuple):
    """A line that the next one may be indented under."""

    indent: int
    line: ScriptLine


def parse_script(script: str, report: Callable[[str, int], None]) -> list[ScriptLine]:
    """Return the script's outermost lines. A line is a child of the nearest line above it that is indented less.

    `report` is called with the message and the line number of each mistake.
    """
    outermost: list[ScriptLine] = []
    ancestors: list[_Ancestor] = []
    occurrences: Counter[str] = Counter()
    raw_lines = script.replace(_NO_BREAK_SPACE, " ").expandtabs(_TAB_WIDTH).split("\n")
    for number, raw_line in enumerate(raw_lines):
        text = raw_line.strip()
        if not text or text.startswith(_COMMENT_MARK):
            continue
        occurrences[text] += 1
        indent = len(raw_line) - len(raw_line.lstrip())
        while ancestors and ancestors[-1].indent >= indent:
            ancestors.pop()

        if reason := _why_unreadable(text, depth=len(ancestors)):
            report(reason, number)
            continue
        line = _parse_line(number, _anchor(text, occurrences[text]), text)
        if mistyped := _MISTYPED_TAG.search(line.text):
            quoted = mistyped[0][:_MAX_QUOTED_LENGTH]
            report(f"{quoted!r} is not read: end a line with [if FORMULA], [once] or [costs 10 gold]", number)

        siblings = ancestors[-1].line.children if ancestors else outermost
        siblings.append(line)
        ancestors.append(_Ancestor(indent, line))
    return outermost


def _why_unreadable(text: str, depth: int) -> str:
    """Return which limit a line breaks, or an empty string if it breaks none."""
    if control_character := CONTROL_CHARACTERS.search(text):
        return f"text cannot hold the control character {control_character.group()!r}"
    if len(text) > limits.MAX_FORMULA_LENGTH:
        return f"a line may have {limits.MAX_FORMULA_LENGTH:,} characters"
    if depth >= limits.MAX_EFFECT_DEPTH:
        return f"a scene may be indented {limits.MAX_EFFECT_DEPTH} levels deep"
    return ""


def _anchor(text: str, occurrence: int) -> str:
    """Name a line by a checksum of its text. `occurrence` tells identical lines apart."""
    return f"{crc32(text.encode()):08x}-{occurrence}"


def _parse_line(number: int, anchor: str, tagged_text: str) -> ScriptLine:
    """Parse one line of a script as an answer, an outcome, narration or a speaker's words."""
    text, tags = _split_off_tags(tagged_text)
    if text.startswith(_ANSWER_MARK):
        answer = text.removeprefix(_ANSWER_MARK).strip()
        return ScriptLine(number, anchor, LineKind.ANSWER, answer, tags=tags)
    if text.startswith(_OUTCOME_MARK):
        outcome = text.removeprefix(_OUTCOME_MARK).strip().translate(_STRAIGHT_QUOTES)
        return ScriptLine(number, anchor, LineKind.OUTCOME, outcome, tags=tags)

    spoken = _SPEAKER_AND_TEXT.fullmatch(text)
    if spoken is None or text.startswith(_NARRATOR_MARK):
        narration = text.removeprefix(_NARRATOR_MARK).strip()
        return ScriptLine(number, anchor, LineKind.SPEECH, narration, tags=tags)
    speaker, speech = spoken.groups()
    return ScriptLine(number, anchor, LineKind.SPEECH, speech, speaker=speaker, tags=tags)


def _split_off_tags(text: str) -> tuple[str, dict[str, str]]:
    """Return the text without the tags at its end, and those tags."""
    tags = {}
    while text.endswith("]"):
        tag = _TAG.search(text)
        if tag is None:
            break
        keyword, argument = tag.groups()
        tags[keyword.lower()] = argument.strip().translate(_STRAIGHT_QUOTES)
        text = text[: tag.start()].rstrip()
    return text, tags
