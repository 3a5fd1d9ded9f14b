"""Works out what a fighter may do, as the options of a request and as a menu that gives the reason for each refusal.

A request's options are the only source of legality: `Battle.choose` accepts those and nothing else.
"""

from __future__ import annotations

from enum import Enum, auto
from typing import TYPE_CHECKING

from duelkit.engine.base.extra_state import ReactionPrompt
from duelkit.engine.base.requests import MenuEntry, Option, Request
from duelkit.engine.mechanics.cards import actions_in_hand, is_card_in_hand, piles_of
from duelkit.engine.mechanics.dry_run import could_have_effect
from duelkit.engine.mechanics.pools import pool_value
from duelkit.engine.mechanics.positions import has_room_for_summon
from duelkit.engine.mechanics.state import NO_TARGET, Context, Fighter
from duelkit.support.language import tr, trn

if TYPE_CHECKING:
    from duelkit.engine.compiler.action_rule import ActionRule
    from duelkit.engine.compiler.trait_rule import TraitRule
    from duelkit.engine.play.battle import Battle


class Obstacle(Enum):
    """Why an action cannot be used, whatever its target. Only menus put one into words, which is slow."""

    NO_USES_LEFT = auto()
    BLOCKED_BY_TRAIT = auto()
    ONLY_OUT_OF_TURN = auto()
    NO_ROOM_FOR_SUMMON = auto()
    CANNOT_PAY = auto()
    NOT_RECHARGED = auto()
    ON_COOLDOWN = auto()
    NO_QUICK_ACTIONS_LEFT = auto()
    REQUIREMENT_FAILS = auto()


def _find_obstacle(battle: Battle, actor: Fighter, action: ActionRule, *, as_answer: bool) -> Obstacle | None:
    """The first thing that keeps the actor from using an action now, or None. `as_answer` means out of turn."""
    if action.uses is not None and actor.spent.get(action.id, 0) >= action.uses:
        return Obstacle.NO_USES_LEFT
    if len(actor.derived.blocking_traits) > 0 and _trait_that_blocks(actor, action) is not None:
        return Obstacle.BLOCKED_BY_TRAIT
    if not action.needs_legality_check:  # most actions have none of the conditions below
        return None
    if action.answers is not None and not as_answer:
        return Obstacle.ONLY_OUT_OF_TURN
    if action.is_summon and not has_room_for_summon(battle, actor.side):
        return Obstacle.NO_ROOM_FOR_SUMMON
    if _pool_that_is_short(battle, actor, action) is not None:
        return Obstacle.CANNOT_PAY
    if action.recharge and action.id in actor.extras.recharging:
        return Obstacle.NOT_RECHARGED
    if _rounds_until_ready(battle, actor, action) > 0:
        return Obstacle.ON_COOLDOWN
    if action.quick and not as_answer and battle.quick_actions >= battle.rules.ruleset.quick_actions:
        return Obstacle.NO_QUICK_ACTIONS_LEFT
    if action.requires is not None and not action.requires(Context(battle, actor, actor, action)):
        return Obstacle.REQUIREMENT_FAILS
    return None


def _trait_that_blocks(actor: Fighter, action: ActionRule) -> TraitRule | None:
    for instance in actor.derived.blocking_traits:
        if instance.rule.forbids(action, instance.source):
            return instance.rule
    return None


def _pool_that_is_short(battle: Battle, actor: Fighter, action: ActionRule) -> str | None:
    for pool, amount in action.cost.items():
        if pool_value(battle, actor, pool) < amount:
            return pool
    return None


def _rounds_until_ready(battle: Battle, actor: Fighter, action: ActionRule) -> int:
    return actor.ready.get(action.id, 0) - battle.round


def is_unusable(battle: Battle, actor: Fighter, action: ActionRule, *, as_answer: bool = False) -> bool:
    """Whether something keeps the actor from using the action now, whatever its target.

    Set `as_answer` if it would be used out of turn.
    """
    return _find_obstacle(battle, actor, action, as_answer=as_answer) is not None


