"""What a battle looks like. It is built from the battle's events alone, so that a replay needs no rules."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from string import ascii_uppercase
from typing import NamedTuple, TypeVar

from duelkit.engine.base import events
from duelkit.engine.base.numbers import displayed_health
from duelkit.engine.mechanics.state import ACTIVE, BENCH, GONE, SUPPORT
from duelkit.packs import Pack
from duelkit.support.language import tr
from duelkit.support.wording import art_with_gear
from duelkit.ui.narration.badges import GOOD_COLOR, Badge, trait_badges, unit_badges

T = TypeVar("T")


CardPiles = dict[str, list[str]]
"""A deck: the ids of its cards, by the name of the pile that they are in."""


class Intent(NamedTuple):
    """A move that a fighter has announced ahead of its turn, in words."""

    move: str  # its name, with the damage to expect
    remark: str  # whom it is aimed at, or else what it does; empty if both are obvious


def health_text(hp: float, max_hp: float) -> str:
    """Format health as in "12/20"."""
    return f"{displayed_health(hp)}/{displayed_health(max_hp)}"


@dataclass(frozen=True)
class Board:
    """A battle at one moment, as a screen shows it. It never changes: `after` returns the next board.

    Fighters are referred to by their index in `fighters`, and sides by 0 and 1. The fields hold everything, secrets
    included. It is the methods that leave out what the player may not see.
    """

    pack: Pack
    sides: tuple[str, ...]  # their names
    fighters: tuple[events.FighterState, ...]
    pools: tuple[dict[str, float], ...]  # by side
    round: int
    round_limit: int | None
    conditions: tuple[events.PlaceState, ...] = ()  # the traits on a side or the field, such as weather
    piles: tuple[CardPiles, ...] = ({}, {})  # by side, the deck that its fighters share
    queue: tuple[int, ...] = ()  # who has this turn and the next few, if turns go by gauges
    hidden_sides: tuple[int, ...] = ()  # the sides whose secrets are kept from the player
    secret_kinds: tuple[str, ...] = ()  # what this battle keeps secret, such as "hand"
    threats: Mapping[int, str] = field(default_factory=dict)  # by fighter, the damage to expect of its announced move
    caught_units: frozenset[str] = frozenset()  # the ids of the units that the player has caught before

    @classmethod
    def from_event(cls, pack: Pack, began: events.Began, hidden_sides: tuple[int, ...] = ()) -> "Board":
        """Build a board from the event that describes a whole battle."""
        return cls(
            pack=pack,
            sides=tuple(began.sides),
            fighters=tuple(began.fighters),
            pools=tuple(began.pools),
            round=began.round,
            round_limit=began.round_limit,
            conditions=tuple(began.places),
            piles=tuple(began.piles or ({}, {})),
            queue=tuple(began.queue),
            hidden_sides=hidden_sides,
            secret_kinds=tuple(began.secrets),
        )

    # The battle as a whole

    @property
    def has_cards(self) -> bool:
        """Whether any side or fighter has a deck."""
        return any(self.piles) or any(fighter.piles for fighter in self.fighters)

    def round_text(self) -> str:
        """Return the round in words, such as "Round 3 of 10"."""
        text = f"{self.pack.text.round} {max(1, self.round)}"
        if self.round_limit:
            text += tr(" of {round_limit}", round_limit=self.round_limit)
        return text

    def queue_text(self, queue: tuple[int, ...] = (), max_names: int = 5) -> str:
        """Name those who go after the current turn, by the given order of turns or else by the board's own."""
        upcoming = (queue or self.queue)[1 : max_names + 1]
        # A forecast order can include a summon that has not joined yet.
        return ", ".join(self.full_name(index) for index in upcoming if index < len(self.fighters))

    def condition_badges(self, side: int | None) -> tuple[Badge, ...]:
        """Return badges for the traits on a side, or with None on the field. Each says how many rounds it has left."""
        badges: list[Badge] = []
        for condition in self.conditions:
            if condition.side != side:
                continue
            rounds_left = f" ({condition.rounds})" if condition.rounds else ""
            for badge in trait_badges(self.pack, {condition.trait: condition.stacks}):
                badges.append(Badge(badge.text + rounds_left, badge.color))
        return tuple(badges)

    # One side

    def on_field(self, side: int) -> list[int]:
        """Return the indexes of a side's active fighters, in the order in which they stand."""
        active = [index for index in self._indexes_of_side(side) if self.fighters[index].zone == ACTIVE]
        return sorted(active, key=lambda index: self.fighters[index].slot or 0)

    def team(self, side: int) -> list[events.FighterState]:
        """Return a side's fighters and reserves, without its supporters and summons."""
        fighters = [self.fighters[index] for index in self._indexes_of_side(side)]
        return [fighter for fighter in fighters if fighter.zone != SUPPORT and not fighter.summoned]

    def pool_texts(self, side: int) -> list[str]:
        """Return each of a side's pools in words, such as "3 energy". Its items and its money are left out."""
        pools = self.pack.rules.book.pools
        currency = self.pack.world.currency
        return [
            pools[pool_id].format_amount(amount)
            for pool_id, amount in self.pools[side].items()
            if pool_id in pools and pool_id != currency
        ]

    def _indexes_of_side(self, side: int) -> list[int]:
        return [index for index, fighter in enumerate(self.fighters) if fighter.side == side]

    # One fighter

    def is_unseen(self, index: int) -> bool:
        """Whether the player does not know yet who this fighter is."""
        fighter = self.fighters[index]
        return fighter.unseen and fighter.side in self.hidden_sides

    def hides_hand(self, index: int) -> bool:
        """Whether the player may not see which cards this fighter holds."""
        return self.fighters[index].side in self.hidden_sides and "hand" in self.secret_kinds

    def piles_of(self, index: int) -> CardPiles:
        """Return the deck that a fighter plays from: its own, or else its side's, in which a summon has no share."""
        fighter = self.fighters[index]
        if fighter.piles or fighter.summoned:
            return fighter.piles
        return self.piles[fighter.side]

    def name(self, index: int) -> str:
        """Return a fighter's name, with a letter if teammates share it ("Wasp B"), or "?" if it is unseen."""
        if self.is_unseen(index):
            return "?"
        fighter = self.fighters[index]
        seen_teammates = [other for other in self._indexes_of_side(fighter.side) if not self.is_unseen(other)]
        namesakes = [other for other in seen_teammates if self.fighters[other].name == fighter.name]
        if len(namesakes) == 1:
            return fighter.name
        letter = ascii_uppercase[namesakes.index(index) % len(ascii_uppercase)]
        return f"{fighter.name} {letter}"

    def full_name(self, index: int) -> str:
        """Return a fighter's name, with its side's ("Gary's Pikachu") if a foe on the field has the same one."""
        fighter = self.fighters[index]
        side_name = self.sides[fighter.side]
        foe_names = [self.fighters[foe].name for foe in self.on_field(1 - fighter.side)]
        if fighter.name in foe_names and fighter.name != side_name:
            return tr("{side}'s {name}", side=side_name, name=self.name(index))
        return self.name(index)

    def art(self, index: int) -> str:
        """Return the name of a fighter's picture, wearing the gear that the player can see.

        A status that fills a gear slot is not counted as gear, or the picture would be redrawn for each one.
        """
        visible_traits = self._visible_traits(index)
        gear = [rule.id for rule in self.pack.rules.gear if rule.id in visible_traits]
        return art_with_gear(self.fighters[index].art, gear)

    def badges(self, index: int) -> tuple[Badge, ...]:
        """Return all of a fighter's badges: its types, traits and pools, and then any other notes."""
        if self.is_unseen(index):
            return ()
        fighter = self.fighters[index]
        badges = [
            *unit_badges(self.pack, fighter.unit),
            *trait_badges(self.pack, self._visible_traits(index)),
            *self._pool_badges(index),
        ]
        if fighter.back:
            badges.append(Badge(tr("Back row")))
        if hand := fighter.piles.get("hand"):
            badges.append(Badge(tr("Hand {cards}", cards=len(hand))))
        is_foe = fighter.side != 0
        if is_foe and fighter.unit in self.caught_units:
            badges.append(Badge(tr("In your book"), GOOD_COLOR))
        return tuple(badges)

    def _visible_traits(self, index: int) -> dict[str, float]:
        """Return the stacks of each of a fighter's traits that the player knows about."""
        fighter = self.fighters[index]
        if fighter.side not in self.hidden_sides:
            return fighter.traits
        return {trait_id: stacks for trait_id, stacks in fighter.traits.items() if trait_id not in fighter.secret}

    def _pool_badges(self, index: int) -> list[Badge]:
        """Return badges for the pools that a fighter spends, and for any others that are not empty.

        A pool that pays for cards is left out if this fighter has nothing to spend it on.
        """
        spendable = self._spendable_pools(index)
        badges = []
        for pool_id, amount in self.fighters[index].pools.items():
            pays_for_cards = pool_id in self.pack.world.card_cost_pools
            if pool_id in spendable or (amount and not pays_for_cards):
                badges.append(Badge(f"{self.pack.rules.pools[pool_id].name} {amount:g}"))
        return badges

    def _spendable_pools(self, index: int) -> set[str]:
        """Return the pools that a fighter's actions and cards cost."""
        action_ids: list[str] = []
        if unit := self.pack.units.get(self.fighters[index].unit):
            action_ids.extend(unit.actions)
        for pile in self.piles_of(index).values():
            action_ids.extend(pile)
        pools: set[str] = set()
        for action_id in action_ids:
            pools.update(self.pack.actions[action_id].cost)
        return pools

    def intent_parts(self, index: int) -> Intent:
        """Describe the move that a fighter has announced. Both parts are empty if it has announced none."""
        fighter = self.fighters[index]
        if fighter.plan is None:
            return Intent("", "")
        action = self.pack.rules.actions[fighter.plan]
        move = action.definition.name
        if index in self.threats:
            move += f" ({self.threats[index]})"

        target = fighter.plan_target
        if target is not None and self.on_field(1 - fighter.side) != [target]:
            return Intent(move, tr("on {name}", name=self.name(target)))
        description = action.definition.description
        damage_says_it_all = action.is_pure_damage and not action.definition.requires and index in self.threats
        if description and not damage_says_it_all:
            return Intent(move, f"({description.rstrip('.')})")
        return Intent(move, "")

    def intent(self, index: int) -> str:
        """Describe a fighter's announced move in one line, such as "Smash (50) on Ada"."""
        return " ".join(part for part in self.intent_parts(index) if part)

    # Applying events

    def after(self, event: events.Event) -> "Board":
        """Return the board as it is after an event. One that changes nothing visible returns the same board."""
        match event:
            case events.RoundBegan():
                return replace(self, round=event.round)
            case events.Queued():
                return replace(self, queue=tuple(event.order))
            case events.Planned():
                return self._after_plan(event)
            case events.Used() | events.Dropped() if event.action == self.fighters[event.actor].plan:
                return self._with_fighter(event.actor, plan=None)
            case events.Damaged() | events.Healed() | events.Revived():
                return self._with_fighter(event.target, hp=event.hp)
            case events.Fainted():
                return self._with_fighter(event.target, plan=None)
            case events.Joined():
                return replace(self, fighters=_with_item(self.fighters, event.target, event.state))
            case events.Left():
                return self._with_fighter(event.target, zone=GONE, hp=0, plan=None)
            case events.Moved():
                return self._with_fighter(event.target, back=event.back)
            case events.Switched():
                return self._after_switch(event)
            case events.Reshaped():
                return self._with_fighter(
                    event.target, name=event.name, art=event.art, hp=event.hp, max_hp=event.max_hp
                )
            case events.Exposed():
                still_secret = [trait for trait in self.fighters[event.target].secret if trait != event.trait]
                return self._with_fighter(event.target, secret=still_secret)
            case events.TraitChanged():
                return self._after_trait_change(event)
            case events.PlaceChanged():
                return self._after_condition_change(event)
            case events.PoolChanged():
                return self._after_pool_change(event)
            case events.CardsMoved():
                return self._after_cards_moved(event)
        return self

    def _with_fighter(self, index: int, **changes: object) -> "Board":
        """Return a board on which some fields of one fighter are changed."""
        changed = replace(self.fighters[index], **changes)  # type: ignore[arg-type]
        return replace(self, fighters=_with_item(self.fighters, index, changed))

    def _after_plan(self, event: events.Planned) -> "Board":
        board = self._with_fighter(event.actor, plan=event.action, plan_target=event.target)
        # The damage that was worked out for the fighter's last plan does not hold for its new one.
        threats = {index: damage for index, damage in self.threats.items() if index != event.actor}
        return replace(board, threats=threats)

    def _after_switch(self, event: events.Switched) -> "Board":
        leaving = self.fighters[event.leaving]
        zone = GONE if leaving.zone == GONE else BENCH
        board = self._with_fighter(event.leaving, zone=zone, slot=None, plan=None)
        return board._with_fighter(event.entering, zone=ACTIVE, slot=event.slot, back=leaving.back, unseen=False)

    def _after_trait_change(self, event: events.TraitChanged) -> "Board":
        traits = {**self.fighters[event.target].traits, event.trait: event.stacks}
        remaining = {trait_id: stacks for trait_id, stacks in traits.items() if stacks}
        return self._with_fighter(event.target, traits=remaining)

    def _after_condition_change(self, event: events.PlaceChanged) -> "Board":
        conditions = {(condition.side, condition.trait): condition for condition in self.conditions}
        conditions[event.side, event.trait] = events.PlaceState(event.side, event.trait, event.stacks, event.rounds)
        return replace(self, conditions=tuple(condition for condition in conditions.values() if condition.stacks))

    def _after_pool_change(self, event: events.PoolChanged) -> "Board":
        if event.fighter is not None:
            pools = {**self.fighters[event.fighter].pools, event.pool: event.value}
            return self._with_fighter(event.fighter, pools=pools)
        pools = {**self.pools[event.side], event.pool: event.value}
        return replace(self, pools=_with_item(self.pools, event.side, pools))

    def _after_cards_moved(self, event: events.CardsMoved) -> "Board":
        if not event.shared:
            return self._with_fighter(event.target, piles=event.piles)
        side = self.fighters[event.target].side
        return replace(self, piles=_with_item(self.piles, side, event.piles))


def _with_item(items: tuple[T, ...], index: int, item: T) -> tuple[T, ...]:
    """Return a copy of a tuple with one item replaced, or appended if `index` is just past the end."""
    return (*items[:index], item, *items[index + 1 :])
