"""What one seat knows of a battle. Agents are given this, because a copy of the battle would show them the future."""

from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.base.dice import Dice, derive_seed
from duelkit.engine.base.events import Event, PlaceState
from duelkit.engine.base.requests import PLAN, Option, Request
from duelkit.engine.mechanics.cards import piles_by_name, piles_of
from duelkit.engine.mechanics.field_conditions import describe_condition
from duelkit.engine.mechanics.gauges import upcoming_turns
from duelkit.engine.mechanics.legality import request_for
from duelkit.engine.mechanics.secrecy import is_unseen
from duelkit.engine.mechanics.state import Fighter
from duelkit.engine.play.determinize import guess_secrets
from duelkit.engine.play.event_history import NO_SECRETS, face_down, secrets_of, visible_events
from duelkit.engine.play.forecast import Forecast, forecast

if TYPE_CHECKING:
    from duelkit.engine.play.battle import Battle


class ObservedFighter:
    """A fighter as an agent is shown it. Its values are the agent's own to change, and share nothing with any battle.

    An enemy's `actions` and `piles` leave out what is secret. If an enemy is not `known`, because it has not been
    seen, its name, traits and actions are blank and its numbers are those of a guess.
    """

    def __init__(self, battle: Battle, fighter: Fighter, *, is_enemy: bool) -> None:
        self.index = fighter.index
        self.side = fighter.side
        self.seat = fighter.seat
        self.known = not (is_enemy and is_unseen(battle, fighter))
        self.unit = fighter.unit
        self.name = fighter.name
        self.level = fighter.level
        self.summoned = fighter.spec.summoned

        self.hp = fighter.hp
        self.max_hp = fighter.max_hp
        self.standing = fighter.standing
        self.zone = fighter.zone
        self.row = fighter.row
        self.exit = fighter.extras.exit  # how it left the battle, if it has
        self.stats = fighter.stats
        self.pools = dict(fighter.own_pools)
        self.gauge = fighter.extras.charge  # in percent
        self.traits = dict(fighter.derived.traits)  # stacks, by trait id
        self.durations = {instance.rule.id: instance.turns_left for instance in fighter.traits if instance.turns_left}

        self.actions = fighter.actions
        self.spent = dict(fighter.spent)  # uses, by action id
        self.ready = dict(fighter.ready)  # the round in which each cooldown ends, by action id
        self.plan = fighter.plan
        self.last_action = fighter.extras.last_action
        self.piles = piles_by_name(piles_of(battle, fighter))
        if is_enemy:
            self._blank_secrets(battle.roster.secrets, fighter.extras.shown)

    def _blank_secrets(self, secrets: tuple[str, ...], shown_actions: tuple[str, ...]) -> None:
        """Blank what is only a guess, so that an agent cannot mistake it for a fact."""
        if not self.known:
            self.unit = ""
            self.name = "?"
            self.actions = ()
            self.traits = {}
            self.piles = {}
        if "actions" in secrets:
            self.actions = tuple([action for action in self.actions if action.id in shown_actions])
        if "hand" in secrets:
            self.piles = face_down(self.piles)

    def stacks(self, trait: str) -> float:
        """How many stacks it has of the trait with this id; 0 if it lacks the trait."""
        return self.traits.get(trait, 0)

    def __repr__(self) -> str:
        return f"<Fighter {self.index}: {self.name}, {self.hp:g}/{self.max_hp:g}, {self.zone}>"


