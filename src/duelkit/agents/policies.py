"""The greedy and the random policy: ways to choose that look no further than this turn.

The simple and greedy agents play by them, and so does everyone in the rollouts of the agents that look ahead. They
only read the battle, and never its dice or a sealed choice. `scoring.py` says how good each option is.
"""

from typing import Final

from duelkit.agents import weights
from duelkit.agents.scoring import (
    evaluate_hint,
    option_against,
    perform_option,
    position_score,
    score_option,
    trial_copy,
)
from duelkit.engine.base.dice import Dice
from duelkit.engine.base.errors import RuleError
from duelkit.engine.base.explorer import TooManyOutcomes
from duelkit.engine.base.requests import ANSWER, CARD, Option, Request
from duelkit.engine.compiler.names import GIVE_UP
from duelkit.engine.mechanics.acting import settle
from duelkit.engine.mechanics.dry_run import could_have_effect
from duelkit.engine.mechanics.state import Context, Fighter
from duelkit.engine.mechanics.triggers import queue_triggers
from duelkit.engine.mechanics.turns import fighters_in_play
from duelkit.engine.play.battle import Battle
from duelkit.engine.play.prompts import handle_answer_choice, resolve_declared_action

_HEALTH_BUCKETS: Final = 8
_BUCKETS_PER_HALF: Final = _HEALTH_BUCKETS // 2
_MAX_UNCROWDED_FIELD: Final = 4  # fighters
_RECURRING_MOMENTS: Final = ("turn_start", "turn_end", "round_start", "round_end")
_PILES_THAT_GAIN_A_CARD: Final = ("hand", "kept")


def greedy_option(battle: Battle) -> Option:
    """The greedy answer to the battle's pending request. Of options that are equally good, it is the first."""
    request = battle.request
    assert request is not None
    options = request.options
    if len(options) == 1:
        return options[0]
    actor = battle.fighters[request.actor]
    if request.kind == CARD:
        return options[_index_of_highest([_card_choice_score(battle, actor, option) for option in options])]
    if request.kind == ANSWER:
        return options[_index_of_highest([_reaction_score(battle, request, option) for option in options])]
    return _best_action(battle, actor, options)


def _best_action(battle: Battle, actor: Fighter, options: tuple[Option, ...]) -> Option:
    """The greedy choice for a turn, a plan, a replacement or a rescue."""
    # Switches are slow to score, so that waits until nothing else has proved worth doing.
    scores = [
        weights.UNSCORED_SWITCH if is_switch(battle, option) else _cached_score(battle, actor, option)
        for option in options
    ]
    if actor.standing:
        worthwhile = _best_worthwhile_option(battle, actor, options, scores)
        if worthwhile is not None:
            return worthwhile

    for index, option in enumerate(options):
        if is_switch(battle, option):
            scores[index] = score_option(battle, actor, option)
    if actor.standing:
        return _least_bad_option(battle, actor, options, scores)
    return options[_index_of_highest(scores)]


def _best_worthwhile_option(
    battle: Battle, actor: Fighter, options: tuple[Option, ...], scores: list[float]
) -> Option | None:
    """The option with the highest score, or None if no option does any visible good.

    An option whose `appeal` cannot be trusted is scored again without it, and its entry in `scores` is replaced.
    """
    while True:
        best = _index_of_highest(scores)
        if scores[best] <= weights.NEGLIGIBLE_SCORE:
            return None
        option = options[best]
        if battle.rules.actions[option.action].appeal is None or _can_trust_appeal(battle, actor, option):
            return option
        scores[best] = score_option(battle, actor, option, with_appeal=False)
        if scores[best] > weights.NEGLIGIBLE_SCORE and scores[best] >= max(scores):
            return option


def _can_trust_appeal(battle: Battle, actor: Fighter, option: Option) -> bool:
    """Whether to follow an option's `appeal` now. If followed blindly, it could have one action repeated for ever."""
    if battle.round > weights.LONG_BATTLE_ROUNDS and battle.round % 2 == 1:
        return False
    return could_have_effect(battle, actor, battle.rules.actions[option.action], option.target)


def _least_bad_option(battle: Battle, actor: Fighter, options: tuple[Option, ...], scores: list[float]) -> Option:
    """The option with the highest score that neither gives up nor only helps the foe, if there is such an option."""
    ranked = sorted(range(len(options)), key=lambda index: -scores[index])
    for index in ranked:
        option = options[index]
        if scores[index] > weights.NEGLIGIBLE_SCORE:
            return option
        if option.action != GIVE_UP and not _only_helps_foe(battle, actor, option):
            return option
    return options[ranked[0]]


def _only_helps_foe(battle: Battle, actor: Fighter, option: Option) -> bool:
    """Whether the actor's side is worse off if the option works than if nothing is done, leaving its cost aside."""
    action = battle.rules.actions[option.action]
    if action.selector.reserves_only or not action.can_dry_run:
        return False
    try:
        with_option = _position_after_a_round(battle, actor, option)
        without_option = _position_after_a_round(battle, actor, None)
    except (TooManyOutcomes, RuleError):
        return False
    return with_option < without_option - weights.POSITION_TOLERANCE