def refusal_reason(battle: Battle, actor: Fighter, action: ActionRule) -> str:
    """A sentence that says why the actor cannot use the action now, whatever its target. It is empty if it can."""
    obstacle = _find_obstacle(battle, actor, action, as_answer=False)
    if obstacle is Obstacle.NO_USES_LEFT:
        return tr("No uses left.")
    if obstacle is Obstacle.BLOCKED_BY_TRAIT:
        trait = _trait_that_blocks(actor, action)
        assert trait is not None
        return tr("Blocked by {name}.", name=trait.definition.name)
    if obstacle is Obstacle.ONLY_OUT_OF_TURN:
        return tr("It is offered out of turn, when its moment comes.")
    if obstacle is Obstacle.NO_ROOM_FOR_SUMMON:
        return tr("There is no room for another.")
    if obstacle is Obstacle.CANNOT_PAY:
        return _describe_shortage(battle, actor, action)
    if obstacle is Obstacle.NOT_RECHARGED:
        return tr("It has not recharged yet.")
    if obstacle is Obstacle.ON_COOLDOWN:
        return trn("Ready in {count} round.", "Ready in {count} rounds.", _rounds_until_ready(battle, actor, action))
    if obstacle is Obstacle.NO_QUICK_ACTIONS_LEFT:
        return tr("No more quick actions this turn.")
    if obstacle is Obstacle.REQUIREMENT_FAILS:
        return action.definition.refusal or tr("Not possible now.")
    return ""


def _describe_shortage(battle: Battle, actor: Fighter, action: ActionRule) -> str:
    pool = _pool_that_is_short(battle, actor, action)
    assert pool is not None
    if pool == action.id:  # an item, which is counted in a pool of its own name
        return tr("None left.")
    return tr("Needs {cost}.", cost=battle.rules.pools[pool].format_amount(action.cost[pool]))


def is_aimed_at_random(battle: Battle, actor: Fighter, action: ActionRule) -> bool:
    """Whether the dice, and not the player, pick this action's target, because the actor's side has an `aim` stat."""
    return battle.roster.aim_stats[actor.side] is not None and action.selector.is_chosen and action.selector.is_hostile


def _options_by_target(battle: Battle, actor: Fighter, action: ActionRule) -> tuple[Option, ...]:
    """One option for each target that the player can pick, or a single one if there is no choice to make.

    It does not look for obstacles. There are no options if nobody can be reached, or if an item would be wasted.
    """
    targets = action.selector.candidates(Context(battle, actor, actor, action))
    if not targets:
        return ()
    if action.selector.is_chosen and not is_aimed_at_random(battle, actor, action):
        options = [action.option(target.index) for target in targets]
    else:
        options = [action.option(NO_TARGET)]
    if action.is_item:
        options = [option for option in options if could_have_effect(battle, actor, action, option.target)]
    return tuple(options)


def options_for(battle: Battle, actor: Fighter, action: ActionRule) -> tuple[Option, ...]:
    """Every legal way for the actor to use one action now."""
    if is_unusable(battle, actor, action):
        return ()
    return _options_by_target(battle, actor, action)


def answer_options_for(battle: Battle, actor: Fighter, prompt: ReactionPrompt) -> tuple[Option, ...]:
    """Every legal way for the actor to use, out of turn, the action that a prompt offers."""
    action = battle.rules.actions[prompt.action]
    is_available = action.is_item or action in actor.derived.actions or is_card_in_hand(battle, actor, action)
    if not is_available or is_unusable(battle, actor, action, as_answer=True):
        return ()
    if action.selector.who != "other":
        return _options_by_target(battle, actor, action)
    # The option names the other fighter as its target, although there is no choice.
    other = battle.fighters[prompt.other]
    if other.standing and action.selector.candidates(Context(battle, actor, other, action)):
        return (action.option(other.index),)
    return ()


def _items_of(battle: Battle, actor: Fighter) -> list[ActionRule]:
    """The items that the actor's side has or has had, and those that it carries itself. A summon has only its own."""
    items: list[ActionRule] = []
    if not actor.spec.summoned:
        _add_items(items, battle, actor, battle.pools[actor.side])
    if len(actor.own_pools) > 0:
        _add_items(items, battle, actor, actor.own_pools)
    return items


def _add_items(items: list[ActionRule], battle: Battle, actor: Fighter, pools: dict[str, float]) -> None:
    """Add the items that these pools count, apart from key items and any that the actor knows as actions anyway."""
    for pool in pools:
        item = battle.rules.items.get(pool)
        if item is not None and pool not in battle.rules.key_items and pool not in actor.derived.action_ids:
            items.append(item)


