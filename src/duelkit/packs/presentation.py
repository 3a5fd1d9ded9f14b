"""The tables that say what a pack is called, and how it looks and sounds. They never change how a battle goes."""

import re
from functools import lru_cache
from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from duelkit.engine.base.schema import Color, Definition, Id, Many, Named, Number, Text, Validator
from duelkit.packs.read.sources import Source

PACK_FORMAT = 1  # the newest version of the pack format that this release reads
# The visual effects that the `style` of an action, a type or a trait may name.
STYLES = (
    "strike",
    "slash",
    "fire",
    "water",
    "leaf",
    "spark",
    "ice",
    "rock",
    "wind",
    "toxic",
    "mind",
    "shadow",
    "shine",
)

_LANGUAGE_CODE = re.compile(r"(?P<language>[a-z]{2,3})(?:[-_](?P<variant>[a-z]{2,4}))?")
_NOTE = re.compile(
    r"(?:(?P<letter>[A-G])(?P<accidental>[#b]?)(?P<octave>[0-8])|(?P<unpitched>[rksh]))(?::(?P<beats>\d*\.?\d+))?"
)
_SEMITONES_ABOVE_C = {"C": 0, "D": 2, "E": 4, "F": 5, "G": 7, "A": 9, "B": 11}
_SEMITONES_OF_ACCIDENTAL = {"#": 1, "b": -1, "": 0}
_SEMITONES_PER_OCTAVE = 12
_MIN_NOTE_BEATS = 1 / 32
_MAX_VOICE_BEATS = 512


def language_code(text: str) -> str:
    """Spell a language code as gettext does, so that `PT-br` becomes `pt_BR`. Raises `ValueError` if it is none."""
    match = _LANGUAGE_CODE.fullmatch(text.strip().lower())
    if match is None:
        raise ValueError(f"{text[:40]!r} is no language code; write one such as es, de or pt_BR")
    language = match["language"]
    variant = match["variant"]
    if not variant:
        return language
    is_country = len(variant) == 2  # or else it is a script, as in zh_Hans
    return f"{language}_{variant.upper() if is_country else variant.title()}"


class Manifest(Definition):
    """The `[pack]` table: what the pack is called, and what it builds on."""

    format: Annotated[int, Field(strict=True, ge=1)]
    name: Text = ""
    description: Text = ""
    save_id: Annotated[Id, Field(max_length=64)] | None = None  # names its saves, so that they survive a rename
    plugin: Id | None = None  # the installed game whose code it uses
    extends: Text | None = None  # the name of its base pack
    without: Many[Text] = ()  # the tables and definitions of the base that are not inherited
    language: Annotated[str, Validator("after", language_code)] = "en"


class Look(Definition):
    """The `[look]` table: the game's colours, its title screen, and how its pictures are drawn."""

    panel: Color = "#1a1633"
    accent: Color = "#ffd75e"
    button: Color = "#565d91"
    backdrop: Text = ""
    stars: Many[Text] = ()  # the pictures on the title screen
    show_levels: bool = False
    pixel_art: bool = False  # whether PNG pictures are enlarged by whole steps, with no blur
    unmirrored: Many[Text] = ()  # the pictures that are never turned to face the other way


class Theme(NamedTuple):
    """What a screen needs to look like its game: the source of the game's pictures, and its colours."""

    source: Source | None
    look: Look


class Wording(Definition):
    """The `[text]` table: the templates of the narrator's lines and of the battle's menus.

    A word in braces is a blank that the game fills in. An empty template says nothing. `workshop/glossary.toml`
    explains when each one is shown.
    """

    opening: Text = "{side} against {foes}!"
    prompt: Text = "What will {user} do?"
    aim: Text = "Use {action} on whom?"
    replacement: Text = "Who goes in next?"
    rescue: Text = "Everyone is down!"
    thinking: Text = "{user} is thinking..."
    used: Text = "{user} used {action}."
    missed: Text = "It missed!"
    critical: Text = "A critical hit!"
    strong: Text = "It's super effective!"
    weak: Text = "It's not very effective..."
    immune: Text = "It doesn't affect {target}."
    failed: Text = "It had no effect."
    rolled: Text = "Rolled {roll}, needing {needed}."
    initiative: Text = "Initiative: {order}."
    save_passed: Text = "{target} saves, with {roll} against {needed}."
    save_failed: Text = "{target} fails the save, with {roll} against {needed}."
    absorbed: Text = "{target}'s {trait} absorbed {amount}."
    damage: Text = "{target} lost {amount} health."
    trait_damage: Text = "{target} is hurt by {trait}."
    healed: Text = "{target} regained {amount} health."
    full_health: Text = "It had no effect: {target} is at full health."
    gained: Text = "{target} gained {trait}."
    lost: Text = "{target}'s {trait} wore off."
    rose: Text = "{target}'s {trait} rose!"
    fell: Text = "{target}'s {trait} fell!"
    highest: Text = "It had no effect: {target}'s {trait} won't go any higher."
    lowest: Text = "It had no effect: {target}'s {trait} won't go any lower."
    cancel: Text = "{target} can't act because of {trait}!"
    pool_rose: Text = "{target} gained {amount} {pool}."
    pool_fell: Text = "{target} lost {amount} {pool}."
    stole: Text = "{user} steals {amount} {pool}!"
    switched: Text = "{target} steps in for {user}!"
    sent_in: Text = "{target} steps in!"
    joined: Text = "{target} joins the battle!"
    place_gained: Text = "{trait} settles over {place}."
    place_lost: Text = "{trait} is gone from {place}."
    field: Text = "the field"
    side_place: Text = "{side}'s side"
    blocked: Text = "{target} is untouched."
    resisted: Text = "{target} is immune to {trait}."
    redirected: Text = "{target} takes it in {user}'s place!"
    reflected: Text = "It is turned back on {target}!"
    answer: Text = "Will {user} answer?"
    decline: Text = "Let it pass"
    resumed: Text = "{user}'s {action} goes on."
    countered: Text = "{user}'s {action} is stopped!"
    delayed: Text = "{target} is set back."
    hurried: Text = "{target} is hurried on."
    extra_turn: Text = "{target} gets another turn!"
    moved_front: Text = "{target} steps up to the front."
    moved_back: Text = "{target} moves to the back."
    caught: Text = "{target} is caught!"
    broke_free: Text = "{target} breaks free!"
    left: Text = "{target} flees!"
    vanished: Text = "{target} fades away."
    exposed: Text = "{target} has {trait}!"
    drew: Text = "{target} draws {cards}."
    discarded: Text = "{target} discards {cards}."
    exhausted: Text = "{target} gives up {cards} for good."
    kept: Text = "{target} keeps {cards}."
    new_cards: Text = "{target} gets {cards}."
    reshuffled: Text = "{target} shuffles the discards."
    pick_card: Text = "Choose a card to {verb}."
    end_turn: Text = "End turn"
    fainted: Text = "{target} is down!"
    revived: Text = "{target} is back up!"
    no_target: Text = "{user}'s {action} had no target left."
    unavailable: Text = "{user} can no longer use {action}."
    chain_stopped: Text = "The chain of reactions between {trait} was cut short."
    won: Text = "Victory for {side}!"
    beaten: Text = ""
    tie: Text = "Nobody is left standing."
    fled: Text = "{side} got away!"
    round_limit: Text = "Time is up! The enemy escapes."
    round_cap: Text = "Neither side can win. It's a draw."
    round: Text = "Round"
    quit: Text = "Menu"
    quit_question: Text = ""
    help: Text = ""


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
