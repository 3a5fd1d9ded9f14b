"""Moves, as Python classes. Their numbers are in the pack; a subclass here only binds a name to its id."""

from typing import TYPE_CHECKING, Any, ClassVar

from duelkit.engine.definitions.content import Action
from duelkit.packs.plugins.binding import BoundDefinition


class Move(BoundDefinition, Action):
    """An action that a Pokémon can know.

    `Move("surf")` is the pack's move, and `Move("splash", power=1)` is a new one. For a move with rules of its own,
    make a subclass and override `perform`.
    """

    pack_name: ClassVar[str] = "pokemon"
    table: ClassVar[str] = "actions"

    if TYPE_CHECKING:  # without this, type checkers would make up a signature from the fields

        def __init__(self, id: str | None = None, **fields: Any) -> None: ...


class Scratch(Move):
    """A weak Normal attack."""


class Tackle(Move):
    """A weak Normal attack."""


class QuickAttack(Move):
    """A weak Normal attack that has priority."""


class Slash(Move):
    """A Normal attack that often lands a critical hit."""


class Growl(Move):
    """Lowers the foe's attack."""


class TailWhip(Move):
    """Lowers the foe's defense."""


class Ember(Move):
    """A weak Fire attack that may burn."""


class Flamethrower(Move):
    """A strong Fire attack that may burn."""


class WillOWisp(Move):
    """Burns the foe."""


class WaterGun(Move):
    """A weak Water attack."""


class Surf(Move):
    """A strong Water attack."""


class ThunderShock(Move):
    """A weak Electric attack that may paralyse."""


class Thunderbolt(Move):
    """A strong Electric attack that may paralyse."""


class ThunderWave(Move):
    """Paralyses the foe."""


class VineWhip(Move):
    """A weak Grass attack."""


class GigaDrain(Move):
    """A Grass attack that heals its user by part of the damage."""


class SleepPowder(Move):
    """Puts the foe to sleep."""


class Synthesis(Move):
    """Heals its user."""


class IceBeam(Move):
    """A strong Ice attack that may freeze."""


class PoisonPowder(Move):
    """Poisons the foe."""


class SludgeBomb(Move):
    """A strong Poison attack that may poison."""


class DragonClaw(Move):
    """A strong Dragon attack."""


class Bite(Move):
    """A Dark attack that may make the foe flinch."""


class MetalClaw(Move):
    """A weak Steel attack that may raise its user's attack."""


class IronTail(Move):
    """A strong but inaccurate Steel attack that may lower the foe's defense."""
