"""A battle with the other side's secrets replaced by guesses. Each guess goes only by what has been shown.

With no dice the guesses are the plainest ones, so two battles that differ only in a secret become equal.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from duelkit.engine.base.dice import Dice
from duelkit.engine.base.requests import PLAN, REPLACE, RESCUE, TURN
from duelkit.engine.definitions.scenarios import Member
from duelkit.engine.mechanics import cards
from duelkit.engine.mechanics.legality import request_for
from duelkit.engine.mechanics.positions import lineup_of
from duelkit.engine.mechanics.refreshing import rebuild_sheets
from duelkit.engine.mechanics.secrecy import can_be_hidden, is_unseen, secret_gear
from duelkit.engine.mechanics.state import Fighter
from duelkit.engine.play.roster import Roster

if TYPE_CHECKING:
    from duelkit.engine.play.battle import Battle


def _some(dice: Dice | None, things: list[str]) -> list[str]:
    return things if dice is None else dice.shuffled("guess", things)


def _actions(battle: Battle, unit: str, level: int, shown: tuple[str, ...], dice: Dice | None) -> tuple[str, ...]:
    """Those shown, and as many more as there is room for, of those that its kind can know by its level."""
    rules = battle.rules
    kind, most = rules.book.units[unit], rules.ruleset.max_actions
    granted = [action.id for rule in rules.traits.values() for action in rule.grants]
    others = [*granted, *rules.ruleset.common_actions, rules.ruleset.fallback, *rules.items]
    others += (
        [card for name in rules.book.units for card in rules.book.units[name].deck] if battle.roster.has_cards else []
    )
    likely = list(kind.known_actions(level, most if dice is None else None))
    known = [name for name in shown if name in likely or (name not in others and name in rules.book.actions)]
    return tuple(sorted([*known, *[name for name in _some(dice, likely) if name not in known]][:most]))


def _gear(battle: Battle, plain: list[str], dice: Dice | None) -> tuple[str, ...]:
    """What has been seen and, with dice, a piece or nothing in each other slot."""
    rules, gear = battle.rules, list(plain)
    by_slot: dict[str | None, list[str]] = {}
    passives = {name for unit in rules.book.units.values() for name in unit.traits} if dice is not None else set()
    for rule in rules.gear if dice is not None else []:
        if can_be_hidden(battle, rule) and rule.id not in passives:
            by_slot.setdefault(rule.definition.slot, []).append(rule.id)
    for name in plain:
        by_slot.pop(rules.traits[name].definition.slot, None)
    for pieces in by_slot.values():
        gear += [piece for piece in _some(dice, ["", *pieces])[:1] if piece]
    return tuple(gear)


def _stranger(battle: Battle, fighter: Fighter, real: Member, taken: list[str], dice: Dice | None) -> Member:
    """For one that has not been seen: any kind but those on its side already, at its first fighter's level."""
    units = battle.rules.book.tagged[real.tag]
    unit = _some(dice, [name for name in units if name not in taken] or list(units))[0]
    level = next(other.level for other in battle.fighters if other.side == fighter.side)
    return Member(
        unit=unit, tag=real.tag, level=level, seat=real.seat, vital=real.vital, hp=None if fighter.standing else 0
    )


def _guess_members(battle: Battle, side: int, dice: Dice | None) -> list[Member]:
    secrets, roster = battle.roster.secrets, battle.roster.origin
    fighters = [fighter for fighter in battle.fighters[: len(roster.fighters)] if fighter.side == side]
    taken, members = [fighter.unit for fighter in fighters if not is_unseen(battle, fighter)], []
    for fighter in fighters:
        member, plain = roster.members[fighter.index], []
        if is_unseen(battle, fighter):
            member = _stranger(battle, fighter, member, taken, dice)
            taken.append(member.unit or "")
        else:
            plain = [rule.id for rule in fighter.spec.gear if rule not in secret_gear(battle, fighter)]
        changes: dict[str, object] = {"gear": _gear(battle, plain, dice)} if "gear" in secrets else {}
        if "actions" in secrets:
            level, shown = (member.level or 1) if is_unseen(battle, fighter) else fighter.level, fighter.notes.shown
            changes |= {"actions": _actions(battle, member.unit or "", level, shown, dice), "spent": Member().spent}
        members.append(member.model_copy(update=changes))
    return members


def _recast(team: tuple[Member, ...], guesses: Iterator[Member]) -> tuple[Member, ...]:
    recast = []
    for real in team:
        member = next(guesses)
        recast.append(member.model_copy(update={"partners": _recast(real.partners, guesses)}))
    return tuple(recast)


