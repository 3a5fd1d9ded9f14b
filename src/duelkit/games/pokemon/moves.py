"""Moves. Their numbers are in the pack; a class here only binds a name to its id."""

from typing import TYPE_CHECKING, Any, ClassVar

from duelkit.engine.definitions.content import Action
from duelkit.packs.plugins.binding import Bound


class Move(Bound, Action):
    """`Move("surf")` is the pack's move, and `Move("splash", power=1)` a new one. Override `perform` for new rules."""

    pack_name: ClassVar[str] = "pokemon"
    table: ClassVar[str] = "actions"

    if TYPE_CHECKING:  # or type checkers would make up a signature from the fields

        def __init__(self, id: str | None = None, **fields: Any) -> None: ...


class Scratch(Move):
    pass


class Tackle(Move):
    pass


class QuickAttack(Move):
    pass


class Slash(Move):
    pass


class Growl(Move):
    pass


class TailWhip(Move):
    pass


class Ember(Move):
    pass


class Flamethrower(Move):
    pass


class WillOWisp(Move):
    pass


class WaterGun(Move):
    pass


class Surf(Move):
    pass


class ThunderShock(Move):
    pass


class Thunderbolt(Move):
    pass


class ThunderWave(Move):
    pass


class VineWhip(Move):
    pass


class GigaDrain(Move):
    pass


class SleepPowder(Move):
    pass


class Synthesis(Move):
    pass


class IceBeam(Move):
    pass


class PoisonPowder(Move):
    pass


class SludgeBomb(Move):
    pass


class DragonClaw(Move):
    pass


class Bite(Move):
    pass


class MetalClaw(Move):
    pass


class IronTail(Move):
    pass
