"""What a fighter may do. A request's options are the only source of legality."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from duelkit.engine.base.notes import ReactionPrompt
from duelkit.engine.base.requests import MenuEntry, Option, Request
from duelkit.engine.mechanics.cards import hand_of, is_card, piles_of
from duelkit.engine.mechanics.dry_run import could_change
from duelkit.engine.mechanics.pools import pool_value
from duelkit.engine.mechanics.positions import has_room
from duelkit.engine.mechanics.state import Context, Fighter
from duelkit.support.language import tr, trn

if TYPE_CHECKING:
    from duelkit.engine.compiler.action_rule import ActionRule
    from duelkit.engine.play.battle import Battle

_SOMETHING: Final = "?"


class CachedOptions:
    """The part of a request that stays the same while the same fighters stand in the same places."""

    def __init__(self, battle: Battle, actor: Fighter, kind: str) -> None:
        actions = actor.derived.actions
        self.aimings = [_aimings(battle, actor, action) if action.has_steady_aim else None for action in actions]
        # The whole request, if only running out of uses, or having items, could change it.
        self.request: Request | None = None
        fallback = battle.rules.fallback
        if not (any([action.gated for action in actions]) or actor.drained or (fallback and fallback.gated)):
            self.request = _request(battle, actor, kind, self, [])


def items_of(battle: Battle, actor: Fighter) -> list[ActionRule]:
    """Those that its side has, or has had, and those that each fighter carries; but not any that it knows anyway."""
    found: list[ActionRule] = []
    if not actor.spec.summoned:
        _add_items(battle, battle.pools[actor.side], actor, found)
    if len(actor.own_pools) > 0:
        _add_items(battle, actor.own_pools, actor, found)
    return found


def _add_items(battle: Battle, pools: dict[str, float], actor: Fighter, found: list[ActionRule]) -> None:
    for name in pools:
        item = None if name in battle.rules.key_items else battle.rules.items.get(name)
        if item is not None and name not in actor.derived.action_ids:
            found.append(item)


def _obstacle(battle: Battle, actor: Fighter, action: ActionRule, answering: bool, worded: bool) -> str:
    """Empty if there is none. Putting it in words takes longer than finding it, so only menus ask for them."""
    if action.uses is not None and actor.spent.get(action.id, 0) >= action.uses:
        return tr("No uses left.") if worded else _SOMETHING
    for held in actor.derived.blocks:
        if held.rule.forbids(action, held.ties):
            return tr("Blocked by {name}.", name=held.rule.definition.name) if worded else _SOMETHING
    if not action.gated:
        return ""
    if action.answers is not None and not answering:
        return tr("It is offered out of turn, when its moment comes.") if worded else _SOMETHING
    if action.summons and not has_room(battle, actor.side):
        return tr("There is no room for another.") if worded else _SOMETHING
    for pool, amount in action.cost.items():
        if pool_value(battle, actor, pool) < amount:
            return _shortage(battle, action, pool) if worded else _SOMETHING
    if action.recharge and action.id in actor.notes.recharging:
        return tr("It has not recharged yet.") if worded else _SOMETHING
    if (rounds := actor.ready.get(action.id, 0) - battle.round) > 0:
        return trn("Ready in {count} round.", "Ready in {count} rounds.", rounds) if worded else _SOMETHING
    if action.quick and not answering and battle.quick_actions >= battle.rules.ruleset.quick_actions:
        return tr("No more quick actions this turn.") if worded else _SOMETHING
    if action.requires is not None and not action.requires(Context(battle, actor, actor, action)):
        return (action.definition.refusal or tr("Not possible now.")) if worded else _SOMETHING
    return ""


def _shortage(battle: Battle, action: ActionRule, pool: str) -> str:
    if pool == action.id:
        return tr("None left.")
    return tr("Needs {cost}.", cost=battle.rules.pools[pool].counted(action.cost[pool]))


def refusal(battle: Battle, actor: Fighter, action: ActionRule) -> str:
    """Why `actor` cannot use `action` now, whoever the target; empty if it can."""
    return _obstacle(battle, actor, action, answering=False, worded=True)


def is_barred(battle: Battle, actor: Fighter, action: ActionRule, answering: bool = False) -> bool:
    return len(_obstacle(battle, actor, action, answering, worded=False)) > 0


def is_aimed_for(battle: Battle, actor: Fighter, action: ActionRule) -> bool:
    """Whether the dice, and not the seat, pick this action's target."""
    return battle.roster.aims[actor.side] is not None and action.finder.chosen and action.finder.hostile


