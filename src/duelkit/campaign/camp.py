"""Items between battles. The party stands on a field with no foe, and the battle's own rules do the rest."""

from collections.abc import Iterator
from typing import NamedTuple

from duelkit.campaign.character import line_up
from duelkit.campaign.party import Party
from duelkit.engine.base.dice import Dice
from duelkit.engine.base.explorer import Explorer, TooMany
from duelkit.engine.compiler.action_rule import ActionRule
from duelkit.engine.mechanics.acting import aim, pay, perform, settle, use
from duelkit.engine.mechanics.legality import options_for
from duelkit.engine.mechanics.state import Context
from duelkit.engine.play.battle import Battle

_MOST_WAYS = 60


class Treatment(NamedTuple):
    """An item, the member whom it would help, and that one's health after a typical use."""

    item: str
    who: int
    user: int
    target: int | None
    hp: float


def _pitched(party: Party) -> Battle:
    return line_up(party.world, [member.as_member() for member in party.team], pools=party.inventory.pools)


def _what_lasts(battle: Battle) -> object:
    fighters = [
        (fighter.hp, fighter.spent, {held for held in fighter.traits if held.rule.definition.lasts == "run"})
        for fighter in battle.fighters
    ]
    return fighters, {pool: count for pool, count in battle.pools[0].items() if count}


def _health_after(camp: Battle, action: ActionRule, user: int, target: int | None, who: int) -> float | None:
    """None if nothing lasting would change, however the dice fall."""
    paid = camp.copy()
    pay(paid, paid.fighters[user], action)
    for explorer in (Explorer(rough=True), Explorer(rough=False)):
        for _ in range(_MOST_WAYS):
            trial = paid.copy()
            trial.dice = explorer
            context = Context(trial, trial.fighters[user], trial.fighters[user], action)
            try:
                perform(context, aim(context, target))
                settle(trial)
            except TooMany:
                return camp.fighters[who].hp
            if _what_lasts(trial) != _what_lasts(paid):
                return trial.fighters[who].hp
            if not explorer.next_path():
                break
    return None


def treatments(party: Party) -> Iterator[Treatment]:
    """A member uses an item on itself if it can, and otherwise the first who can does."""
    items = party.world.rules.items
    if not (carried := [items[name] for name in party.inventory if name in items]):
        return
    camp, everyone = _pitched(party), range(len(party.team))
    for action in carried:
        aims = {
            user: [option.target for option in options_for(camp, camp.fighters[user], action)]
            for user in everyone
            if camp.fighters[user].standing
        }
        for who in everyone:
            ways: list[tuple[int, int | None]] = [(user, who) for user in (who, *everyone) if who in aims.get(user, ())]
            for user, target in ways[:1] or ([(who, None)] if None in aims.get(who, ()) else []):
                if (hp := _health_after(camp, action, user, target, who)) is not None:
                    yield Treatment(action.id, who, user, target, hp)


def treat(party: Party, item: str, who: int, dice: Dice) -> None:
    treatment = next(found for found in treatments(party) if found[:2] == (item, who))
    camp = _pitched(party)
    camp.dice = dice
    use(camp, camp.fighters[treatment.user], camp.rules.actions[item], treatment.target)
    settle(camp)
    party.carry_over(camp, party.team)
