"""The census: a count of who did what in one battle, taken from its events.

This module is compiled, and runs for every event of every battle that `simulate` plays.
"""

from collections.abc import Sequence
from typing import Any, Final

from duelkit.engine.base import events
from duelkit.engine.base.requests import ANSWER, PLAN, TURN, Request
from duelkit.engine.mechanics.state import SUPPORT
from duelkit.engine.play.battle import Battle
from duelkit.lab.measures.rows import ActionRow, Counts, FighterRow, TraitRow
from duelkit.lab.measures.tally import MILLI

# A fighter carries its team if it deals this many times an even share of the damage, or this share of it all.
_CARRY_TIMES_EVEN_SHARE: Final = 1.85
_CARRY_SHARE_OF_ALL: Final = 0.9
_IDLE_TIMES_EVEN_SHARE: Final = 0.15  # it is idle if it deals less than this, and does not help in any other way


def health_lead(battle: Battle) -> float:
    """The first side's share of its full health, less the second's: from -1 to 1. Support and summons do not count."""
    first_health = 0.0
    first_max_health = 0.0
    second_health = 0.0
    second_max_health = 0.0
    for fighter in battle.fighters:
        if fighter.zone == SUPPORT or fighter.spec.summoned:
            continue
        if fighter.side == 0:
            first_health += fighter.hp
            first_max_health += fighter.max_hp
        else:
            second_health += fighter.hp
            second_max_health += fighter.max_hp
    return first_health / first_max_health - second_health / second_max_health


def _in_thousandths(health: float) -> int:
    """Round an amount of health to whole thousandths, as a tally holds only whole numbers."""
    return int(health * MILLI + 0.5)


def _is_useful_effect(event: events.Event) -> bool:
    """Whether an event shows that an action achieved something. Health and statuses are judged elsewhere."""
    match event:
        case events.Switched() | events.PoolChanged(quiet=False) | events.Ended(reason="fled"):
            return True
        case events.CardsMoved(quiet=False) | events.Left(how="caught" | "fled") | events.PlaceChanged(quiet=False):
            return True
        case events.Delayed() | events.TurnGranted() | events.Moved() | events.Redirected() | events.Joined():
            return True
        case events.Dropped(reason="countered") | events.Unaffected(reason="blocked", trait=None):
            return True
    return False