class Observation:
    """A battle as one seat knows it: without its dice, its seed, or the other side's sealed choices and secrets.

    It holds a copy of the battle in which secrets have been replaced by guesses, so nothing read from it can leak one.
    """

    def __init__(self, battle: Battle, seat: int) -> None:
        seat_sides = battle.roster.seat_sides
        if not 0 <= seat < len(seat_sides):
            raise ValueError(f"this battle has seats 0 to {len(seat_sides) - 1}, not {seat}")
        self.seat = seat
        self.side = seat_sides[seat]
        enemy_side = 1 - self.side

        self._history = battle.history
        self._history_at_last_choice = battle.history_at_last_choice
        self._fighters: list[ObservedFighter] | None = None  # made on first use
        self._battle = _copy_without_dice_or_events(battle)
        self._sealed = _remove_sealed_plans(self._battle, enemy_side)
        self._secrets = NO_SECRETS  # what to leave out of `events`
        if battle.roster.has_secrets:
            if battle.history is not None:
                self._secrets = secrets_of(battle, enemy_side)
            guess_secrets(self._battle, enemy_side, dice=None)

    @property
    def request(self) -> Request | None:
        """The pending request, if it is this seat's."""
        request = self._battle.request
        return request if request is not None and request.seat == self.seat else None

    @property
    def fighters(self) -> list[ObservedFighter]:
        """The fighters of both sides, by index."""
        if self._fighters is None:
            battle = self._battle
            self._fighters = [
                ObservedFighter(battle, fighter, is_enemy=fighter.side != self.side) for fighter in battle.fighters
            ]
        return self._fighters

    @property
    def events(self) -> list[Event]:
        """What has happened since this seat last chose, starting with that choice. It is empty if events are off."""
        if self._history is None:
            return []
        enemies = [fighter.index for fighter in self._battle.fighters if fighter.side != self.side]
        last_choice = self._history_at_last_choice[self.seat]
        return visible_events(self._history, since=last_choice, enemies=enemies, secrets=self._secrets)

    @property
    def pools(self) -> tuple[dict[str, float], ...]:
        """The values of each side's pools, by pool id."""
        return tuple([dict(pools) for pools in self._battle.pools])

    @property
    def places(self) -> list[PlaceState]:
        """The field conditions: the traits that the field and the sides hold."""
        return [describe_condition(condition) for condition in self._battle.field_conditions]

    @property
    def queue(self) -> list[int]:
        """The indexes of the fighters who have the next few turns. It is empty unless the turn order has gauges."""
        return upcoming_turns(self._battle)

    @property
    def round(self) -> int:
        """The number of the current round, from 1."""
        return self._battle.round

    @property
    def decisions(self) -> int:
        """How many choices have been made in the battle so far."""
        return self._battle.decisions

    @property
    def sealed(self) -> tuple[int, ...]:
        """The indexes of the enemies that have chosen their next action in secret."""
        return tuple(self._sealed)

    def sample(self, seed: int = 0) -> Battle:
        """A playable battle that fits all this seat knows, with new dice, a guess at what is hidden, and no events."""
        battle = self._battle.copy()
        battle.seed = seed
        battle.dice = Dice(derive_seed(seed, "sample"))
        _unshare_dicts(battle)
        if battle.roster.has_secrets:
            guess_secrets(battle, 1 - self.side, battle.dice)
        for index in self._sealed:
            _guess_plan(battle, battle.fighters[index])
        if battle.request is None:  # the other side's prompt was hidden
            battle.advance()
        return battle

    def forecast(self, actor: int, option: Option) -> Forecast:
        """What the option would do if the fighter with the index `actor` used it now."""
        return forecast(self._battle, actor, option)


def known_battle_of(observation: Observation) -> Battle:
    """The observation's own copy of the battle, for the built-in agents, which only read it."""
    return observation._battle


def _copy_without_dice_or_events(battle: Battle) -> Battle:
    clone = battle.copy()
    clone.dice = Dice(None)
    clone.seed = 0
    clone.log = None
    clone.opening = ()
    clone.history = None
    clone.history_at_last_choice = ()
    return clone


def _remove_sealed_plans(battle: Battle, side: int) -> list[int]:
    """Remove a side's plans, unless it announces them, and return the indexes of the fighters that had one."""
    sealed: list[int] = []
    if not battle.roster.telegraphs[side]:
        for index in battle.field:
            fighter = battle.fighters[index]
            if fighter.plan is not None and fighter.side == side:
                fighter.plan = None
                sealed.append(index)
    return sealed


def _unshare_dicts(battle: Battle) -> None:
    """Give a copy its own dicts, so that an agent which writes to one cannot change the real battle."""
    first_side, second_side = battle.pools
    battle.pools = (dict(first_side), dict(second_side))
    for fighter in battle.fighters:
        fighter.spent = dict(fighter.spent)
        fighter.ready = dict(fighter.ready)


def _guess_plan(battle: Battle, fighter: Fighter) -> None:
    """Give the fighter a random legal plan. A quick action cannot be one, as it is used at once."""
    options = request_for(battle, fighter, PLAN).options
    possible_plans = [option for option in options if not battle.rules.actions[option.action].quick]
    fighter.plan = battle.dice.pick("guess", possible_plans)
