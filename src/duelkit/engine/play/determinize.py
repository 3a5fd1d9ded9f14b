"""Replaces one side's secrets with guesses, in a copy of a battle that is meant for the other side.

Each guess goes only by what has been shown, so nothing that reads the copy can leak a secret.

Throughout, `dice` may be None. The guesses are then the plainest ones, and two battles that differ only in a secret
become equal. With dice they are random, which is how a search samples the battles that it might be in.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Final

from duelkit.engine.base.dice import Dice
from duelkit.engine.base.requests import PLAN, REPLACE, RESCUE, TURN, TraitInstance
from duelkit.engine.definitions.scenarios import Member
from duelkit.engine.mechanics import cards
from duelkit.engine.mechanics.legality import request_for
from duelkit.engine.mechanics.positions import lineup_mask
from duelkit.engine.mechanics.refreshing import update_all_derived_stats
from duelkit.engine.mechanics.secrecy import can_be_hidden, is_unseen, secret_gear
from duelkit.engine.mechanics.state import Fighter
from duelkit.engine.play.roster import Roster

if TYPE_CHECKING:
    from duelkit.engine.play.battle import Battle

_NO_GEAR: Final = ""  # the guess that a gear slot is empty


def guess_secrets(battle: Battle, side: int, dice: Dice | None) -> None:
    """Change a battle, which must be a copy with events off, so that it holds nothing of this side's secrets."""
    secrets = battle.roster.secrets
    if any([secret != "hand" for secret in secrets]):
        _replace_fighters(battle, side, dice)
    if "hand" in secrets:
        _replace_hands(battle, side, dice)
    update_all_derived_stats(battle)
    for fighter in battle.fighters:
        fighter.hp = min(fighter.hp, fighter.max_hp)
    _hide_pending_choices(battle, side)


def _guess_order(dice: Dice | None, candidates: list[str]) -> list[str]:
    """The candidates in the order in which to guess them: at random with dice, or else as they are."""
    return candidates if dice is None else dice.shuffled("guess", candidates)


def _replace_fighters(battle: Battle, side: int, dice: Dice | None) -> None:
    """Move the battle to a roster of guesses, and make the side's fighters fit it. Summons are left as they are."""
    roster = _plainest_roster(battle, side) if dice is None else _guess_roster(battle, side, dice)
    for guess in roster.origin.fighters:
        fighter = battle.fighters[guess.index]
        if fighter.side != side:
            continue
        if is_unseen(battle, fighter):
            battle.fighters[guess.index] = guess.copy()
        else:
            _disguise(battle, fighter, guess)
    battle.roster = roster
    battle.lineup = lineup_mask(battle)


def _disguise(battle: Battle, fighter: Fighter, guess: Fighter) -> None:
    """Give a fighter that has been seen the guess's actions and secret gear, and keep the rest of its state."""
    real_secret_gear = secret_gear(battle, fighter)
    visible = [instance for instance in fighter.traits if instance.rule not in real_secret_gear]
    taken_slots = [instance.rule.slot for instance in visible]

    fighter.spec = guess.spec
    guessed_secret_gear = secret_gear(battle, fighter)
    guessed: list[TraitInstance] = []
    for instance in guess.traits:
        if instance.rule in guessed_secret_gear and instance.rule.slot not in taken_slots:
            guessed.append(instance)
    fighter.traits = tuple(guessed + visible)

    if "actions" in battle.roster.secrets:
        shown = fighter.extras.shown
        fighter.spent = {action_id: count for action_id, count in fighter.spent.items() if action_id in shown}


def _plainest_roster(battle: Battle, side: int) -> Roster:
    """The roster that is guessed without dice. Every observation needs it, so it is cached on what has been shown."""
    revealed = [_what_is_revealed(battle, fighter) for fighter in battle.fighters if fighter.side == side]
    key = (side, tuple(revealed))
    roster = battle.roster.plainest_guesses.get(key)
    if roster is None:
        roster = battle.roster.plainest_guesses.put(key, _guess_roster(battle, side, None))
    return roster


def _what_is_revealed(battle: Battle, fighter: Fighter) -> object:
    """The part of a cache key that covers all that can change the guess at one fighter."""
    return (fighter.extras.shown, fighter.extras.exposed, is_unseen(battle, fighter), fighter.standing)


