"""Choices that look no further than this turn. The simple agents play by them, and so do search's rollouts.

They only read the battle, and never its dice or a sealed choice.
"""

from typing import Final

from duelkit.engine.base.dice import Dice
from duelkit.engine.base.errors import RuleError
from duelkit.engine.base.explorer import Explorer, TooMany
from duelkit.engine.base.formulas import Formula
from duelkit.engine.base.numbers import total
from duelkit.engine.base.requests import ANSWER, CARD, PLAN, Option, Request
from duelkit.engine.compiler.names import GIVE_UP
from duelkit.engine.mechanics.acting import aim, perform, settle
from duelkit.engine.mechanics.cards import is_card
from duelkit.engine.mechanics.dry_run import could_change
from duelkit.engine.mechanics.state import ACTIVE, Context, Fighter
from duelkit.engine.mechanics.triggers import announce
from duelkit.engine.mechanics.turns import in_play
from duelkit.engine.play.battle import Battle
from duelkit.engine.play.forecast import forecast
from duelkit.engine.play.prompts import answer_invitation, land_what_is_declared

KNOCKOUT_BONUS: Final = 0.5  # a score of 1 is all of a foe's remaining health
SHIELD_WORTH: Final = 0.7  # of the same damage to health, as a shield may run out by itself
GUARD_WORTH: Final = 0.4  # of stopping all of a blow that has been announced
LOW_HEALTH: Final = 0.35
URGENCY: Final = 2.0
COST: Final = 1e-4  # enough to prefer the free action of two that are equal
PATIENCE: Final = 2  # rounds on the field before it may switch out
LONG_WAIT: Final = 10  # rounds, after which it tries a reserve that looks no better
LONG_BATTLE: Final = 40  # rounds, after which it heeds `appeal` only every other round
WORTH_DOING: Final = 10 * COST
PLAYING_A_CARD: Final = 3 * COST  # better than ending the turn with it, unless it only helps the foe
HEALTH_STEPS: Final = 8
CROWD: Final = 4  # fighters on the field
TINY: Final = 1e-6  # the worth of a point of a stat or a pool, which counts only where nothing else differs


def _hint(battle: Battle, formula: Formula, actor: int, option: Option) -> float:
    """One of the pack's hints for agents, such as a habit. With no target it reads the first foe as that."""
    user = battle.fighters[actor]
    foes = [i for i in battle.field if battle.fighters[i].side != user.side and battle.fighters[i].standing]
    target = battle.fighters[(foes[0] if foes else actor) if option.target is None else option.target]
    return float(formula(Context(battle, user, target, battle.rules.actions[option.action])))


def _foes(battle: Battle, fighter: Fighter) -> list[Fighter]:
    return [other for other in battle.fighters if other.zone == ACTIVE and other.side != fighter.side and other.hp]


def best_blow(battle: Battle, attacker: Fighter, victim: Fighter) -> float:
    """The most health that one of the attacker's free actions takes from the victim, on average."""
    best = 0.0
    for action in attacker.derived.actions:
        spent = action.uses is not None and attacker.spent.get(action.id, 0) >= action.uses
        if action.finder.hostile and not action.cost and not spent and action.answers is None:
            blow, option = 0.0, action.option(victim.index if action.finder.chosen else -1)
            for change in forecast(battle, attacker.index, option).changes:
                if change.fighter == victim.index:
                    blow += change.odds * min(change.damage, victim.hp)
            best = max(best, blow)
    return best


def _healing_worth(battle: Battle, patient: Fighter, offered: float) -> float:
    restored = min(offered, patient.max_hp - patient.hp)
    if not patient.standing:
        return restored / patient.max_hp
    if restored <= 0 or patient.zone != ACTIVE:
        return 0
    foes = _foes(battle, patient)
    threat = max((best_blow(battle, foe, patient) for foe in foes), default=0)
    in_danger = patient.hp <= max(LOW_HEALTH * patient.max_hp, threat)
    return URGENCY * restored / patient.max_hp if in_danger and restored > threat else 0


def incoming(battle: Battle, fighter: Fighter) -> float:
    """The damage that the foes have said they will do to it, before its shields."""
    blow = 0.0
    for foe in _foes(battle, fighter):
        if foe.plan is not None:
            for change in forecast(battle, foe.index, foe.plan).changes:
                blow += change.odds * (change.damage + change.absorbed) if change.fighter == fighter.index else 0.0
    return blow


def _shields_of(fighter: Fighter) -> float:
    return total([shield.stacks for shield in fighter.derived.shields])


def _guard_worth(battle: Battle, actor: Fighter, option: Option) -> float:
    trial = battle.copy()
    trial.dice, trial.log = Explorer(rough=True), None
    user = trial.fighters[actor.index]
    context, worth = Context(trial, user, user, trial.rules.actions[option.action]), 0.0
    try:
        perform(context, aim(context, option.target))
    except (TooMany, RuleError):
        return 0.0
    for friend in battle.fighters:
        gain = _shields_of(trial.fighters[friend.index]) - _shields_of(friend)
        if friend.side == actor.side and gain > 0 and (blow := incoming(battle, friend)) > _shields_of(friend):
            unstopped = blow - _shields_of(friend)
            worth += min(gain, unstopped) / blow * (URGENCY if unstopped >= friend.hp else GUARD_WORTH)
    return worth


