"""Items and spells between battles. The party stands on a field with no foe, and the battle's own rules do the rest."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from duelkit.campaign.state.run_state import RunState
from duelkit.engine.base.explorer import Explorer, TooMany
from duelkit.engine.compiler.action_rule import ActionRule
from duelkit.engine.mechanics.acting import aim, pay, perform, settle, use
from duelkit.engine.mechanics.legality import options_for
from duelkit.engine.mechanics.state import CompiledEffect, Context
from duelkit.engine.play.battle import Battle

_MOST_WAYS = 60


class Treatment(NamedTuple):
    """An item, the member whom it would help, and that one's health after a typical use."""

    item: str
    who: int
    user: int
    target: int | None
    hp: float


def _what_lasts(battle: Battle) -> object:
    fighters = [
        (
            fighter.hp,
            fighter.spent,
            {held for held in fighter.traits if held.rule.definition.lasts in ("run", "always")},
        )
        for fighter in battle.fighters
        if not fighter.spec.summoned
    ]
    lasting = [pool.id for pool in battle.rules.own_pools if pool.lasts == "run"]
    meters = [fighter.own_pools[pool] for fighter in battle.fighters if not fighter.spec.summoned for pool in lasting]
    return fighters, meters, {pool: count for pool, count in battle.pools[0].items() if count}


def _is_changed(after: Battle, before: Battle, who: int) -> bool:
    return after.fighters[who].hp != before.fighters[who].hp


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
            if _what_lasts(trial) != _what_lasts(paid) and (who in (user, target) or _is_changed(trial, paid, who)):
                return trial.fighters[who].hp
            if not explorer.next_path():
                break
    return None


def remedies(run: RunState) -> dict[str, ActionRule]:
    """The items carried, and the friendly actions that are paid for from a lasting pool."""
    rules = run.world.rules
    found = {name: rules.items[name] for name in run.party.inventory if name in rules.items}
    if lasting := {pool.id for pool in rules.own_pools if pool.lasts == "run"}:
        known = (rules.actions[action.id] for member in run.party.team for action in member.actions)
        found |= {rule.id: rule for rule in known if not rule.finder.hostile and not lasting.isdisjoint(rule.cost)}
    return found


def treatments(run: RunState) -> Iterator[Treatment]:
    """A member treats itself if it can, and otherwise the first who can does."""
    if not (carried := remedies(run).values()):
        return
    camp, everyone = run.camp(), range(len(run.party.team))
    for action in carried:
        aims = {
            user: [option.target for option in options_for(camp, camp.fighters[user], action)]
            for user in everyone
            if camp.fighters[user].standing and (action.is_item or action in camp.fighters[user].derived.actions)
        }
        for who in everyone:
            ways: list[tuple[int, int | None]] = [(user, who) for user in (who, *everyone) if who in aims.get(user, ())]
            users = [who] if action.is_item else [who, *everyone]
            for user, target in (ways or [(user, None) for user in users if None in aims.get(user, ())])[:1]:
                if (hp := _health_after(camp, action, user, target, who)) is not None:
                    yield Treatment(action.id, who, user, target, hp)


def treat(run: RunState, item: str, who: int) -> None:
    treatment = next(found for found in treatments(run) if found[:2] == (item, who))
    _in_camp(run, lambda camp: use(camp, camp.fighters[treatment.user], camp.rules.actions[item], treatment.target))


def affect(run: RunState, deed: CompiledEffect, members: Iterable[int]) -> None:
    """Each of them does the effect to itself."""

    def do_it(camp: Battle) -> None:
        for who in members:
            deed(Context(camp, camp.fighters[who], camp.fighters[who], camp.rules.wait))

    _in_camp(run, do_it)


def _in_camp(run: RunState, do: Callable[[Battle], None]) -> None:
    team, camp = run.party.team, run.camp()
    before = [
        (member.hp, member.max_hp, {name: member.stacks.get(name, 1) for name in member.traits}) for member in team
    ]
    camp.dice = run.dice
    do(camp)
    settle(camp)
    run.party.carry_over(camp, team)
    for who, (member, (hp, max_hp, stacks)) in enumerate(zip(team, before, strict=True)):
        gains = [name for name in member.traits if member.stacks.get(name, 1) > stacks.get(name, 0)]
        for name in gains:
            run.tell("gained", name, who)
        if member.hp != hp and member.max_hp == max_hp:
            run.tell("health", who=who, amount=member.hp - hp)