def _guess_roster(battle: Battle, side: int, dice: Dice | None) -> Roster:
    """The battle's roster with each of one side's members replaced by a guess."""
    guesses = iter(_guess_members(battle, side, dice))
    sides = list(battle.roster.scenario.sides)
    team = _replace_members(sides[side].team, guesses)
    support = _replace_members(sides[side].support, guesses)
    sides[side] = sides[side].model_copy(update={"team": team, "support": support})
    scenario = battle.roster.scenario.model_copy(update={"sides": tuple(sides)})

    roster = battle.rules.guessed_roster_cache.get(scenario)
    if roster is None:
        roster = battle.rules.guessed_roster_cache.put(scenario, Roster(battle.rules, scenario))
    battle.unstarted(roster)  # called for its side effect, which is to work out how each fighter begins
    for arrival in battle.roster.arrivals:
        roster = roster.with_arrival(arrival, len(roster.fighters))
    return roster


def _replace_members(members: tuple[Member, ...], guesses: Iterator[Member]) -> tuple[Member, ...]:
    """Rebuild a nested team from a flat series of guesses, in which each member is followed by its partners."""
    replaced: list[Member] = []
    for real in members:
        guess = next(guesses)
        partners = _replace_members(real.partners, guesses)
        replaced.append(guess.model_copy(update={"partners": partners}))
    return tuple(replaced)


def _guess_members(battle: Battle, side: int, dice: Dice | None) -> list[Member]:
    """A guess at each member that a side began with, in the order of the battle's fighters."""
    origin = battle.roster.origin
    fighters = [fighter for fighter in battle.fighters[: len(origin.fighters)] if fighter.side == side]
    units_taken = [fighter.unit for fighter in fighters if not is_unseen(battle, fighter)]
    guesses: list[Member] = []
    for fighter in fighters:
        member = origin.members[fighter.index]
        if is_unseen(battle, fighter):
            member = _guess_unseen_member(battle, fighter, member, units_taken, dice)
            units_taken.append(member.unit or "")
        guesses.append(_with_guessed_gear_and_actions(battle, fighter, member, dice))
    return guesses


def _guess_unseen_member(
    battle: Battle, fighter: Fighter, real: Member, units_taken: list[str], dice: Dice | None
) -> Member:
    """Guess a unit that is not on the side already, if there is one, at the level of the side's first fighter."""
    possible_units = battle.rules.book.units_by_tag[real.tag]
    unused_units = [unit for unit in possible_units if unit not in units_taken]
    unit = _guess_order(dice, unused_units or list(possible_units))[0]
    level = next(other.level for other in battle.fighters if other.side == fighter.side)
    hp = None if fighter.standing else 0  # who has fallen is never a secret
    return Member(unit=unit, tag=real.tag, level=level, seat=real.seat, vital=real.vital, hp=hp)


def _with_guessed_gear_and_actions(battle: Battle, fighter: Fighter, member: Member, dice: Dice | None) -> Member:
    """A copy of the member with its gear and its actions guessed, as far as the battle keeps those secret."""
    changes: dict[str, object] = {}
    if "gear" in battle.roster.secrets:
        changes["gear"] = _guess_gear(battle, _visible_gear(battle, fighter), dice)
    if "actions" in battle.roster.secrets:
        level = (member.level or 1) if is_unseen(battle, fighter) else fighter.level
        changes["actions"] = _guess_actions(battle, member.unit or "", level, fighter.extras.shown, dice)
        changes["spent"] = Member().spent  # none, since spent uses would give its real actions away
    return member.model_copy(update=changes)


def _visible_gear(battle: Battle, fighter: Fighter) -> list[str]:
    if is_unseen(battle, fighter):
        return []
    hidden = secret_gear(battle, fighter)
    return [gear.id for gear in fighter.spec.gear if gear not in hidden]


def _guess_gear(battle: Battle, visible: list[str], dice: Dice | None) -> tuple[str, ...]:
    """The gear that has been seen and, with dice, a random piece or nothing in each other slot."""
    if dice is None:
        return tuple(visible)
    taken_slots = [battle.rules.traits[gear_id].slot for gear_id in visible]
    gear = list(visible)
    for slot, candidates in _hideable_gear_by_slot(battle).items():
        if slot not in taken_slots:
            guess = _guess_order(dice, [_NO_GEAR, *candidates])[0]
            if guess != _NO_GEAR:
                gear.append(guess)
    return tuple(gear)


