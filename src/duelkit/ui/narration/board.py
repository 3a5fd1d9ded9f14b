"""What a battle looks like, built from its events alone, so that a replay needs no rules."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from string import ascii_uppercase
from typing import NamedTuple

from duelkit.engine.base import events
from duelkit.engine.base.numbers import shown_health
from duelkit.engine.mechanics.state import ACTIVE, BENCH, GONE, SUPPORT
from duelkit.packs import Pack
from duelkit.support.language import tr
from duelkit.support.wording import dressed

RAISED, LOWERED, NEUTRAL = "#2c8a57", "#b8453c", "#565d91"


class Badge(NamedTuple):
    text: str
    color: str = NEUTRAL


def health_text(hp: float, max_hp: float) -> str:
    return f"{shown_health(hp)}/{shown_health(max_hp)}"


def trait_badges(pack: Pack, traits: dict[str, float]) -> tuple[Badge, ...]:
    badges = []
    for name, stacks in traits.items():
        trait = pack.traits[name]
        if not (text := trait.name if trait.badge is None else trait.badge):
            continue
        if trait.min_stacks < 0:
            badges.append(Badge(f"{text} {stacks:+g}", trait.color or (RAISED if stacks > 0 else LOWERED)))
        else:
            badges.append(Badge(f"{text} x{stacks:g}" if stacks > 1 else text, trait.color or NEUTRAL))
    return tuple(badges)


def signs_of(pack: Pack, unit: str) -> list[str]:
    """Its fields that are in the chart."""
    words = pack.rules.unit_fields[unit].values()
    return [word for word in words if isinstance(word, str) and word in pack.rules.book.chart]


def unit_badges(pack: Pack, unit: str) -> tuple[Badge, ...]:
    """What decides a unit's matchups: its fields that are in the chart, or else its types."""
    book = pack.rules.book
    charted = signs_of(pack, unit)
    types = [book.types[name] for name in book.units[unit].types]
    return tuple(Badge(tr(word.title())) for word in charted) or tuple(Badge(t.name, t.color or NEUTRAL) for t in types)


