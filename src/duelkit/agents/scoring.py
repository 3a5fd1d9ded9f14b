"""Scores for one option and for a position, which look no further than this turn.

`weights.py` defines the scale of a *score*. Scoring only reads the battle, and never its dice or a sealed choice.
"""

from duelkit.agents import weights
from duelkit.engine.base.errors import RuleError
from duelkit.engine.base.explorer import ExploringDice, TooManyOutcomes
from duelkit.engine.base.formulas import Formula
from duelkit.engine.base.numbers import sum_in_order
from duelkit.engine.base.requests import PLAN, Option
from duelkit.engine.compiler.action_rule import ActionRule
from duelkit.engine.compiler.names import GIVE_UP
from duelkit.engine.mechanics.acting import perform_action, resolve_targets
from duelkit.engine.mechanics.cards import is_card_in_hand
from duelkit.engine.mechanics.state import ACTIVE, Context, Fighter
from duelkit.engine.play.battle import Battle
from duelkit.engine.play.forecast import Impact, forecast


def score_option(battle: Battle, actor: Fighter, option: Option, with_appeal: bool = True) -> float:
    """How much good an option does at once, where 1 is all of one foe's remaining health.

    A forecast sees only damage, healing and catching. For anything else a pack gives an action an `appeal`, which is
    added to the score.
    """
    action = battle.rules.actions[option.action]
    if action.id == GIVE_UP:
        return weights.LAST_RESORT_SCORE
    if action.selector.reserves_only and option.target is not None:
        return _switch_score(battle, actor, action, battle.fighters[option.target])

    result = _tie_break_score(battle, actor, action)
    prediction = forecast(battle, actor.index, option)
    result += weights.KNOCKOUT_SCORE * prediction.catch_chance
    for impact in prediction.changes:
        result += impact.odds * _impact_score(battle, actor, impact)
    if _may_block_announced_attack(battle, actor, action):
        result += _guard_score(battle, actor, option)
    if action.delay and battle.roster.has_gauges and result > weights.NEGLIGIBLE_SCORE:
        result /= 1 + action.delay / 100  # a slow action is judged by the good that it does in a given time
    if with_appeal and action.appeal is not None:
        result += evaluate_hint(battle, action.appeal, actor, option)
    return result


def _tie_break_score(battle: Battle, actor: Fighter, action: ActionRule) -> float:
    """A tiny score that favours playing a card, and otherwise favours an action that is free and not quick."""
    if battle.roster.has_cards and is_card_in_hand(battle, actor, action):
        return weights.CARD_PLAY_SCORE
    result = -weights.TIE_BREAK * len(action.cost)
    if action.quick:
        result -= weights.TIE_BREAK
    return result


def _impact_score(battle: Battle, actor: Fighter, impact: Impact) -> float:
    """The score for the damage and healing that one fighter gets, if it does get them."""
    fighter = battle.fighters[impact.fighter]
    result = 0.0
    if fighter.side == actor.side:
        result += weights.FRIENDLY_FIRE_WEIGHT * _damage_score(fighter, impact.damage, out_of=fighter.max_hp)
        if impact.healing:
            result += _healing_score(battle, fighter, impact.healing)
        return result

    result += _damage_score(fighter, impact.damage, out_of=fighter.hp)
    if impact.absorbed:
        result += weights.SHIELD_DAMAGE_WEIGHT * impact.absorbed / (fighter.hp + impact.absorbed)
    if impact.healing:
        missing_health = fighter.max_hp - fighter.hp + impact.damage
        result -= min(impact.healing, missing_health) / fighter.max_hp
    return result


def _damage_score(victim: Fighter, damage: float, out_of: float) -> float:
    """The damage as a share of the health `out_of`, or the score for a knockout if it is one."""
    if damage <= 0 or not victim.hp:
        return 0.0
    if damage >= victim.hp:
        return weights.KNOCKOUT_SCORE
    return damage / out_of