def _aimings(battle: Battle, actor: Fighter, action: ActionRule) -> tuple[Option, ...]:
    targets = action.finder.candidates(Context(battle, actor, actor, action))
    if action.finder.chosen and not is_aimed_for(battle, actor, action):
        options = [action.option(target.index) for target in targets]
    else:
        options = [action.option(-1)] if targets else []
    if action.is_item:  # one that would change nothing is kept
        options = [option for option in options if could_change(battle, actor, action, option.target)]
    return tuple(options)


def options_for(battle: Battle, actor: Fighter, action: ActionRule) -> tuple[Option, ...]:
    return () if is_barred(battle, actor, action) else _aimings(battle, actor, action)


def answers_for(battle: Battle, actor: Fighter, invitation: ReactionPrompt) -> tuple[Option, ...]:
    """One that is aimed at `other` names that fighter as its target."""
    action, other = battle.rules.actions[invitation.action], battle.fighters[invitation.other]
    is_at_hand = action.is_item or action in actor.derived.actions or is_card(battle, actor, action)
    if not is_at_hand or is_barred(battle, actor, action, answering=True):
        return ()
    if action.finder.who != "other":
        return _aimings(battle, actor, action)
    context = Context(battle, actor, other, action)
    return (action.option(other.index),) if other.standing and action.finder.candidates(context) else ()


def _request(battle: Battle, actor: Fighter, kind: str, offer: CachedOptions, items: list[ActionRule]) -> Request:
    rules, own = battle.rules, actor.derived.actions
    fallback = rules.fallback
    options: list[Option] = []
    spends_turn = False
    for index in range(len(own) + len(items)):
        action = own[index] if index < len(own) else items[index - len(own)]
        if is_barred(battle, actor, action):
            continue
        known = offer.aimings[index] if index < len(own) else None
        if found := _aimings(battle, actor, action) if known is None else known:
            options += found
            spends_turn |= not action.quick
            if fallback and action.group == fallback.group:
                fallback = None
    last_resort = options_for(battle, actor, fallback) if fallback else ()
    if battle.roster.has_cards and piles_of(battle, actor) is not None:
        options.append(rules.wait.option(-1))  # to end the turn with cards in hand
    elif not (spends_turn or last_resort):
        last_resort = (rules.wait.option(-1),)
    return tuple.__new__(Request, (actor.spec.seat, actor.index, last_resort + tuple(options), kind))  # twice as quick


def request_for(battle: Battle, actor: Fighter, kind: str) -> Request:
    key: object = (actor.index, battle.lineup, actor.derived.menu_key, kind)
    offer = battle.roster.offers.get(key)
    if offer is None:
        offer = battle.roster.offers.put(key, CachedOptions(battle, actor, kind))
    if battle.roster.has_cards:
        return _request(battle, actor, kind, offer, hand_of(battle, actor) + items_of(battle, actor))
    may_have_items = len(battle.rules.items) > 0 and len(battle.pools[actor.side]) + len(actor.own_pools) > 0
    if offer.request is not None and not actor.drained and not may_have_items:
        return offer.request
    return _request(battle, actor, kind, offer, items_of(battle, actor) if may_have_items else [])


def _why_no_target(battle: Battle, actor: Fighter, action: ActionRule) -> str:
    if action.definition.refusal:
        return action.definition.refusal
    reaches_someone = action.finder.candidates(Context(battle, actor, actor, action))
    return tr("It would do nothing now.") if reaches_someone else tr("There is nobody to use it on.")


def menu_for(battle: Battle, request: Request, own_actions: bool) -> list[MenuEntry]:
    """The request's options by action and, with `own_actions`, the actor's other actions with their refusals."""
    actor = battle.fighters[request.actor]
    at_hand = (*hand_of(battle, actor), *actor.derived.actions, *items_of(battle, actor))
    known = [action.id for action in at_hand] if own_actions else []
    entries = []
    for name in dict.fromkeys([*known, *[option.action for option in request.options]]):
        action = battle.rules.actions[name]
        if options := tuple(option for option in request.options if option.action == name):
            entries.append(MenuEntry(name, options))
        elif not action.definition.hidden:
            reason = refusal(battle, actor, action) or _why_no_target(battle, actor, action)
            entries.append(MenuEntry(name, (), reason))
    return entries