def _hideable_gear_by_slot(battle: Battle) -> dict[str | None, list[str]]:
    """The ids of all the gear that could be secret. A trait that some unit is born with is not counted as gear."""
    innate_traits: set[str] = set()
    for unit in battle.rules.book.units.values():
        innate_traits.update(unit.traits)
    by_slot: dict[str | None, list[str]] = {}
    for gear in battle.rules.gear:
        if can_be_hidden(battle, gear) and gear.id not in innate_traits:
            by_slot.setdefault(gear.slot, []).append(gear.id)
    return by_slot


def _guess_actions(
    battle: Battle, unit_id: str, level: int, shown: tuple[str, ...], dice: Dice | None
) -> tuple[str, ...]:
    """The actions that a fighter has shown, filled up to the pack's limit with others that its unit can know by now."""
    rules = battle.rules
    max_actions = rules.ruleset.max_actions
    # The plainest guess is the unit's usual set. A random one may be any of the actions that it has learnt.
    learnable = list(rules.book.units[unit_id].known_actions(level, max_actions if dice is None else None))
    usable_without_knowing = _actions_from_elsewhere(battle)

    known: list[str] = []
    for action_id in shown:
        must_be_known = action_id in rules.book.actions and action_id not in usable_without_knowing
        if must_be_known or action_id in learnable:
            known.append(action_id)
    guessed = [action_id for action_id in _guess_order(dice, learnable) if action_id not in known]
    return tuple(sorted((known + guessed)[:max_actions]))


def _actions_from_elsewhere(battle: Battle) -> set[str]:
    """The ids of the actions that a fighter might use without knowing them: by a trait, as an item or as a card."""
    rules = battle.rules
    action_ids = {*rules.ruleset.common_actions, *rules.items}
    if rules.ruleset.fallback is not None:
        action_ids.add(rules.ruleset.fallback)
    for trait in rules.traits.values():
        for action in trait.grants:
            action_ids.add(action.id)
    if battle.roster.has_cards:
        for unit in rules.book.units.values():
            action_ids.update(unit.deck)
    return action_ids


def _replace_hands(battle: Battle, side: int, dice: Dice | None) -> None:
    """Deal each of the side's decks again, and then put back any card that a fighter has announced."""
    fighters = [fighter for fighter in battle.fighters if fighter.side == side]
    side_deck_holders = cards.side_deck_holders(battle)
    for fighter in fighters:
        if fighter.extras.piles is not None or fighter in side_deck_holders:
            _deal_again(battle, fighter, dice)
    for fighter in fighters:
        _return_planned_card_to_hand(battle, fighter)


def _deal_again(battle: Battle, holder: Fighter, dice: Dice | None) -> None:
    """Mix the three piles that the other side cannot see, and deal them out again at the same sizes."""
    piles = cards.piles_of(battle, holder)
    if piles is None:
        return
    hidden = _guess_order(dice, sorted([*piles.hand, *piles.kept, *piles.draw]))
    hand_end = len(piles.hand)
    kept_end = hand_end + len(piles.kept)
    dealt = piles._replace(
        hand=tuple(hidden[:hand_end]),
        kept=tuple(hidden[hand_end:kept_end]),
        draw=tuple(sorted(hidden[kept_end:])),
    )
    cards.set_piles(battle, holder, dealt)


def _return_planned_card_to_hand(battle: Battle, fighter: Fighter) -> None:
    """If the new deal has left the fighter's announced card in the draw pile, swap it for the first card in hand."""
    piles = cards.piles_of(battle, fighter)
    plan = fighter.plan
    if piles is None or plan is None or not piles.hand:
        return
    if plan.action in piles.draw and plan.action not in piles.hand:
        cards.move_cards(battle, fighter, [piles.hand[0]], source="hand", into="draw")
        cards.move_cards(battle, fighter, [plan.action], source="draw", into="hand")


def _hide_pending_choices(battle: Battle, side: int) -> None:
    """Drop or rebuild the side's prompts and its request, whose options would give its real actions away."""
    prompts = [prompt for prompt in battle.extras.reaction_prompts if battle.fighters[prompt.fighter].side != side]
    battle.extras = battle.extras._replace(reaction_prompts=tuple(prompts))

    request = battle.request
    if request is None or request.kind in (REPLACE, RESCUE):
        return
    actor = battle.fighters[request.actor]
    if actor.side != side:
        return
    if request.kind in (TURN, PLAN):
        battle.request = request_for(battle, actor, request.kind)
    else:
        battle.request = None  # `Battle.advance` asks again, if there is still anything to ask
