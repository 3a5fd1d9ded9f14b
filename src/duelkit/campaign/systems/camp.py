"""Items, spells and a scene's effects between battles.

The party is put on a field with no foe, which is called the *camp*, and the battle's own rules do the rest.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from duelkit.campaign.state.character import Character, lasting_traits
from duelkit.campaign.state.party import PARTY_SIDE
from duelkit.campaign.state.run_state import RunState, context_on_self
from duelkit.campaign.systems import defeats
from duelkit.campaign.tasks import Choice, Task
from duelkit.engine.base.explorer import ExploringDice, TooManyOutcomes
from duelkit.engine.compiler.action_rule import ActionRule
from duelkit.engine.mechanics.acting import attempt_action, pay_costs, perform_action, resolve_targets, settle
from duelkit.engine.mechanics.legality import options_for
from duelkit.engine.mechanics.state import CompiledEffect, Context, Fighter
from duelkit.engine.play.battle import Battle

_MAX_TRIALS = 60  # of one action with one explorer, each with the dice falling another way


class Treatment(NamedTuple):
    """A way to help one member with an item or a spell."""

    action: str
    patient: int  # the index of the member whom it helps
    user: int
    target: int | None  # None for an action whose target is not chosen
    health_after: float  # the patient's, after a typical use


class _Use(NamedTuple):
    """Who uses an action, and whom it is aimed at."""

    user: int
    target: int | None


class _MemberStatus(NamedTuple):
    """The parts of a member's state whose changes the player is told of."""

    hp: float
    max_hp: float
    stacks: dict[str, float]  # of each trait that it has gained


def usable_actions(run: RunState) -> dict[str, ActionRule]:
    """Return the actions that may be used in camp: the items carried, and the spells that the members know.

    A spell is a friendly action that is paid for from a lasting pool.
    """
    rules = run.world.rules
    actions = {item: rules.items[item] for item in run.party.inventory if item in rules.items}
    if not run.world.lasting_pools:
        return actions
    for member in run.party.team:
        for action_id in member.action_ids:
            action = rules.actions[action_id]
            if not action.selector.is_hostile and any(pool in action.cost for pool in run.world.lasting_pools):
                actions[action_id] = action
    return actions


def treatments(run: RunState) -> Iterator[Treatment]:
    """Yield a treatment for each action and each member whom it would make a lasting difference to."""
    actions = usable_actions(run)
    if not actions:
        return
    camp = run.camp_battle()
    team_size = len(run.party.team)
    for action in actions.values():
        legal_uses = _legal_uses(camp, action, team_size)
        for patient in range(team_size):
            action_use = _use_for(patient, action, legal_uses)
            if action_use is None:
                continue
            health_after = _health_after(camp, action, action_use, patient)
            if health_after is not None:
                yield Treatment(action.id, patient, action_use.user, action_use.target, health_after)


def find_treatment(run: RunState, choice: Choice) -> Treatment:
    """Return the treatment that a legal `use` choice stands for."""
    return next(
        treatment
        for treatment in treatments(run)
        if treatment.action == choice.what and treatment.patient == choice.who
    )


def _legal_uses(camp: Battle, action: ActionRule, team_size: int) -> list[_Use]:
    """Return every way in which the battle's rules let some member use an action, in the team's order."""
    uses = []
    for fighter in camp.fighters[:team_size]:
        if fighter.standing and (action.is_item or action in fighter.derived.actions):
            uses += [_Use(fighter.index, option.target) for option in options_for(camp, fighter, action)]
    return uses


def _use_for(patient: int, action: ActionRule, legal_uses: list[_Use]) -> _Use | None:
    """Pick the use that treats a patient, if any does. The patient treats itself if it can, or else the first who can.

    A use that is aimed at the patient is preferred. An item that cannot be aimed has to be used by the patient.
    """
    for target in (patient, None):
        uses = [legal_use for legal_use in legal_uses if legal_use.target == target]
        by_patient = _Use(patient, target)
        if by_patient in uses:
            return by_patient
        may_others_help = target is not None or not action.is_item
        if uses and may_others_help:
            return uses[0]
    return None


