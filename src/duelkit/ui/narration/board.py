"""What a battle looks like, built from its events alone, so that a replay needs no rules."""

from dataclasses import dataclass, replace
from string import ascii_uppercase
from typing import NamedTuple

from duelkit.engine.base import events
from duelkit.engine.base.numbers import shown_health
from duelkit.engine.mechanics.state import ACTIVE, BENCH, SUPPORT
from duelkit.packs import Pack
from duelkit.wording import possessive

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


def unit_badges(pack: Pack, unit: str) -> tuple[Badge, ...]:
    """What decides a unit's matchups: its fields that are in the chart, or else its types."""
    book = pack.rules.book
    charted = [word for word in pack.rules.unit_fields[unit].values() if isinstance(word, str) and word in book.chart]
    types = [book.types[name] for name in book.units[unit].types]
    return tuple(Badge(word.title()) for word in charted) or tuple(Badge(t.name, t.color or NEUTRAL) for t in types)


@dataclass(frozen=True)
class Board:
    """Never changed: `after` gives the next one."""

    pack: Pack
    sides: tuple[str, ...]
    fighters: tuple[events.FighterState, ...]
    pools: tuple[dict[str, float], ...]
    round: int
    round_limit: int | None

    @classmethod
    def of(cls, pack: Pack, began: events.Began) -> "Board":
        return cls(pack, tuple(began.sides), tuple(began.fighters), tuple(began.pools), began.round, began.round_limit)

    def on_field(self, side: int) -> list[int]:
        found = [i for i, fighter in enumerate(self.fighters) if fighter.side == side and fighter.zone == ACTIVE]
        return sorted(found, key=lambda index: self.fighters[index].slot or 0)

    def team(self, side: int) -> list[events.FighterState]:
        return [fighter for fighter in self.fighters if fighter.side == side and fighter.zone != SUPPORT]

    def name(self, index: int) -> str:
        """With a letter, if teammates share it."""
        fighter = self.fighters[index]
        twins = [i for i, other in enumerate(self.fighters) if (other.side, other.name) == (fighter.side, fighter.name)]
        return fighter.name if len(twins) == 1 else f"{fighter.name} {ascii_uppercase[twins.index(index) % 26]}"

    def full_name(self, index: int) -> str:
        """With its side, if the other side has the same name on the field."""
        fighter = self.fighters[index]
        mirrored = any(self.fighters[other].name == fighter.name for other in self.on_field(1 - fighter.side))
        side = self.sides[fighter.side]
        if not mirrored or side == fighter.name:
            return self.name(index)
        return f"{possessive(side)} {self.name(index)}"

    def badges(self, index: int) -> tuple[Badge, ...]:
        fighter = self.fighters[index]
        actions = self.pack.units[fighter.unit].actions if fighter.unit in self.pack.units else ()
        spent = {pool for action in actions for pool in self.pack.actions[action].cost}
        shown = {name: value for name, value in fighter.pools.items() if value or name in spent}
        pools = [Badge(f"{self.pack.rules.pools[name].name} {value:g}") for name, value in shown.items()]
        return (*unit_badges(self.pack, fighter.unit), *trait_badges(self.pack, fighter.traits), *pools)

    def intent(self, index: int) -> str:
        fighter = self.fighters[index]
        if fighter.plan is None:
            return ""
        name = self.pack.rules.actions[fighter.plan].definition.name
        return name if fighter.plan_target is None else f"{name} on {self.name(fighter.plan_target)}"

    def purse(self, side: int) -> list[str]:
        """The side's pools, other than its items and its money."""
        pools, money = self.pack.rules.book.pools, self.pack.world.campaign.currency
        return [pools[name].counted(n) for name, n in self.pools[side].items() if name in pools and name != money]

    def round_text(self) -> str:
        return f"{self.pack.text.round} {max(1, self.round)}" + (f" of {self.round_limit}" if self.round_limit else "")

    def _with(self, index: int, **changes: object) -> "Board":
        fighters = list(self.fighters)
        fighters[index] = replace(fighters[index], **changes)  # type: ignore[arg-type]
        return replace(self, fighters=tuple(fighters))

    def after(self, event: events.Event) -> "Board":
        match event:
            case events.RoundBegan():
                return replace(self, round=event.round)
            case events.Planned():
                return self._with(event.actor, plan=event.action, plan_target=event.target)
            case events.Used() | events.Dropped() if event.action == self.fighters[event.actor].plan:
                return self._with(event.actor, plan=None)
            case events.Damaged() | events.Healed() | events.Revived():
                return self._with(event.target, hp=event.hp)
            case events.Joined():
                return replace(self, fighters=(*self.fighters, event.state))
            case events.Fainted():
                return self._with(event.target, plan=None)
            case events.Reshaped():
                return self._with(event.target, name=event.name, art=event.art, hp=event.hp, max_hp=event.max_hp)
            case events.TraitChanged():
                traits = {**self.fighters[event.target].traits, event.trait: event.stacks}
                return self._with(event.target, traits={name: stacks for name, stacks in traits.items() if stacks})
            case events.Switched():
                left = self._with(event.leaving, zone=BENCH, slot=None, plan=None)
                return left._with(event.entering, zone=ACTIVE, slot=event.slot)
            case events.PoolChanged(fighter=int(index)):
                return self._with(index, pools={**self.fighters[index].pools, event.pool: event.value})
            case events.PoolChanged():
                changed = {**self.pools[event.side], event.pool: event.value}
                return replace(self, pools=(self.pools[0], changed) if event.side else (changed, self.pools[1]))
        return self