def _healing_score(battle: Battle, patient: Fighter, healing: float) -> float:
    """The score for healing an ally: 0 unless it is revived, or is in danger and gains more than a foe can take."""
    restored = min(healing, patient.max_hp - patient.hp)
    if not patient.standing:
        return restored / patient.max_hp
    if restored <= 0 or patient.zone != ACTIVE:
        return 0.0
    threat = 0.0
    for foe in _active_foes(battle, patient):
        threat = max(threat, best_attack_damage(battle, foe, patient))
    is_in_danger = patient.hp <= max(weights.LOW_HEALTH_SHARE * patient.max_hp, threat)
    if is_in_danger and restored > threat:
        return weights.RESCUE_WEIGHT * restored / patient.max_hp
    return 0.0


def _may_block_announced_attack(battle: Battle, actor: Fighter, action: ActionRule) -> bool:
    """Whether the action might raise a shield against foes who show their plans, and has no `appeal` to say so."""
    if not battle.features.has_shields or not battle.roster.telegraphs[1 - actor.side]:
        return False
    return bool(action.definition.effects) and not action.definition.appeal


def _guard_score(battle: Battle, actor: Fighter, option: Option) -> float:
    """The score for the shields that an option raises, by the share of the announced damage that they would stop."""
    trial = trial_copy(battle)
    try:
        perform_option(trial, actor.index, option)
    except (TooManyOutcomes, RuleError):
        return 0.0
    result = 0.0
    for fighter in battle.fighters:
        shields = _total_shields(fighter)
        added_shields = _total_shields(trial.fighters[fighter.index]) - shields
        if fighter.side != actor.side or added_shields <= 0:
            continue
        damage = _announced_damage(battle, fighter)
        unblocked = damage - shields
        if unblocked > 0:
            weight = weights.RESCUE_WEIGHT if unblocked >= fighter.hp else weights.GUARD_WEIGHT
            result += min(added_shields, unblocked) / damage * weight
    return result


def _announced_damage(battle: Battle, fighter: Fighter) -> float:
    """The average damage that the foes' visible plans would do to a fighter if it had no shields."""
    damage = 0.0
    for foe in _active_foes(battle, fighter):
        if foe.plan is None:
            continue
        for impact in forecast(battle, foe.index, foe.plan).changes:
            if impact.fighter == fighter.index:
                damage += impact.odds * (impact.damage + impact.absorbed)
    return damage


def _total_shields(fighter: Fighter) -> float:
    return sum_in_order([shield.stacks for shield in fighter.derived.shields])


def _switch_score(battle: Battle, actor: Fighter, action: ActionRule, reserve: Fighter) -> float:
    """The score for sending in a reserve.

    A fallen fighter is replaced by the reserve that hits hardest. For one that stands, a switch scores at best only
    just above doing nothing, so it happens when the actor can do no harm and the reserve can.
    """
    reserve_threat = threat_to_foes(battle, reserve)
    if not actor.standing:
        return reserve_threat
    if reserve_threat <= 0 or action.quick:
        return weights.UNWANTED_SWITCH_SCORE
    is_better_matchup = reserve_threat > threat_to_foes(battle, actor)
    if _may_switch_now(battle, actor) and (is_better_matchup or _is_in_stalemate(battle, actor)):
        return weights.TIE_BREAK * (1 + reserve_threat)
    return weights.UNWANTED_SWITCH_SCORE


def _may_switch_now(battle: Battle, actor: Fighter) -> bool:
    """Whether it is this fighter's turn to switch, under rules that keep two agents from dodging each other for ever.

    Only one side switches at a time, and a fighter that has switched in gets to attack before anyone leaves.
    """
    if has_just_entered(battle, actor):
        return False
    for foe in _active_foes(battle, actor):
        if has_just_switched_in(battle, foe):
            return False
    if battle.request is not None and battle.request.kind == PLAN:
        return battle.round % 2 == actor.side  # both sides choose at once, so they take alternate rounds
    return True


def _is_in_stalemate(battle: Battle, actor: Fighter) -> bool:
    """Whether a fighter has been on the field for so long that any reserve is worth a try.

    It must have stayed for as long as the battle had lasted when it entered. So each such wait is longer than the
    last, and switching never takes up the whole battle.
    """
    return battle.round - actor.entry_round >= max(weights.STALEMATE_ROUNDS, actor.entry_round)


def has_just_entered(battle: Battle, fighter: Fighter) -> bool:
    """Whether a fighter is too new to the field to leave it, counting one that began the battle there."""
    return battle.round - fighter.entry_round < weights.MIN_ROUNDS_BEFORE_SWITCH