def _health_after(camp: Battle, action: ActionRule, action_use: _Use, patient: int) -> float | None:
    """Try an action on copies of the camp, and return the patient's health after the first trial that helps it.

    Return None if nothing lasting would change, however the dice fall. An action with too many outcomes to try is
    taken to be of use, and to leave the patient's health as it is.
    """
    after_paying = camp.copy()
    pay_costs(after_paying, after_paying.fighters[action_use.user], action)
    is_involved = patient in (action_use.user, action_use.target)
    try:
        for trial in _trials(after_paying, action, action_use):
            is_affected = is_involved or trial.fighters[patient].hp != after_paying.fighters[patient].hp
            if is_affected and _lasting_state(trial) != _lasting_state(after_paying):
                return trial.fighters[patient].hp
    except TooManyOutcomes:
        return camp.fighters[patient].hp
    return None


def _trials(camp: Battle, action: ActionRule, action_use: _Use) -> Iterator[Battle]:
    """Yield a copy of the camp after the action for each way that the dice can fall: typical rolls, and then all."""
    for explorer in (ExploringDice(approximate=True), ExploringDice(approximate=False)):
        for _ in range(_MAX_TRIALS):
            trial = camp.copy()
            trial.dice = explorer
            user = trial.fighters[action_use.user]
            context = Context(trial, user, user, action)
            perform_action(context, resolve_targets(context, action_use.target))
            settle(trial)
            yield trial
            if not explorer.next_path():
                break


def _lasting_state(camp: Battle) -> object:
    """Return all that the party would carry away from the camp, in a form that is good only for comparing."""
    fighters = [_lasting_state_of(camp, fighter) for fighter in camp.fighters if not fighter.spec.summoned]
    side_pools = {pool: count for pool, count in camp.pools[PARTY_SIDE].items() if count}
    return fighters, side_pools


def _lasting_state_of(camp: Battle, fighter: Fighter) -> object:
    """Return all of a fighter's state that outlasts a battle, in a form that can be compared."""
    pools = [fighter.own_pools[pool.id] for pool in camp.rules.own_pools if pool.lasts == "run"]
    return fighter.hp, fighter.spent, set(lasting_traits(fighter)), pools


def treat(run: RunState, task: Task, choice: Choice) -> None:
    """Use the chosen item or spell on the chosen member. If that fells the whole team, it is a defeat."""
    treatment = find_treatment(run, choice)

    def use_action(camp: Battle) -> None:
        attempt_action(camp, camp.fighters[treatment.user], camp.rules.actions[treatment.action], treatment.target)

    notice_count = len(run.notices)
    _play_in_camp(run, use_action)
    if len(run.notices) == notice_count:
        run.notify("health", who=choice.who)  # a cure changes no health, but the player still needs to see it work
    if not run.party.is_anyone_standing:
        defeats.lose(run)


def apply_effect(run: RunState, effect: CompiledEffect, members: Iterable[int]) -> None:
    """Have each of these members do an effect to itself. If that fells the whole team, it is a defeat."""

    def run_effect(camp: Battle) -> None:
        for who in members:
            effect(context_on_self(camp, who))

    was_anyone_standing = run.party.is_anyone_standing
    _play_in_camp(run, run_effect)
    if was_anyone_standing and not run.party.is_anyone_standing:
        defeats.lose(run)


def _play_in_camp(run: RunState, play: Callable[[Battle], None]) -> None:
    """Call `play` on a camp that rolls the run's dice, keep what lasts, and tell the player what has changed."""
    team = run.party.team
    camp = run.camp_battle()
    conditions_before = [_status_of(member) for member in team]
    camp.dice = run.dice
    play(camp)
    settle(camp)
    run.party.carry_over(camp, team)
    for who, before in enumerate(conditions_before):
        _notify_of_changes(run, who, before)


def _status_of(member: Character) -> _MemberStatus:
    stacks = {trait: member.stacks.get(trait, 1) for trait in member.traits}
    return _MemberStatus(member.hp, member.max_hp, stacks)


def _notify_of_changes(run: RunState, who: int, before: _MemberStatus) -> None:
    after = _status_of(run.party.team[who])
    for trait, stacks in after.stacks.items():
        if stacks > before.stacks.get(trait, 0):
            run.notify("gained", trait, who)
    # Health that has only followed a new maximum is no news.
    if after.hp != before.hp and after.max_hp == before.max_hp:
        run.notify("health", who=who, amount=after.hp - before.hp)