def _position_after_a_round(battle: Battle, actor: Fighter, option: Option | None) -> float:
    """The side's position score once the option, if any, is used, and every trait has had a round in which to work."""
    trial = trial_copy(battle)
    for fighter in trial.fighters:
        fighter.hp = min(fighter.hp, fighter.max_hp / 2)  # so that any healing shows
    if option is not None:
        perform_option(trial, actor.index, option)
    for moment in _RECURRING_MOMENTS:
        for fighter in fighters_in_play(trial):
            queue_triggers(trial, moment, fighter)
    settle(trial)
    return position_score(trial, actor.side)


def _reaction_score(battle: Battle, request: Request, option: Option) -> float:
    """The side's position score after an answer out of turn and the action that it interrupted, if both succeed."""
    trial = trial_copy(battle)
    try:
        handle_answer_choice(trial, request, option)
        resolve_declared_action(trial)
    except (TooManyOutcomes, RuleError):
        return weights.LAST_RESORT_SCORE
    actor = battle.fighters[request.actor]
    action = battle.rules.actions[option.action]
    result = position_score(trial, actor.side)
    if action is battle.rules.wait:
        result += weights.TIE_BREAK  # decline, unless answering makes a difference
    if action.appeal is not None:
        result += evaluate_hint(battle, action.appeal, actor, option)
    return result


def _card_choice_score(battle: Battle, actor: Fighter, option: Option) -> float:
    """The score for picking a card to move. The best card is the one to take or keep, and the worst the one to lose."""
    card = battle.rules.actions[option.action]
    targets = card.selector.candidates(Context(battle, actor, actor, card))
    scores = [score_option(battle, actor, option_against(card, target)) for target in targets]
    card_score = max(scores, default=weights.UNPLAYABLE_CARD_SCORE)
    destination = battle.extras.card_prompts[0].into
    return card_score if destination in _PILES_THAT_GAIN_A_CARD else -card_score


def _cached_score(battle: Battle, actor: Fighter, option: Option) -> float:
    """An option's score. In rollouts on a crowded field, it is reused from any position that looks alike.

    With many fighters, no whole position comes up twice. But the two that an option concerns are often in much the
    same state as before.
    """
    cache = battle.rollout_cache
    if cache is None or len(battle.field) <= _MAX_UNCROWDED_FIELD:
        return score_option(battle, actor, option)
    key = _score_cache_key(battle, actor, option)
    result: float | None = cache.get(key)
    if result is None:
        result = score_option(battle, actor, option)
        cache[key] = result
    return result


def _score_cache_key(battle: Battle, actor: Fighter, option: Option) -> object:
    """A key made of what matters most to an option's score: the traits and rough health of those involved."""
    is_below_half_health = 2 * actor.hp < actor.max_hp
    parts: list[object] = [option, actor.derived, is_below_half_health, battle.field_conditions]
    if option.target is not None:
        target = battle.fighters[option.target]
        parts += (target.derived, health_bucket(target))
    else:
        # It may affect anyone, so everyone counts, but only as fallen, below half health, hurt or unhurt.
        for index in battle.field:
            bucket = health_bucket(battle.fighters[index])
            parts.append((bucket + _BUCKETS_PER_HALF - 1) // _BUCKETS_PER_HALF)
    return tuple(parts)


def health_bucket(fighter: Fighter) -> int:
    """A fighter's rough health, for cache keys: 0 if it has fallen, 1 to 8 for each eighth, and 9 if it is unhurt."""
    if not fighter.standing:
        return 0
    return int(1 + _HEALTH_BUCKETS * fighter.hp / fighter.max_hp)


def is_switch(battle: Battle, option: Option) -> bool:
    """Whether an option's action is aimed at a reserve, as a switch is."""
    return battle.rules.actions[option.action].selector.reserves_only


def _index_of_highest(scores: list[float]) -> int:
    """The index of the first of the highest scores. Compiled, this loop is quicker than `max` and `index`."""
    best = 0
    for index in range(1, len(scores)):
        if scores[index] > scores[best]:
            best = index
    return best


def random_option(battle: Battle, dice: Dice, by_habit: bool) -> Option:
    """A random answer to the battle's pending request: first an action is drawn, and then one of its targets.

    Actions are equally likely or, if `by_habit`, weighted by the unit's `habits`.
    """
    request = battle.request
    assert request is not None
    options_by_action: dict[str, list[Option]] = {}
    for option in request.options:
        options_by_action.setdefault(option.action, []).append(option)
    groups = list(options_by_action.values())
    actor = battle.fighters[request.actor]
    action_weights = [_habit_weight(battle, actor, group[0]) if by_habit else 1.0 for group in groups]
    chosen_group = groups[dice.weighted("action", action_weights)]
    return dice.pick("target", chosen_group)


def _habit_weight(battle: Battle, actor: Fighter, option: Option) -> float:
    """The weight that the actor's unit gives to an option's action, which is 1 if it has no habit for it."""
    habit = battle.rules.habits[actor.unit].get(option.action)
    if habit is None:
        return 1.0
    return max(0.0, evaluate_hint(battle, habit, actor, option))