def has_just_switched_in(battle: Battle, fighter: Fighter) -> bool:
    """Whether a fighter is too new to the field to leave it, and did not begin the battle there."""
    return fighter.entry_round > 0 and has_just_entered(battle, fighter)


def threat_to_foes(battle: Battle, fighter: Fighter) -> float:
    """How hard a fighter can hit: the share of each active foe's health that its best attack takes, added up."""
    return sum_in_order([best_attack_damage(battle, fighter, foe) / foe.hp for foe in _active_foes(battle, fighter)])


def best_attack_damage(battle: Battle, attacker: Fighter, victim: Fighter) -> float:
    """The most health that one of the attacker's free actions takes from the victim, on average."""
    best_damage = 0.0
    for action in attacker.derived.actions:
        if not _is_free_hostile_action(attacker, action):
            continue
        damage = 0.0
        for impact in forecast(battle, attacker.index, option_against(action, victim)).changes:
            if impact.fighter == victim.index:
                damage += impact.odds * min(impact.damage, victim.hp)
        best_damage = max(best_damage, damage)
    return best_damage


def _is_free_hostile_action(attacker: Fighter, action: ActionRule) -> bool:
    """Whether an action is aimed at foes, costs nothing, has uses left, and is for the attacker's own turn."""
    if not action.selector.is_hostile or action.cost or action.answers is not None:
        return False
    return action.uses is None or attacker.spent.get(action.id, 0) < action.uses


def position_score(battle: Battle, side: int) -> float:
    """How far a side is ahead in health, shields and the attacks that it could make. Stats and pools settle ties."""
    pool_lead = sum_in_order(battle.pools[side].values()) - sum_in_order(battle.pools[1 - side].values())
    lead = weights.STAT_POINT_SCORE * pool_lead
    for fighter in battle.fighters:
        if fighter.hp <= 0:
            continue
        base_max_hp = fighter.spec.base_stats.values[0]  # health is the first stat
        value = (fighter.hp + _total_shields(fighter)) / max(1.0, base_max_hp)
        value += weights.STAT_POINT_SCORE * (
            sum_in_order(fighter.derived.stats) + sum_in_order(fighter.own_pools.values())
        )
        if fighter.zone == ACTIVE:
            value += threat_to_foes(battle, fighter)
        lead += value if fighter.side == side else -value
    return lead


def evaluate_hint(battle: Battle, formula: Formula, actor: Fighter, option: Option) -> float:
    """Evaluate one of a pack's hints for agents, an `appeal` or a habit, for an option.

    If the option has no target, the formula's `target` is the first foe, or the actor if no foe is on the field.
    """
    target = _first_foe_or_self(battle, actor) if option.target is None else battle.fighters[option.target]
    return float(formula(Context(battle, actor, target, battle.rules.actions[option.action])))


def _first_foe_or_self(battle: Battle, actor: Fighter) -> Fighter:
    for index in battle.field:
        fighter = battle.fighters[index]
        if fighter.side != actor.side and fighter.standing:
            return fighter
    return actor


def _active_foes(battle: Battle, fighter: Fighter) -> list[Fighter]:
    """The other side's fighters who are on the field and have health left."""
    foes: list[Fighter] = []
    for other in battle.fighters:
        if other.zone == ACTIVE and other.side != fighter.side and other.hp:
            foes.append(other)
    return foes


def option_against(action: ActionRule, target: Fighter) -> Option:
    """The option that uses an action on a target. It names the target only if the action lets its user choose."""
    return action.option(target.index if action.selector.is_chosen else -1)


def trial_copy(battle: Battle) -> Battle:
    """A copy of the battle to try something on, in which chances succeed, rolls are average and no event is kept."""
    trial = battle.copy()
    trial.dice = ExploringDice(approximate=True)
    trial.log = None
    return trial


def perform_option(trial: Battle, actor_index: int, option: Option) -> None:
    """Carry out an option's effects on a trial copy, without paying its cost or ending the turn."""
    actor = trial.fighters[actor_index]
    context = Context(trial, actor, actor, trial.rules.actions[option.action])
    perform_action(context, resolve_targets(context, option.target))
