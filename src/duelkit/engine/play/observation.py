"""What one seat knows. Agents get this, because a copy of the battle would show them the future."""

from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.base.dice import Dice, derive_seed
from duelkit.engine.base.requests import PLAN, Option, Request
from duelkit.engine.mechanics.legality import request_for
from duelkit.engine.mechanics.state import Context, Fighter
from duelkit.engine.play.forecast import Forecast, forecast

if TYPE_CHECKING:
    from duelkit.engine.base.formulas import Formula
    from duelkit.engine.compiler.rules import CompiledRules
    from duelkit.engine.play.battle import Battle


class Observation:
    """The battle without its dice, its seed, or the other side's sealed choices."""

    __slots__ = ("_sealed", "_world", "seat", "side")

    def __init__(self, battle: Battle, seat: int) -> None:
        seats = battle.roster.seat_sides
        if not 0 <= seat < len(seats):
            raise ValueError(f"this battle has seats 0 to {len(seats) - 1}, not {seat}")
        self.seat, self.side = seat, seats[seat]
        self._world = world = battle.copy()
        world.dice, world.seed = Dice(None), 0
        world.log = None
        self._sealed: list[int] = []
        if not battle.roster.telegraphs[1 - self.side]:
            for index in world.field:
                fighter = world.fighters[index]
                if fighter.plan is not None and fighter.side != self.side:
                    fighter.plan = None
                    self._sealed.append(index)

    @property
    def request(self) -> Request | None:
        """The pending request, if it is this seat's."""
        request = self._world.request
        return request if request is not None and request.seat == self.seat else None

    @property
    def fighters(self) -> list[Fighter]:
        return self._world.fighters

    @property
    def pools(self) -> tuple[dict[str, float], ...]:
        return tuple(dict(pools) for pools in self._world.pools)

    @property
    def round(self) -> int:
        return self._world.round

    @property
    def decisions(self) -> int:
        """How many choices have been made in the battle so far."""
        return self._world.decisions

    @property
    def rules(self) -> CompiledRules:
        return self._world.rules

    @property
    def sealed(self) -> tuple[int, ...]:
        """The fighters on the other side who have chosen in secret."""
        return tuple(self._sealed)

    def sample(self, seed: int = 0) -> Battle:
        """A battle that fits all this seat knows, with new dice, a guess at each sealed choice, and no events."""
        battle = self._world.copy()
        battle.seed, battle.dice = seed, Dice(derive_seed(seed, "sample"))
        for index in self._sealed:
            fighter = battle.fighters[index]
            options = request_for(battle, fighter, PLAN).options
            fighter.plan = battle.dice.pick("guess", [o for o in options if not battle.rules.actions[o.action].quick])
        return battle

    def forecast(self, actor: int, option: Option) -> Forecast:
        """What the option would do if that fighter used it now."""
        return forecast(self._world, actor, option)

    def evaluate(self, formula: Formula, actor: int, option: Option) -> float:
        """One of the pack's hints for agents, such as a habit. With no target it reads the first foe as that."""
        world = self._world
        user = world.fighters[actor]
        foes = [i for i in world.field if world.fighters[i].side != user.side and world.fighters[i].standing]
        target = world.fighters[(foes[0] if foes else actor) if option.target is None else option.target]
        return float(formula(Context(world, user, target, world.rules.actions[option.action])))
