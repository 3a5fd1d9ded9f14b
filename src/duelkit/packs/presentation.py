"""The tables that say how a pack is shown and heard. They never change how a battle goes."""

import re
from functools import lru_cache
from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from duelkit.engine.base.schema import Check, Color, Definition, Id, Many, Named, Number, Text
from duelkit.packs.read.sources import Source

PACK_FORMAT = 1
_NOTE = re.compile(r"(?:([A-G])([#b]?)([0-8])|([rksh]))(?::(\d*\.?\d+))?")
_SEMITONES = {"C": 0, "D": 2, "E": 4, "F": 5, "G": 7, "A": 9, "B": 11, "#": 1, "b": -1, "": 0}
_MOST_BEATS = 512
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


def language_code(text: str) -> str:
    """As gettext spells it."""
    if not (parts := re.fullmatch(r"([a-z]{2,3})(?:[-_]([a-z]{2,4}))?", text.strip().lower())):
        raise ValueError(f"{text[:40]!r} is no language code; write one such as es, de or pt_BR")
    return parts[1] + (f"_{parts[2].upper() if len(parts[2]) == 2 else parts[2].title()}" if parts[2] else "")


class Manifest(Definition):
    format: Annotated[int, Field(strict=True, ge=1)]
    name: Text = ""
    description: Text = ""
    save_id: Annotated[Id, Field(max_length=64)] | None = None
    plugin: Id | None = None
    extends: Text | None = None
    without: Many[Text] = ()
    language: Annotated[str, Check("after", language_code)] = "en"


class Look(Definition):
    """`stars` are the pictures on the title screen."""

    panel: Color = "#1a1633"
    accent: Color = "#ffd75e"
    button: Color = "#565d91"
    backdrop: Text = ""
    stars: Many[Text] = ()
    show_levels: bool = False
    pixel_art: bool = False
    unmirrored: Many[Text] = ()


class Theme(NamedTuple):
    """Where a game's pictures are, and its colours."""

    source: Source | None
    look: Look


class Wording(Definition):
    """The narrator's templates. An empty one says nothing."""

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
    sound: int | str  # a MIDI pitch, or r for a rest, or k, s or h for a drum
    beats: float


@lru_cache(maxsize=1024)
def _note(word: str, beats_before: float) -> Note:
    if not (match := _NOTE.fullmatch(word)):
        raise ValueError(f"{word[:20]!r} is no note; write C4, F#5:0.5, or r for a rest")
    letter, accidental, octave, other, length = match.groups()
    if (beats := float(length) if length else beats_before) < 1 / 32:
        raise ValueError(f"{word[:20]!r} is too short a note")
    return Note(other or 12 * (int(octave) + 1) + _SEMITONES[letter] + _SEMITONES[accidental], beats)


def parse_notes(text: str) -> list[Note]:
    notes: list[Note] = []
    for word in text.replace("|", " ").split():
        notes.append(_note(word, notes[-1].beats if notes else 1.0))
    if not 0 < sum(note.beats for note in notes) <= _MOST_BEATS:
        raise ValueError(f"a voice needs at least one note, and at most {_MOST_BEATS} beats")
    return notes


def _check_notes(text: str) -> str:
    parse_notes(text)
    return text


class Voice(Definition):
    wave: Literal["square", "pulse", "triangle", "saw", "sine", "drums"] = "square"
    volume: Annotated[Number, Field(ge=0, le=1)] = 0.5
    decay: Annotated[Number, Field(ge=0, le=100)] = 1.5
    notes: Annotated[str, Check("after", _check_notes)]


class Tune(Named):
    tempo: Annotated[Number, Field(ge=60, le=400)] = 120
    voices: Annotated[Many[Voice], Field(min_length=1, max_length=8)]
