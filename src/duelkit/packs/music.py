"""The `[tunes]` table: music and sound effects that are written as notes, and the parser for those notes."""

import re
from functools import lru_cache
from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from duelkit.engine.base.schema import Definition, Many, Named, Number, Validator

_NOTE = re.compile(
    r"(?:(?P<letter>[A-G])(?P<accidental>[#b]?)(?P<octave>[0-8])|(?P<unpitched>[rksh]))(?::(?P<beats>\d*\.?\d+))?"
)
_SEMITONES_ABOVE_C = {"C": 0, "D": 2, "E": 4, "F": 5, "G": 7, "A": 9, "B": 11}
_SEMITONES_OF_ACCIDENTAL = {"#": 1, "b": -1, "": 0}
_SEMITONES_PER_OCTAVE = 12
_MIN_NOTE_BEATS = 1 / 32
_MAX_VOICE_BEATS = 512


class Note(NamedTuple):
    """One note, rest or drum beat of a tune."""

    sound: int | str  # a MIDI pitch; or "r" for a rest; or "k", "s" or "h" for a kick drum, a snare or a hi-hat
    beats: float


def parse_notes(text: str) -> list[Note]:
    """Parse a voice's notes, such as `C4:1 E4 | G4:2 r`. Raises `ValueError`.

    A note with no length is as long as the one before it. Bar lines are ignored.
    """
    notes = []
    beats = 1.0
    for word in text.replace("|", " ").split():
        note = _parse_note(word, beats)
        notes.append(note)
        beats = note.beats
    total_beats = sum(note.beats for note in notes)
    if not 0 < total_beats <= _MAX_VOICE_BEATS:
        raise ValueError(f"a voice needs at least one note, and at most {_MAX_VOICE_BEATS} beats")
    return notes


@lru_cache(maxsize=1024)  # every tune is checked as its pack loads, and tunes repeat a few notes many times
def _parse_note(word: str, default_beats: float) -> Note:
    """Parse one note, such as `F#5:0.5`. Raises `ValueError`."""
    match = _NOTE.fullmatch(word)
    if match is None:
        raise ValueError(f"{word[:20]!r} is no note; write C4, F#5:0.5, or r for a rest")
    beats = float(match["beats"]) if match["beats"] else default_beats
    if beats < _MIN_NOTE_BEATS:
        raise ValueError(f"{word[:20]!r} is too short a note")
    if match["unpitched"]:
        return Note(match["unpitched"], beats)
    pitch_of_c = _SEMITONES_PER_OCTAVE * (int(match["octave"]) + 1)  # MIDI's lowest octave is numbered -1
    pitch = pitch_of_c + _SEMITONES_ABOVE_C[match["letter"]] + _SEMITONES_OF_ACCIDENTAL[match["accidental"]]
    return Note(pitch, beats)


def _check_notes(text: str) -> str:
    """Return a voice's notes as they are written, once they are known to parse."""
    parse_notes(text)
    return text


class Voice(Definition):
    """One instrument's part in a tune."""

    wave: Literal["square", "pulse", "triangle", "saw", "sine", "drums"] = "square"
    volume: Annotated[Number, Field(ge=0, le=1)] = 0.5
    decay: Annotated[Number, Field(ge=0, le=100)] = 1.5  # how fast each note fades; at 0 it does not
    notes: Annotated[str, Validator("after", _check_notes)]


class Tune(Named):
    """A piece of music or a sound effect, written as notes for the synthesiser."""

    tempo: Annotated[Number, Field(ge=60, le=400)] = 120  # in beats a minute
    voices: Annotated[Many[Voice], Field(min_length=1, max_length=8)]
