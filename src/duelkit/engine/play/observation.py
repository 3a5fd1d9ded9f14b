"""What one seat knows. Agents get this, because a copy of the battle would show them the future."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from duelkit.engine.base.dice import Dice, derive_seed
from duelkit.engine.base.events import Event, PlaceState
from duelkit.engine.base.requests import PLAN, Option, Request
from duelkit.engine.mechanics.cards import piles_of, shown_piles
from duelkit.engine.mechanics.field_conditions import shown_place
from duelkit.engine.mechanics.gauges import queue_of
from duelkit.engine.mechanics.legality import request_for
from duelkit.engine.mechanics.secrecy import is_unseen
from duelkit.engine.mechanics.state import Fighter
from duelkit.engine.play.determinize import guess_secrets
from duelkit.engine.play.event_history import Secrets, face_down, told_since
from duelkit.engine.play.forecast import Forecast, forecast

if TYPE_CHECKING:
    from duelkit.engine.play.battle import Battle


class SeenFighter:
    """A fighter as an agent is shown it: values of the agent's own, which share nothing with any battle.

    Of a foe, `actions` and `piles` leave out what is secret. All else of one that is not `known` is a stand-in.
    """

    def __init__(self, world: Battle, fighter: Fighter, is_foe: bool) -> None:
        self.index, self.side, self.seat = fighter.index, fighter.side, fighter.seat
        self.unit, self.name, self.level = fighter.unit, fighter.name, fighter.level
        self.hp, self.max_hp, self.standing, self.zone = fighter.hp, fighter.max_hp, fighter.standing, fighter.zone
        self.stats, self.pools, self.actions = fighter.stats, dict(fighter.own_pools), fighter.actions
        self.traits, self.plan = dict(fighter.derived.traits), fighter.plan
        self.durations = {held.rule.id: held.turns_left for held in fighter.traits if held.turns_left}
        self.spent, self.ready = dict(fighter.spent), dict(fighter.ready)
        self.row, self.summoned, self.exit = fighter.row, fighter.spec.summoned, fighter.notes.exit
        self.gauge, self.last_action = fighter.notes.charge, fighter.notes.last_action
        self.piles = shown_piles(piles_of(world, fighter))
        self.known = not (is_foe and is_unseen(world, fighter))
        secrets = world.roster.secrets if is_foe else ()
        if not self.known:
            self.unit, self.name, self.actions, self.traits, self.piles = "", "?", (), {}, {}
        if "actions" in secrets:
            self.actions = tuple([action for action in self.actions if action.id in fighter.notes.shown])
        if "hand" in secrets and self.piles:
            self.piles = face_down(self.piles)

    def stacks(self, trait: str) -> float:
        return self.traits.get(trait, 0)

    def __repr__(self) -> str:
        return f"<Fighter {self.index}: {self.name}, {self.hp:g}/{self.max_hp:g}, {self.zone}>"


_NO_SECRETS: Final = Secrets()


def _secrets_of(battle: Battle, side: int) -> Secrets:
    secrets = Secrets()
    visible_traits: set[str] = set()
    for fighter in battle.fighters:
        if fighter.side == side and is_unseen(battle, fighter):
            secrets.unseen_fighters.add(fighter.index)
            secrets.secret_traits.update(fighter.derived.traits)
        else:
            visible_traits.update(fighter.derived.traits)
        if fighter.side == side and "hand" in battle.roster.secrets:
            secrets.hidden_hands.add(fighter.index)
        if fighter.side == side and "actions" in battle.roster.secrets:
            secrets.shown_actions[fighter.index] = fighter.notes.shown
    secrets.secret_traits -= visible_traits
    return secrets


class Observation:
    """The battle without its dice, its seed, or the other side's sealed choices and secrets."""

    def __init__(self, battle: Battle, seat: int) -> None:
        seats = battle.roster.seat_sides
        if not 0 <= seat < len(seats):
            raise ValueError(f"this battle has seats 0 to {len(seats) - 1}, not {seat}")
        self.seat, self.side = seat, seats[seat]
        self._world = world = battle.copy()
        world.dice, world.seed = Dice(None), 0
        self._told, self._told_before = battle.told, battle.told_before
        world.log, world.opening, world.told, world.told_before = None, (), None, ()
        self._seen: list[SeenFighter] | None = None
        self._sealed: list[int] = []
        if not battle.roster.telegraphs[1 - self.side]:
            for index in world.field:
                fighter = world.fighters[index]
                if fighter.plan is not None and fighter.side != self.side:
                    fighter.plan = None
                    self._sealed.append(index)
        self._secrets = _NO_SECRETS
        if battle.roster.has_secrets:
            if battle.told is not None:
                self._secrets = _secrets_of(battle, 1 - self.side)
            guess_secrets(world, 1 - self.side, None)

    @property
    def request(self) -> Request | None:
        """The pending request, if it is this seat's."""
        request = self._world.request
        return request if request is not None and request.seat == self.seat else None

    @property
    def fighters(self) -> list[SeenFighter]:
        if self._seen is None:
            self._seen = [
                SeenFighter(self._world, fighter, fighter.side != self.side) for fighter in self._world.fighters
            ]
        return self._seen

    @property
    def events(self) -> list[Event]:
        """What has happened since this seat last chose, from that choice on. Empty in a battle that builds none."""
        if self._told is None:
            return []
        foes = [fighter.index for fighter in self._world.fighters if fighter.side != self.side]
        return told_since(self._told, self._told_before[self.seat], foes, self._secrets)

    @property
    def pools(self) -> tuple[dict[str, float], ...]:
        return tuple(dict(pools) for pools in self._world.pools)

    @property
    def places(self) -> list[PlaceState]:
        """The traits of the field and of the sides."""
        return [shown_place(held) for held in self._world.shared]

    @property
    def queue(self) -> list[int]:
        """With gauges, who has the next few turns."""
        return queue_of(self._world)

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
        """A battle that fits all this seat knows, with new dice, a guess at all that is hidden, and no events."""
        battle = self._world.copy()
        battle.seed, battle.dice = seed, Dice(derive_seed(seed, "sample"))
        battle.pools = (dict(battle.pools[0]), dict(battle.pools[1]))
        for own in battle.fighters:
            own.spent, own.ready = dict(own.spent), dict(own.ready)
        if battle.roster.has_secrets:
            guess_secrets(battle, 1 - self.side, battle.dice)
        for index in self._sealed:
            fighter = battle.fighters[index]
            options = request_for(battle, fighter, PLAN).options
            fighter.plan = battle.dice.pick("guess", [o for o in options if not battle.rules.actions[o.action].quick])
        if battle.request is None:
            battle.advance()
        return battle

    def forecast(self, actor: int, option: Option) -> Forecast:
        """What the option would do if that fighter used it now."""
        return forecast(self._world, actor, option)


def world_of(observation: Observation) -> Battle:
    """What the seat knows, for our own agents, which only read it."""
    return observation._world