@dataclass(frozen=True)
class Board:
    """Never changed: `after` gives the next one."""

    pack: Pack
    sides: tuple[str, ...]
    fighters: tuple[events.FighterState, ...]
    pools: tuple[dict[str, float], ...]
    round: int
    round_limit: int | None
    places: tuple[events.PlaceState, ...] = ()
    piles: tuple[dict[str, list[str]], ...] = ({}, {})  # the sides' decks
    queue: tuple[int, ...] = ()
    hidden: tuple[int, ...] = ()  # the sides whose secrets it keeps
    secrets: tuple[str, ...] = ()
    threats: Mapping[int, str] = field(default_factory=dict)  # the damage to expect of each announced move
    known: frozenset[str] = frozenset()  # the kinds that have been caught before

    @classmethod
    def of(cls, pack: Pack, began: events.Began, hidden: tuple[int, ...] = ()) -> "Board":
        teams = (tuple(began.sides), tuple(began.fighters), tuple(began.pools))
        piles = tuple(began.piles or ({}, {}))
        places, queue, secrets = tuple(began.places), tuple(began.queue), tuple(began.secrets)
        return cls(pack, *teams, began.round, began.round_limit, places, piles, queue, hidden, secrets)

    @property
    def has_cards(self) -> bool:
        return any(self.piles) or any(fighter.piles for fighter in self.fighters)

    def piles_of(self, index: int) -> dict[str, list[str]]:
        fighter = self.fighters[index]
        return fighter.piles or ({} if fighter.summoned else self.piles[fighter.side])

    def art(self, index: int) -> str:
        """With the gear that can be seen. A status that fills a slot is none, or each would redraw the picture."""
        fighter = self.fighters[index]
        secret = fighter.secret if fighter.side in self.hidden else ()
        gear = [rule.id for rule in self.pack.rules.gear if rule.id in fighter.traits and rule.id not in secret]
        return dressed(fighter.art, gear)

    def hides_hand(self, index: int) -> bool:
        return self.fighters[index].side in self.hidden and "hand" in self.secrets

    def is_unseen(self, index: int) -> bool:
        return self.fighters[index].unseen and self.fighters[index].side in self.hidden

    def place_badges(self, side: int | None) -> tuple[Badge, ...]:
        """With None, the field's. Each says how many rounds it has left."""
        return tuple(
            badge._replace(text=f"{badge.text} ({place.rounds})") if place.rounds else badge
            for place in self.places
            if place.side == side
            for badge in trait_badges(self.pack, {place.trait: place.stacks})
        )

    def queue_text(self, queue: tuple[int, ...] = (), most: int = 5) -> str:
        return ", ".join(
            self.full_name(index) for index in (queue or self.queue)[1 : most + 1] if index < len(self.fighters)
        )

    def on_field(self, side: int) -> list[int]:
        found = [i for i, fighter in enumerate(self.fighters) if fighter.side == side and fighter.zone == ACTIVE]
        return sorted(found, key=lambda index: self.fighters[index].slot or 0)

    def team(self, side: int) -> list[events.FighterState]:
        return [
            fighter
            for fighter in self.fighters
            if fighter.side == side and fighter.zone != SUPPORT and not fighter.summoned
        ]

    def name(self, index: int) -> str:
        """With a letter, if teammates share it."""
        if self.is_unseen(index):
            return "?"
        fighter = self.fighters[index]
        twins = [i for i, other in enumerate(self.fighters) if (other.side, other.name) == (fighter.side, fighter.name)]
        twins = [twin for twin in twins if not self.is_unseen(twin)]
        return fighter.name if len(twins) == 1 else f"{fighter.name} {ascii_uppercase[twins.index(index) % 26]}"

    def full_name(self, index: int) -> str:
        """With its side, if the other side has the same name on the field."""
        fighter = self.fighters[index]
        mirrored = any(self.fighters[other].name == fighter.name for other in self.on_field(1 - fighter.side))
        side = self.sides[fighter.side]
        if not mirrored or side == fighter.name:
            return self.name(index)
        return tr("{side}'s {name}", side=side, name=self.name(index))

    def badges(self, index: int) -> tuple[Badge, ...]:
        fighter = self.fighters[index]
        if self.is_unseen(index):
            return ()
        actions = self.pack.units[fighter.unit].actions if fighter.unit in self.pack.units else ()
        actions += tuple(card for pile in self.piles_of(index).values() for card in pile)
        spent = {pool for action in actions for pool in self.pack.actions[action].cost}
        is_energy = self.pack.world.card_costs - spent  # which it has no cards to spend on
        shown = {name: n for name, n in fighter.pools.items() if (n or name in spent) and name not in is_energy}
        pools = [Badge(f"{self.pack.rules.pools[name].name} {value:g}") for name, value in shown.items()]
        secret = fighter.secret if fighter.side in self.hidden else ()
        traits = trait_badges(
            self.pack, {name: stacks for name, stacks in fighter.traits.items() if name not in secret}
        )
        row = [Badge(tr("Back row"))] if fighter.back else []
        owned = [Badge(tr("In your book"), RAISED)] if fighter.side and fighter.unit in self.known else []
        hand = [Badge(tr("Hand {cards}", cards=len(cards)))] if (cards := fighter.piles.get("hand")) else []
        return (*unit_badges(self.pack, fighter.unit), *traits, *pools, *row, *hand, *owned)

    def intent_parts(self, index: int) -> tuple[str, str]:
        """The move with its damage, and whom it is for."""
        fighter = self.fighters[index]
        if fighter.plan is None:
            return "", ""
        name = self.pack.rules.actions[fighter.plan].definition.name
        is_plain = self.on_field(1 - fighter.side) == [fighter.plan_target]
        victim = "" if is_plain or fighter.plan_target is None else tr("on {name}", name=self.name(fighter.plan_target))
        action = self.pack.rules.actions[fighter.plan]
        says_it_all = action.is_plain and not action.definition.requires and index in self.threats
        about = "" if says_it_all else action.definition.description
        name = f"{name} ({self.threats[index]})" if index in self.threats else name
        return name, victim or (about and f"({about.rstrip('.')})")

    def intent(self, index: int) -> str:
        return " ".join(filter(None, self.intent_parts(index)))

    def purse(self, side: int) -> list[str]:
        """The side's pools, other than its items and its money."""
        pools, money = self.pack.rules.book.pools, self.pack.world.campaign.currency
        return [pools[name].counted(n) for name, n in self.pools[side].items() if name in pools and name != money]

    def round_text(self) -> str:
        return f"{self.pack.text.round} {max(1, self.round)}" + (
            tr(" of {round_limit}", round_limit=self.round_limit) if self.round_limit else ""
        )

    def _with(self, index: int, **changes: object) -> "Board":
        fighters = list(self.fighters)
        fighters[index] = replace(fighters[index], **changes)  # type: ignore[arg-type]
        return replace(self, fighters=tuple(fighters))

    def after(self, event: events.Event) -> "Board":
        match event:
            case events.RoundBegan():
                return replace(self, round=event.round)
            case events.Planned():
                threats = {index: damage for index, damage in self.threats.items() if index != event.actor}
                return replace(self._with(event.actor, plan=event.action, plan_target=event.target), threats=threats)
            case events.Used() | events.Dropped() if event.action == self.fighters[event.actor].plan:
                return self._with(event.actor, plan=None)
            case events.Damaged() | events.Healed() | events.Revived():
                return self._with(event.target, hp=event.hp)
            case events.Joined():
                index = event.target
                return replace(self, fighters=(*self.fighters[:index], event.state, *self.fighters[index + 1 :]))
            case events.Left():
                return self._with(event.target, zone=GONE, hp=0, plan=None)
            case events.Moved():
                return self._with(event.target, back=event.back)
            case events.Exposed():
                return self._with(
                    event.target, secret=[n for n in self.fighters[event.target].secret if n != event.trait]
                )
            case events.Queued():
                return replace(self, queue=tuple(event.order))
            case events.CardsMoved(shared=False):
                return self._with(event.target, piles=event.piles)
            case events.CardsMoved():
                side = self.fighters[event.target].side
                return replace(self, piles=(self.piles[0], event.piles) if side else (event.piles, self.piles[1]))
            case events.PlaceChanged():
                places = {(place.side, place.trait): place for place in self.places}
                places[event.side, event.trait] = events.PlaceState(event.side, event.trait, event.stacks, event.rounds)
                return replace(self, places=tuple(place for place in places.values() if place.stacks))
            case events.Fainted():
                return self._with(event.target, plan=None)
            case events.Reshaped():
                return self._with(event.target, name=event.name, art=event.art, hp=event.hp, max_hp=event.max_hp)
            case events.TraitChanged():
                traits = {**self.fighters[event.target].traits, event.trait: event.stacks}
                return self._with(event.target, traits={name: stacks for name, stacks in traits.items() if stacks})
            case events.Switched():
                leaving = self.fighters[event.leaving]
                left = self._with(event.leaving, zone=GONE if leaving.zone == GONE else BENCH, slot=None, plan=None)
                return left._with(event.entering, zone=ACTIVE, slot=event.slot, back=leaving.back, unseen=False)
            case events.PoolChanged(fighter=int(index)):
                return self._with(index, pools={**self.fighters[index].pools, event.pool: event.value})
            case events.PoolChanged():
                changed = {**self.pools[event.side], event.pool: event.value}
                return replace(self, pools=(self.pools[0], changed) if event.side else (changed, self.pools[1]))
        return self