class Census:
    """Follows one battle, which must build events, and counts what each fighter, action and trait does.

    Make every choice through `choose`, in place of the battle's own, and call `close` at the end.
    """

    def __init__(self, battle: Battle) -> None:
        self.battle = battle
        self.min_lead = 0.0  # the extremes of `health_lead` so far
        self.max_lead = 0.0
        self._round = 1
        self._fighters: list[FighterRow] = []  # by index in the battle
        self._departed: list[FighterRow] = []  # summons whose index another has taken
        self._traits: dict[str, TraitRow] = {}
        # Events are credited to the latest action of the round. Before the first, they go to a row that nobody owns.
        self._actor: FighterRow | None = None
        self._action = ActionRow()
        self._action_had_effect = False
        battle.logs_damage_steps = False  # the steps of the damage formula take time to record, and are not counted
        self._count_events(battle.opening)

    def choose(self, option: Any) -> None:
        """Make a choice in the battle, and count it and all that follows from it."""
        battle = self.battle
        request = battle.request
        assert request is not None
        actor = self._fighters[request.actor]
        new_events = battle.choose(option)  # before the option is read, as this refuses anything that is not one
        if request.kind in (TURN, PLAN, ANSWER):
            self._count_choice(actor, request, option[0])  # by index, as a user's agent may give a plain tuple
        self._count_events(new_events)
        lead = health_lead(battle)
        self.min_lead = min(self.min_lead, lead)
        self.max_lead = max(self.max_lead, lead)

    def close(self, counts: Counts) -> None:
        """Finish the census, and add it to a tally's counts."""
        outcome = self.battle.outcome
        self._count_team(0)
        self._count_team(1)
        for fighter in self._fighters + self._departed:
            if fighter.is_summoned:
                fighter.battles = 1
            if outcome is not None and outcome.winner == fighter.side:
                fighter.wins = fighter.battles
            if not fighter.battles:
                fighter.damage = 0  # a fighter in support has no share in its side's damage
            fighter.add_to(counts)
        for trait, row in self._traits.items():
            row.add_to(counts, trait)

    def _count_team(self, side: int) -> None:
        """Count the battle for each fighter that a side began with, and note who carried the team or was idle."""
        team: list[FighterRow] = []
        for fighter in self.battle.roster.origin.fighters:
            if fighter.side == side and fighter.zone != SUPPORT:
                team.append(self._fighters[fighter.index])
        team_damage = sum([member.damage for member in team])
        for member in team:
            member.battles = 1
        if not team_damage or len(team) == 1:
            return
        carry_threshold = min(_CARRY_SHARE_OF_ALL * team_damage, _CARRY_TIMES_EVEN_SHARE * team_damage / len(team))
        idle_threshold = _IDLE_TIMES_EVEN_SHARE * team_damage / len(team)
        for member in team:
            if member.damage >= carry_threshold:
                member.battles_carried = 1
            if member.damage < idle_threshold and not member.has_helped:
                member.battles_idle = 1

    def _count_choice(self, actor: FighterRow, request: Request, chosen_action: str) -> None:
        """Count the actions that a request offered, and the one that was chosen."""
        attacks_offered = 0
        previous_action = ""
        for option in request.options:
            action = option.action
            if action == previous_action:  # an action's options, one for each target, come together
                continue
            previous_action = action
            actor.action_row(action).offered += 1
            if self.battle.rules.actions[action].is_attack:
                attacks_offered += 1
        chosen = actor.action_row(chosen_action)
        chosen.chosen += 1
        if request.kind != ANSWER:
            actor.turns += 1
        if attacks_offered > 1:
            actor.contested_turns += 1
            chosen.chosen_when_contested += 1

    def _count_events(self, new_events: Sequence[events.Event]) -> None:
        """Count each event. The commonest kinds are tested first and by exact type, which is quicker than `match`."""
        for event in new_events:
            if type(event) is events.Used:
                self._count_use(event)
            elif type(event) is events.Checked:
                if self._fighters[event.actor] is self._actor:
                    self._count_check(missed=not event.hit)
            elif type(event) is events.Damaged:
                self._count_damaged(event)
            elif type(event) is events.RoundBegan:
                self._begin_round(event.round)
            elif type(event) is events.TraitChanged:
                self._count_trait_change(event)
            else:
                self._count_rare_event(event)

    def _count_rare_event(self, event: events.Event) -> None:
        """Count an event of any kind that `_count_events` does not single out."""
        if _is_useful_effect(event):
            self._count_help()
        match event:
            case events.Saved():
                self._count_check(missed=event.passed)
            case events.Absorbed():
                self._count_absorbed(event)
            case events.Healed() | events.Revived():
                self._count_healing(self._fighters[event.target], event.hp)
            case events.Fainted():
                self._fighters[event.target].faints += 1
            case events.Reshaped():
                self._fighters[event.target].health = event.hp
            case events.Resumed():
                self._begin_action(event.actor, event.action)
            case events.PlaceChanged(quiet=False) if event.stacks:
                self._count_trait_applied(event.trait)
            case events.Joined():
                self._add_summon(event)
            case events.Began():
                self._fighters = [
                    FighterRow(state.side, state.unit, state.hp, is_summoned=False) for state in event.fighters
                ]

    def _add_summon(self, event: events.Joined) -> None:
        """Give a fighter who joins the battle a row. It may take the index of a summon that has gone."""
        summon = FighterRow(event.state.side, event.state.unit, event.state.hp, is_summoned=True)
        if event.target < len(self._fighters):
            self._departed.append(self._fighters[event.target])
            self._fighters[event.target] = summon
        else:
            self._fighters.append(summon)

    def _begin_round(self, number: int) -> None:
        """Stop crediting the last action, and count the round for each trait that is still in play."""
        if number <= 1:
            return
        self._round = number
        self._actor = None
        self._action = ActionRow()
        for index in self.battle.field:
            # The battle is ahead of the events, so its field may hold a summon that has no row yet.
            if index < len(self._fighters) and len(self._fighters[index].trait_givers) > 0:
                for trait in self._fighters[index].trait_givers:
                    self._trait_row(trait).count_round(number)
        for instance in self.battle.field_conditions:
            self._trait_row(instance.rule.id).count_round(number)

    def _begin_action(self, actor_index: int, action: str) -> None:
        """Credit the events that follow to this fighter and action."""
        actor = self._fighters[actor_index]
        self._actor = actor
        self._action = actor.action_row(action)
        self._action_had_effect = False

    def _count_use(self, event: events.Used) -> None:
        """Count a use of an action and, if it is an attack, an attack on each of its targets."""
        self._begin_action(event.actor, event.action)
        self._action.uses += 1
        for fighter in self._fighters:
            fighter.awaits_hit = False
        if self.battle.rules.actions[event.action].is_attack:
            for index in event.targets:
                target = self._fighters[index]
                target.awaits_hit = True
                target.times_attacked += 1

    def _count_check(self, missed: bool) -> None:
        """Count one hit check of the action that is being used."""
        self._action.checks += 1
        if missed:
            self._action.misses += 1

    def _count_effect(self) -> None:
        """Count the current use of an action as effective, once however much it does."""
        if not self._action_had_effect:
            self._action_had_effect = True
            self._action.effective_uses += 1

    def _count_help(self) -> None:
        """Note that the current action had an effect other than damage."""
        if self._actor is not None:
            self._actor.has_helped = True
        self._count_effect()

    def _count_healing(self, target: FighterRow, new_health: float) -> None:
        gained = new_health - target.health
        target.health = new_health
        self._action.healing += _in_thousandths(gained)
        if gained:
            self._count_help()

    def _count_damaged(self, event: events.Damaged) -> None:
        """Count the health that a fighter really lost, which may be less than the event's amount."""
        dealer = self._fighters[event.actor]
        target = self._fighters[event.target]
        new_health = float(event.hp)
        damage = max(0, _in_thousandths(target.health - new_health))
        target.health = new_health
        target.damage_taken += damage
        if event.by_trait:
            self._count_trait_damage(dealer, target, event.cause, damage)
            return
        self._action.hits += 1
        if event.critical:
            self._action.criticals += 1
        if dealer.side != target.side:
            dealer.damage += damage
            self._action.damage += damage
            if event.amount > 0:
                self._count_hurt(target)

    def _count_absorbed(self, event: events.Absorbed) -> None:
        """Count an attack that wore down a foe's shield as one that hurt it, though no health was lost."""
        target = self._fighters[event.target]
        is_on_a_foe = self._fighters[event.actor].side != target.side
        if is_on_a_foe and not event.by_trait and event.amount > 0:
            self._count_hurt(target)

    def _count_hurt(self, target: FighterRow) -> None:
        """Note that the current action hurt a foe. An attack of several hits counts once."""
        self._count_effect()
        if target.awaits_hit:
            target.awaits_hit = False
            target.times_hurt += 1

    def _count_trait_damage(self, dealer: FighterRow, target: FighterRow, trait: str, damage: int) -> None:
        """Count a trait's damage. If it hurts its own holder, as poison does, whoever applied it gets the credit."""
        self._trait_row(trait).damage += damage
        if dealer is target:
            dealer = target.trait_givers.get(trait, dealer)
        if dealer.side != target.side:
            dealer.damage += damage

    def _count_trait_change(self, event: events.TraitChanged) -> None:
        """Count a status that is newly gained, and keep track of who applied it."""
        holder = self._fighters[event.target]
        if not event.quiet:
            self._count_help()
        if not event.stacks:
            holder.trait_givers.pop(event.trait, None)
        elif event.trait not in holder.trait_givers:
            holder.trait_givers[event.trait] = self._actor or holder
            self._count_trait_applied(event.trait)

    def _count_trait_applied(self, trait: str) -> None:
        row = self._trait_row(trait)
        row.applied += 1
        row.count_round(self._round)

    def _trait_row(self, trait: str) -> TraitRow:
        """The row for a trait, which is made on first use."""
        row = self._traits.get(trait)
        if row is None:
            row = TraitRow()
            self._traits[trait] = row
        return row