def menace(battle: Battle, fighter: Fighter) -> float:
    """On each foe on the field, as shares of their health."""
    return total([best_blow(battle, fighter, foe) / foe.hp for foe in _foes(battle, fighter)])


def has_just_come_in(battle: Battle, fighter: Fighter) -> bool:
    return battle.round - fighter.entered < PATIENCE


def _should_leave(battle: Battle, actor: Fighter, gain: float) -> bool:
    """Every switch is to a better matchup, or follows a longer wait than the last; so switching never goes on for ever.

    Nor do two computers dodge each other: only one moves at a time, and the one that came in gets its blow.
    """
    if has_just_come_in(battle, actor) or any(
        [f.entered and has_just_come_in(battle, f) for f in _foes(battle, actor)]
    ):
        return False
    if battle.request is not None and battle.request.kind == PLAN and (battle.round + actor.side) % 2:
        return False
    return gain > 0 or battle.round - actor.entered >= max(LONG_WAIT, actor.entered)


def score(battle: Battle, actor: Fighter, option: Option, by_appeal: bool = True) -> float:
    """The good that an option does at once, as a share of the health at stake."""
    action = battle.rules.actions[option.action]
    if action.id == GIVE_UP:
        return -1e9
    if action.finder.reserve and option.target is not None:
        matchup = menace(battle, battle.fighters[option.target])
        if not actor.standing:
            return matchup
        # Only just above doing nothing: it switches when it can do no harm and the reserve can.
        leaves = matchup > 0 and not action.quick and _should_leave(battle, actor, matchup - menace(battle, actor))
        return COST * (1 + matchup) if leaves else -1
    good = -COST * len(action.cost) - (COST if action.quick else 0)
    if battle.roster.has_cards and is_card(battle, actor, action):
        good = PLAYING_A_CARD
    seen = forecast(battle, actor.index, option)
    good += (1 + KNOCKOUT_BONUS) * seen.catch_chance
    for change in seen.changes:
        fighter, damage, healing = battle.fighters[change.fighter], change.damage, change.healing
        worth = 0.0
        if damage > 0 and fighter.hp:
            friendly = fighter.side == actor.side
            worth = (
                1 + KNOCKOUT_BONUS if damage >= fighter.hp else damage / (fighter.max_hp if friendly else fighter.hp)
            )
            worth *= -0.5 if friendly else 1
        if change.absorbed and fighter.side != actor.side:
            worth += SHIELD_WORTH * change.absorbed / (fighter.hp + change.absorbed)
        if healing and fighter.side == actor.side:
            worth += _healing_worth(battle, fighter, healing)
        elif healing:
            worth -= min(healing, fighter.max_hp - fighter.hp + damage) / fighter.max_hp
        good += change.odds * worth
    may_guard = battle.features.has_shields and battle.roster.telegraphs[1 - actor.side]
    if may_guard and action.definition.effects and not action.definition.appeal:
        good += _guard_worth(battle, actor, option)
    if action.delay and battle.roster.has_gauges and good > WORTH_DOING:
        good /= 1 + action.delay / 100
    return good + _hint(battle, action.appeal, actor.index, option) if by_appeal and action.appeal else good


def _standing_of(battle: Battle, side: int) -> float:
    """Health and shields, the blows that each side could strike, and by a hair its stats and pools."""
    lead = TINY * (total(battle.pools[side].values()) - total(battle.pools[1 - side].values()))
    for fighter in battle.fighters:
        if fighter.hp > 0:
            worth = (fighter.hp + _shields_of(fighter)) / max(1.0, fighter.spec.baseline.base[0])
            worth += TINY * (total(fighter.derived.stats) + total(fighter.own_pools.values()))
            worth += menace(battle, fighter) if fighter.zone == ACTIVE else 0.0
            lead += worth if fighter.side == side else -worth
    return lead


def _after_a_while(battle: Battle, actor: Fighter, option: Option | None) -> float:
    """How the side stands once the option, or nothing, is done, and each trait has had a turn to work."""
    trial = battle.copy()
    trial.dice, trial.log = Explorer(rough=True), None
    for fighter in trial.fighters:
        fighter.hp = min(fighter.hp, fighter.max_hp / 2)  # so that any healing shows
    if option is not None:
        context = Context(
            trial, trial.fighters[actor.index], trial.fighters[actor.index], trial.rules.actions[option.action]
        )
        perform(context, aim(context, option.target))
    for moment in ("turn_start", "turn_end", "round_start", "round_end"):
        for fighter in in_play(trial):
            announce(trial, moment, fighter)
    settle(trial)
    return _standing_of(trial, actor.side)