def _guessed_roster(battle: Battle, side: int, dice: Dice | None) -> Roster:
    guesses, sides = iter(_guess_members(battle, side, dice)), list(battle.roster.scenario.sides)
    team = _recast(sides[side].team, guesses)
    sides[side] = sides[side].model_copy(update={"team": team, "support": _recast(sides[side].support, guesses)})
    scenario = battle.roster.scenario.model_copy(update={"sides": tuple(sides)})
    roster = battle.rules.guesses.get(scenario) or battle.rules.guesses.put(scenario, Roster(battle.rules, scenario))
    battle.unstarted(roster)  # which works out how each of them begins
    for arrival in battle.roster.arrivals:
        roster = roster.joined_by(arrival, len(roster.fighters))
    return roster


def _plain_guess(battle: Battle, side: int) -> Roster:
    """The guess that draws nothing. Every observation makes it, and it changes only when something is shown."""
    shown = [
        (f.notes.shown, f.notes.exposed, is_unseen(battle, f), f.standing) for f in battle.fighters if f.side == side
    ]
    key = (side, tuple(shown))
    return battle.roster.guesses.get(key) or battle.roster.guesses.put(key, _guessed_roster(battle, side, None))


def _disguise(battle: Battle, fighter: Fighter, guess: Fighter) -> None:
    hidden = secret_gear(battle, fighter)
    kept = [held for held in fighter.traits if held.rule not in hidden]
    fighter.spec = guess.spec
    full = [held.rule.definition.slot for held in kept]
    added = secret_gear(battle, fighter)
    worn = [held for held in guess.traits if held.rule in added and held.rule.definition.slot not in full]
    fighter.traits = tuple(worn + kept)
    if "actions" in battle.roster.secrets:
        fighter.spent = {name: count for name, count in fighter.spent.items() if name in fighter.notes.shown}


def _deal_again(battle: Battle, holder: Fighter, dice: Dice | None) -> None:
    if (piles := cards.piles_of(battle, holder)) is not None:
        unseen, hand = _some(dice, sorted([*piles.hand, *piles.kept, *piles.draw])), len(piles.hand)
        held = hand + len(piles.kept)
        dealt = piles._replace(
            hand=tuple(unseen[:hand]), kept=tuple(unseen[hand:held]), draw=tuple(sorted(unseen[held:]))
        )
        cards.with_piles(battle, holder, dealt)


def _keep_the_announced_card(battle: Battle, fighter: Fighter) -> None:
    piles, plan = cards.piles_of(battle, fighter), fighter.plan
    if (
        piles is not None
        and plan is not None
        and piles.hand
        and plan.action in piles.draw
        and plan.action not in piles.hand
    ):
        cards.move(battle, fighter, [piles.hand[0]], "hand", "draw")
        cards.move(battle, fighter, [plan.action], "draw", "hand")


def guess_secrets(world: Battle, side: int, dice: Dice | None) -> None:
    """Change `world`, a copy with no events, so that it holds nothing of this side's secrets."""
    secrets = world.roster.secrets
    if any([secret != "hand" for secret in secrets]):
        roster = _plain_guess(world, side) if dice is None else _guessed_roster(world, side, dice)
        for index, fighter in enumerate(world.fighters[: len(roster.origin.fighters)]):
            if fighter.side == side and is_unseen(world, fighter):
                world.fighters[index] = roster.origin.fighters[index].copy()
            elif fighter.side == side:
                _disguise(world, fighter, roster.origin.fighters[index])
        world.roster, world.lineup = roster, lineup_of(world)
    theirs = [fighter for fighter in world.fighters if fighter.side == side]
    if "hand" in secrets:
        for holder in [f for f in theirs if f.notes.piles is not None or f in cards.side_holders(world)]:
            _deal_again(world, holder, dice)
        for fighter in theirs:
            _keep_the_announced_card(world, fighter)
    rebuild_sheets(world)
    for fighter in world.fighters:
        fighter.hp = min(fighter.hp, fighter.max_hp)
    invitations = [i for i in world.commons.invitations if world.fighters[i.fighter].side != side]
    world.commons = world.commons._replace(invitations=tuple(invitations))
    request = world.request
    if request is not None and world.fighters[request.actor].side == side and request.kind not in (REPLACE, RESCUE):
        is_a_turn = request.kind in (TURN, PLAN)  # any other is asked again, by `advance`
        world.request = request_for(world, world.fighters[request.actor], request.kind) if is_a_turn else None
