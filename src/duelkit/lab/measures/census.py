"""Counts who did what in a battle, from its events."""

from collections.abc import Sequence
from typing import Any, Final

from duelkit.engine.base import events
from duelkit.engine.base.requests import ANSWER, PLAN, TURN, Request
from duelkit.engine.mechanics.state import SUPPORT
from duelkit.engine.play.battle import Battle
from duelkit.lab.measures.rows import ActionRow, Counts, FighterRow, TraitRow

MILLI: Final = 1000  # health is counted in thousandths
IDLE_SHARE: Final = 0.15  # of an even share of its side's damage
LION_SHARE: Final = 1.85  # times an even share, and at most 90% of it all


def health_lead(battle: Battle) -> float:
    """The first side's share of its full health, less the second's."""
    ours = theirs = our_most = their_most = 0.0
    for fighter in battle.fighters:
        if fighter.zone != SUPPORT and not fighter.spec.summoned:
            if fighter.side == 0:
                ours, our_most = ours + fighter.hp, our_most + fighter.max_hp
            else:
                theirs, their_most = theirs + fighter.hp, their_most + fighter.max_hp
    return ours / our_most - theirs / their_most


def _does_good(event: events.Event) -> bool:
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
    """`close` adds `("unit", side, unit, what)`, `("action", side, unit, action, what)` and `("trait", id, what)`."""

    def __init__(self, battle: Battle) -> None:
        self.battle, self.round = battle, 1
        self.fighters: list[FighterRow] = []
        self.departed: list[FighterRow] = []  # summons whose index another has taken
        self.traits: dict[str, TraitRow] = {}
        self.actor: FighterRow | None = None
        self.action = ActionRow()  # that of nobody, between actions
        self.worked = False
        self.least_lead = self.greatest_lead = 0.0
        battle.shows_sums = False
        self._note(battle.opening)

    def choose(self, option: Any) -> None:
        battle, request = self.battle, self.battle.request
        assert request is not None
        actor = self.fighters[request.actor]
        happened = battle.choose(option)  # first, as it refuses what is no option
        if request.kind in (TURN, PLAN, ANSWER):
            self._count_choice(actor, request, option[0])  # by index, as a bot may give a plain tuple
        self._note(happened)
        lead = health_lead(battle)
        self.least_lead, self.greatest_lead = min(self.least_lead, lead), max(self.greatest_lead, lead)

    def _count_choice(self, actor: FighterRow, request: Request, chosen: str) -> None:
        attacks, last = 0, ""
        for option in request.options:
            if (name := option.action) != last:
                actor.action(name).offered += 1
                attacks, last = attacks + self.battle.rules.actions[name].is_attack, name
        row = actor.action(chosen)
        row.chosen += 1
        actor.turns += request.kind != ANSWER
        if attacks > 1:
            actor.contests += 1
            row.preferred += 1

    def _trait(self, name: str) -> TraitRow:
        row = self.traits.get(name)
        if row is None:
            row = self.traits[name] = TraitRow()
        return row

    def _did_good(self, besides_damage: bool) -> None:
        if self.actor is not None and besides_damage:
            self.actor.helps = True
        if not self.worked:
            self.worked = True
            self.action.worked += 1

    def _note(self, happened: Sequence[events.Event]) -> None:
        for event in happened:
            if type(event) is events.Used:
                self._use(event)
            elif type(event) is events.Checked:
                if self.fighters[event.actor] is self.actor:
                    self._check(missed=not event.hit)
            elif type(event) is events.Damaged:
                self._damage(event)
            elif type(event) is events.RoundBegan:
                self._begin_round(event.round)
            elif type(event) is events.TraitChanged:
                self._change_trait(event)
            else:
                self._note_rarer(event)

    def _note_rarer(self, event: events.Event) -> None:
        if _does_good(event):
            self._did_good(True)
        match event:
            case events.Saved():
                self._check(missed=event.passed)
            case events.Absorbed():
                self._blow(event.actor, event.target, event.cause, event.by_trait, 0.0, event.amount > 0)
            case events.Healed() | events.Revived():
                patient = self.fighters[event.target]
                gained, patient.health = event.hp - patient.health, event.hp
                self.action.healing += int(gained * MILLI + 0.5)
                if gained:
                    self._did_good(True)
            case events.Fainted():
                self.fighters[event.target].faints += 1
            case events.Reshaped():
                self.fighters[event.target].health = event.hp
            case events.Resumed():
                self._act(event.actor, event.action)
            case events.PlaceChanged(quiet=False) if event.stacks:
                self._apply(event.trait)
            case events.Joined():
                self.departed += self.fighters[event.target : event.target + 1]
                newcomer = FighterRow(event.state.side, event.state.unit, event.state.hp, True)
                self.fighters[event.target : event.target + 1] = [newcomer]
            case events.Began():
                self.fighters = [FighterRow(one.side, one.unit, one.hp, False) for one in event.fighters]

    def _act(self, index: int, action: str) -> None:
        self.actor = actor = self.fighters[index]
        self.action, self.worked = actor.action(action), False

    def _use(self, event: events.Used) -> None:
        self._act(event.actor, event.action)
        self.action.uses += 1
        for fighter in self.fighters:
            fighter.is_untouched = False
        for index in event.targets if self.battle.rules.actions[event.action].is_attack else []:
            self.fighters[index].is_untouched = True
            self.fighters[index].attacked += 1

    def _check(self, missed: bool) -> None:
        self.action.checks += 1
        self.action.misses += missed

    def _damage(self, event: events.Damaged) -> None:
        target, health, by_trait = self.fighters[event.target], float(event.hp), event.by_trait
        lost, target.health = target.health - health, health
        self._blow(event.actor, event.target, event.cause, by_trait, lost, event.amount > 0)
        if not by_trait:
            self.action.blows += 1
            self.action.criticals += event.critical

    def _blow(self, actor: int, victim: int, cause: str, by_trait: bool, lost: float, lands: bool) -> None:
        dealer, target, amount = self.fighters[actor], self.fighters[victim], max(0, int(lost * MILLI + 0.5))
        target.taken += amount
        if by_trait:
            dealer = target.givers.get(cause, dealer) if dealer is target else dealer
            self._trait(cause).damage += amount
        if dealer.side == target.side:
            return
        dealer.damage += amount
        if not by_trait:
            self.action.damage += amount
            if lands:
                self._did_good(False)
                target.hurt += target.is_untouched
                target.is_untouched = False

    def _begin_round(self, number: int) -> None:
        if number > 1:
            self.round, self.actor, self.action = number, None, ActionRow()
            for index in self.battle.field:
                if index < len(self.fighters) and len(self.fighters[index].givers) > 0:
                    for name in self.fighters[index].givers:
                        self._trait(name).see(number)
            for held in self.battle.shared:
                self._trait(held.rule.id).see(number)

    def _apply(self, trait: str) -> None:
        self._trait(trait).applied += 1
        self._trait(trait).see(self.round)

    def _change_trait(self, event: events.TraitChanged) -> None:
        holder = self.fighters[event.target]
        if not event.quiet:
            self._did_good(True)
        if not event.stacks:
            holder.givers.pop(event.trait, None)
        elif event.trait not in holder.givers:
            holder.givers[event.trait] = self.actor or holder
            self._apply(event.trait)

    def _judge_team(self, side: int) -> None:
        fighters = self.battle.roster.origin.fighters
        team = [self.fighters[one.index] for one in fighters if one.side == side and one.zone != SUPPORT]
        dealt = sum([row.damage for row in team])
        for row in team:
            row.battles = 1
            if dealt and len(team) > 1:
                row.carried = int(row.damage >= min(0.9 * dealt, LION_SHARE * dealt / len(team)))
                row.idled = int(row.damage < IDLE_SHARE * dealt / len(team) and not row.helps)

    def close(self, counts: Counts) -> None:
        outcome = self.battle.outcome
        self._judge_team(0)
        self._judge_team(1)
        for row in self.fighters + self.departed:
            row.battles = row.battles or int(row.is_summoned)
            row.wins = row.battles if outcome is not None and outcome.winner == row.side else 0
            row.damage = row.damage if row.battles else 0  # support has no share in its side's
            row.add_to(counts)
        for name, trait in self.traits.items():
            trait.add_to(counts, name)