def _only_helps_foe(battle: Battle, actor: Fighter, option: Option) -> bool:
    """Whether the side is worse off if it works, its cost aside."""
    action = battle.rules.actions[option.action]
    if action.finder.reserve or not action.is_legible:
        return False
    try:
        return _after_a_while(battle, actor, option) < _after_a_while(battle, actor, None) - TINY / 10
    except (TooMany, RuleError):
        return False


def _least_bad(battle: Battle, actor: Fighter, options: tuple[Option, ...], scores: list[float]) -> Option:
    ranked = sorted(range(len(options)), key=lambda index: -scores[index])
    for index in ranked:
        if scores[index] > WORTH_DOING or not (
            options[index].action == GIVE_UP or _only_helps_foe(battle, actor, options[index])
        ):
            return options[index]
    return options[ranked[0]]


def _appeal_holds(battle: Battle, actor: Fighter, option: Option) -> bool:
    """Followed blindly, a pack's hint could be followed for ever."""
    if battle.round > LONG_BATTLE and battle.round % 2:
        return False
    return could_change(battle, actor, battle.rules.actions[option.action], option.target)


def _answer_worth(battle: Battle, request: Request, option: Option) -> float:
    """How the side stands after the answer, and after the action that it held up, if all of it comes off."""
    trial, action = battle.copy(), battle.rules.actions[option.action]
    trial.dice, trial.log = Explorer(rough=True), None
    try:
        answer_invitation(trial, request, option)
        land_what_is_declared(trial)
    except (TooMany, RuleError):
        return -1e9
    worth = _standing_of(trial, battle.fighters[request.actor].side) + (COST if action is battle.rules.wait else 0)
    return worth + _hint(battle, action.appeal, request.actor, option) if action.appeal else worth


def _card_worth(battle: Battle, request: Request, option: Option) -> float:
    """It parts with its worst card, and takes or keeps its best."""
    actor, card = battle.fighters[request.actor], battle.rules.actions[option.action]
    targets = card.finder.candidates(Context(battle, actor, actor, card))
    aims = [card.option(target.index if card.finder.chosen else -1) for target in targets]
    worth = max([score(battle, actor, at) for at in aims], default=-1.0)
    return worth if battle.commons.picks[0].into in ("hand", "kept") else -worth


def health_step(fighter: Fighter) -> int:
    return int(1 + HEALTH_STEPS * fighter.hp / fighter.max_hp) if fighter.standing else 0


def _recalled_score(battle: Battle, actor: Fighter, option: Option) -> float:
    """On a crowded field no position comes twice, but the two fighters that an option is about often stand alike."""
    if (known := battle.guesswork) is None or len(battle.field) <= CROWD:
        return score(battle, actor, option)
    key: list[object] = [option, actor.derived, 2 * actor.hp < actor.max_hp, battle.shared]
    if option.target is not None:
        key += (battle.fighters[option.target].derived, health_step(battle.fighters[option.target]))
    else:
        key += [(health_step(battle.fighters[index]) + 3) // 4 for index in battle.field]
    found: float | None = known.get(position := tuple(key))
    if found is None:
        found = known[position] = score(battle, actor, option)
    return found


def best_option(battle: Battle) -> Option:
    request = battle.request
    assert request is not None
    options = request.options
    if len(options) == 1:
        return options[0]
    if request.kind in (ANSWER, CARD):
        worths = [(_card_worth if request.kind == CARD else _answer_worth)(battle, request, o) for o in options]
        return options[worths.index(max(worths))]
    actor, actions = battle.fighters[request.actor], battle.rules.actions
    scores = [
        -2.0 if actions[option.action].finder.reserve else _recalled_score(battle, actor, option) for option in options
    ]
    while True:
        best = 0
        for index in range(1, len(options)):
            if scores[index] > scores[best]:
                best = index
        action = actions[options[best].action]
        if scores[best] <= WORTH_DOING or not actor.standing:
            break
        if action.appeal is None or _appeal_holds(battle, actor, options[best]):
            return options[best]
        scores[best] = score(battle, actor, options[best], by_appeal=False)
        if scores[best] > WORTH_DOING and scores[best] >= max(scores):
            return options[best]
    for index, option in enumerate(options):  # switches are weighed only if nothing else is worth doing
        if actions[option.action].finder.reserve:
            scores[index] = score(battle, actor, option)
    return _least_bad(battle, actor, options, scores) if actor.standing else options[scores.index(max(scores))]


def chance_option(battle: Battle, dice: Dice, by_habit: bool) -> Option:
    request = battle.request
    assert request is not None
    by_action: dict[str, list[Option]] = {}
    for option in request.options:
        by_action.setdefault(option.action, []).append(option)
    groups = list(by_action.values())
    habits = battle.rules.habits[battle.fighters[request.actor].unit]
    weights: list[float] = []
    for options in groups:
        habit = habits.get(options[0].action) if by_habit else None
        weights.append(1.0 if habit is None else max(0.0, _hint(battle, habit, request.actor, options[0])))
    return dice.pick("target", groups[dice.weighted("action", weights)])
