"""What one seat knows. Agents get this, because a copy of the battle would show them the future."""

from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.base.dice import Dice, derive_seed
from duelkit.engine.base.requests import PLAN, Option, Request
from duelkit.engine.mechanics.legality import request_for
from duelkit.engine.mechanics.state import Fighter
from duelkit.engine.play.forecast import Forecast, forecast

if TYPE_CHECKING:
    from duelkit.engine.play.battle import Battle


class SeenFighter:
    """A fighter as an agent is shown it: values of the agent's own, which share nothing with any battle."""

    def __init__(self, fighter: Fighter) -> None:
        self.index, self.side, self.seat = fighter.index, fighter.side, fighter.seat
        self.unit, self.name, self.level = fighter.unit, fighter.name, fighter.level
        self.hp, self.max_hp, self.standing, self.zone = fighter.hp, fighter.max_hp, fighter.standing, fighter.zone
        self.stats, self.pools, self.actions = fighter.stats, dict(fighter.own_pools), fighter.actions
        self.traits, self.plan = dict(fighter.sheet.traits), fighter.plan
        self.spent, self.ready = dict(fighter.spent), dict(fighter.ready)

    def stacks(self, trait: str) -> float:
        return self.traits.get(trait, 0)

    def __repr__(self) -> str:
        return f"<Fighter {self.index}: {self.name}, {self.hp:g}/{self.max_hp:g}, {self.zone}>"


class Observation:
    """The battle without its dice, its seed, or the other side's sealed choices."""

    def __init__(self, battle: Battle, seat: int) -> None:
        seats = battle.roster.seat_sides
        if not 0 <= seat < len(seats):
            raise ValueError(f"this battle has seats 0 to {len(seats) - 1}, not {seat}")
        self.seat, self.side = seat, seats[seat]
        self._world = world = battle.copy()
        world.dice, world.seed = Dice(None), 0
        world.log, world.opening = None, ()
        self._seen: list[SeenFighter] | None = None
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
    def fighters(self) -> list[SeenFighter]:
        if self._seen is None:
            self._seen = [SeenFighter(fighter) for fighter in self._world.fighters]
        return self._seen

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
    def sealed(self) -> tuple[int, ...]:
        """The fighters on the other side who have chosen in secret."""
        return tuple(self._sealed)

    def sample(self, seed: int = 0) -> Battle:
        """A battle that fits all this seat knows, with new dice, a guess at each sealed choice, and no events."""
        battle = self._world.copy()
        battle.seed, battle.dice = seed, Dice(derive_seed(seed, "sample"))
        battle.pools = (dict(battle.pools[0]), dict(battle.pools[1]))
        for own in battle.fighters:
            own.spent, own.ready = dict(own.spent), dict(own.ready)
        for index in self._sealed:
            fighter = battle.fighters[index]
            options = request_for(battle, fighter, PLAN).options
            fighter.plan = battle.dice.pick("guess", [o for o in options if not battle.rules.actions[o.action].quick])
        return battle

    def forecast(self, actor: int, option: Option) -> Forecast:
        """What the option would do if that fighter used it now."""
        return forecast(self._world, actor, option)


def world_of(observation: Observation) -> Battle:
    """What the seat knows, for our own agents, which only read it."""
    return observation._world