class CachedOptions:
    """The part of a request that stays the same for as long as the line-up and the actor's known actions do."""

    def __init__(self, battle: Battle, actor: Fighter, kind: str) -> None:
        # The options of each known action, in order, or None for one whose targets must be found each time.
        self.by_action: list[tuple[Option, ...] | None] = [
            _options_by_target(battle, actor, action) if action.has_cacheable_targets else None
            for action in actor.derived.actions
        ]
        # The whole request, if nothing could change it but having items or running out of uses.
        self.request: Request | None = None
        if not actor.may_be_out_of_uses and not _has_conditional_action(battle, actor):
            self.request = _build_request(battle, actor, kind, self, [])


def _has_conditional_action(battle: Battle, actor: Fighter) -> bool:
    """Whether the fallback, or any action that the actor knows, depends on more than the line-up to be legal."""
    fallback = battle.rules.fallback
    if fallback is not None and fallback.needs_legality_check:
        return True
    return any([action.needs_legality_check for action in actor.derived.actions])


def request_for(battle: Battle, actor: Fighter, kind: str) -> Request:
    """The request that asks what the actor does now (`TURN`) or later in the round (`PLAN`)."""
    key: object = (actor.index, battle.lineup, actor.derived.menu_key, kind)
    cached = battle.roster.options_cache.get(key)
    if cached is None:
        cached = battle.roster.options_cache.put(key, CachedOptions(battle, actor, kind))

    if battle.roster.has_cards:
        return _build_request(battle, actor, kind, cached, actions_in_hand(battle, actor) + _items_of(battle, actor))
    may_have_items = len(battle.rules.items) > 0 and len(battle.pools[actor.side]) + len(actor.own_pools) > 0
    if may_have_items:
        return _build_request(battle, actor, kind, cached, _items_of(battle, actor))
    if cached.request is not None and not actor.may_be_out_of_uses:
        return cached.request
    return _build_request(battle, actor, kind, cached, [])


def _build_request(
    battle: Battle, actor: Fighter, kind: str, cached: CachedOptions, cards_and_items: list[ActionRule]
) -> Request:
    """Gather the options of the actor's known actions, cards and items, so that one of them can always end the turn.

    The pack's fallback action is offered if nothing else in its group can be used, and `wait` if all else fails.
    """
    known = actor.derived.actions
    fallback = battle.rules.fallback
    options: list[Option] = []
    can_end_turn = False
    for index in range(len(known) + len(cards_and_items)):  # by index, to save joining the two
        is_known = index < len(known)
        action = known[index] if is_known else cards_and_items[index - len(known)]
        if is_unusable(battle, actor, action):
            continue
        action_options = cached.by_action[index] if is_known else None
        if action_options is None:
            action_options = _options_by_target(battle, actor, action)
        if not action_options:
            continue
        options += action_options
        if not action.quick:
            can_end_turn = True
        if fallback is not None and action.group == fallback.group:
            fallback = None

    last_resort = () if fallback is None else options_for(battle, actor, fallback)
    if battle.roster.has_cards and piles_of(battle, actor) is not None:
        options.append(battle.rules.wait.option(NO_TARGET))  # to end the turn with cards still in hand
    elif not can_end_turn and not last_resort:
        last_resort = (battle.rules.wait.option(NO_TARGET),)
    return tuple.__new__(Request, (actor.spec.seat, actor.index, last_resort + tuple(options), kind))  # for speed


def menu_for(battle: Battle, request: Request, *, include_refused: bool) -> list[MenuEntry]:
    """A request's options, grouped by action.

    With `include_refused`, the actor's other actions are listed too, each with the reason why it cannot be used.
    """
    actor = battle.fighters[request.actor]
    action_ids: list[str] = []
    if include_refused:
        available = (*actions_in_hand(battle, actor), *actor.derived.actions, *_items_of(battle, actor))
        action_ids += [action.id for action in available]
    action_ids += [option.action for option in request.options]

    entries: list[MenuEntry] = []
    for action_id in dict.fromkeys(action_ids):
        action = battle.rules.actions[action_id]
        options = tuple([option for option in request.options if option.action == action_id])
        if options:
            entries.append(MenuEntry(action_id, options))
        elif not action.definition.hidden:
            reason = refusal_reason(battle, actor, action) or _why_no_target(battle, actor, action)
            entries.append(MenuEntry(action_id, (), reason))
    return entries


def _why_no_target(battle: Battle, actor: Fighter, action: ActionRule) -> str:
    """A sentence that says why an action which has no obstacle has no options either."""
    if action.definition.refusal:
        return action.definition.refusal
    if action.selector.candidates(Context(battle, actor, actor, action)):
        return tr("It would do nothing now.")
    return tr("There is nobody to use it on.")
