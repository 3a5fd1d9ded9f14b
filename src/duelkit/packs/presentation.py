"""The tables that say what a pack is called, and how it looks and reads. They never change how a battle goes."""

import re
from typing import Annotated, NamedTuple

from pydantic import Field

from duelkit.engine.base.schema import Color, Definition, Id, Many, Text, Validator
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
