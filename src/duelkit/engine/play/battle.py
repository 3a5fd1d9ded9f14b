"""The `Battle` class: the whole state of one fight, and the loop that plays it from one request to the next."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Final

from duelkit.engine.base import events
from duelkit.engine.base.dice import Dice
from duelkit.engine.base.errors import IllegalChoice
from duelkit.engine.base.requests import (
    ANSWER,
    CARD,
    FIELD,
    PLAN,
    REPLACE,
    RESCUE,
    TURN,
    MenuEntry,
    Option,
    Outcome,
    Request,
    TraitInstance,
)
from duelkit.engine.mechanics.cards import cards_in
from duelkit.engine.mechanics.descriptions import describe_battle
from duelkit.engine.mechanics.field_conditions import holder_of
from duelkit.engine.mechanics.legality import menu_for
from duelkit.engine.mechanics.positions import lineup_mask
from duelkit.engine.mechanics.state import ACTIVE, NOBODY, Fighter
from duelkit.engine.mechanics.turns import (
    NO_ARGUMENT,
    Step,
    advance_round_number,
    close_round,
    handle_action_choice,
    open_battle,
    open_round,
)
from duelkit.engine.play.event_history import EventBatch
from duelkit.engine.play.observation import Observation
from duelkit.engine.play.outcome import end_battle, handle_replacement_choice, handle_rescue_choice, judge
from duelkit.engine.play.prompts import handle_answer_choice, handle_card_choice
from duelkit.engine.play.roster import Roster
from duelkit.engine.play.snapshot import restore, snapshot

if TYPE_CHECKING:
    from duelkit.engine.mechanics.triggers import Reaction

# What acts on a choice, for each kind of request besides `TURN` and `PLAN`.
_CHOICE_HANDLERS: Final = {
    REPLACE: handle_replacement_choice,
    RESCUE: handle_rescue_choice,
    ANSWER: handle_answer_choice,
    CARD: handle_card_choice,
}
_EVEN_CHANCE: Final = 50


class Battle:
    """One fight between two sides. It always has either a pending `request` or an `outcome`.

        battle = pack.battle(seed=7)
        while battle.outcome is None:
            events = battle.choose(battle.request.options[0])

    `opening` holds the events that came before the first choice. To make a battle, use `Pack.battle`, or else `start`
    or `resume`.

    A new field goes in `__init__`, in `copy`, and in the stored form in `snapshot.py`; a test checks each.
    """

    def __init__(self, roster: Roster, dice: Dice, fighters: list[Fighter]) -> None:
        # The set-up.
        self.roster = roster
        self.rules = roster.rules
        self.features = roster.features
        self.seed = 0
        self.first_side = 0  # the side that goes first, in a turn order that has one

        # The position.
        self.dice = dice
        self.fighters = fighters
        self.field = roster.field  # the index of the fighter in each slot
        self.lineup = 0  # see `positions.py`: who is standing and who is on the field, as a bit mask
        self.pools = roster.pools  # each side's, by pool id
        self.field_conditions: tuple[TraitInstance, ...] = ()  # the traits that the field and the sides hold
        self.extras = roster.extras  # state that few packs use
        self.order: tuple[int, ...] = ()  # the fighters' indexes by initiative, once that has been rolled
        self.fled: int | None = None  # the side that has run away
        self.conceded: tuple[int, ...] = ()  # the sides that will not be offered a rescue again

        # How far play has got.
        self.request: Request | None = None
        self.outcome: Outcome | None = None
        self.agenda: list[Step] = []  # a stack: the next step is the last
        self.round = 0
        self.decisions = 0
        self.acting = NOBODY  # the index of the fighter whose turn it is
        self.quick_actions = 0  # how many have been used in this turn
        self.last_actor = 0  # the index of the fighter who last used an action
        self.needs_judging = False  # whether to look for prompts, an outcome and replacements before the next step

        # Work in progress, of which none is left whenever there is a request.
        self.reactions: tuple[Reaction, ...] = ()  # the triggers that are waiting to run
        self.unsettled = False  # whether any reactions or faints are waiting
        self.reacting = False  # whether a reaction is running
        self.answering = False  # whether an action is being used out of turn

        # Events.
        self.log: list[events.Event] | None = None  # those since the last request, or None if events are off
        self.opening: tuple[events.Event, ...] = ()
        self.history: EventBatch | None = None  # the latest batch, which links to the earlier ones
        self.history_at_last_choice: tuple[EventBatch | None, ...] = ()  # by seat
        self.logs_damage_steps = True  # whether a strike's event has each step of the damage formula

        # Estimates that the rollouts of one decision share, under approximate keys. It is None in real play.
        self.rollout_cache: dict[object, Any] | None = None

    @staticmethod
    def unstarted(roster: Roster, dice: Dice | None = None) -> Battle:
        """A battle with the fighters in position and nothing begun. It is for measuring, and has no request."""
        roster = roster.origin
        if not roster.is_initialised:
            roster.initialise_fighters(Battle(roster, Dice(None), roster.fighters))
        battle = Battle(roster, dice or Dice(), [fighter.copy() for fighter in roster.fighters])
        battle.lineup = lineup_mask(battle)
        return battle

    @staticmethod
    def start(roster: Roster, seed: int = 0, events: bool = True, dice: Dice | None = None) -> Battle:
        """Begin a battle and play it up to its first request. `dice` replace those that the seed would give."""
        battle = Battle.unstarted(roster, dice or Dice(seed))
        battle.seed = seed
        if roster.first_side_is_random:
            second_side_starts = battle.dice.chance("first", _EVEN_CHANCE)
        else:
            second_side_starts = roster.first == "second"
        battle.first_side = 1 if second_side_starts else 0
        battle.agenda.append((open_battle, NO_ARGUMENT))
        battle.needs_judging = True  # a fighter may have had no health from the start
        battle._play_opening(with_events=events)
        return battle

    @staticmethod
    def resume(roster: Roster, state: dict[str, Any], events: bool = True) -> Battle:
        """Rebuild the battle that `snapshot` gave `state` for, under the roster's present rules."""
        battle = Battle.unstarted(roster)
        restore(battle, state)
        battle._play_opening(with_events=events)
        return battle

    def _play_opening(self, *, with_events: bool) -> None:
        """Play up to the first request, and keep the events of that in `opening`."""
        if with_events:
            self.log = [describe_battle(self)]
            self.history_at_last_choice = (None,) * len(self.roster.seat_sides)
        self.opening = tuple(self.advance())

    def choose(self, option: object) -> list[events.Event]:
        """Answer the request with one of its options, and play on to the next request or to the outcome.

        Return the events that this caused, or an empty list if events are off. Raise `IllegalChoice`, and change
        nothing, if the option is not on offer.
        """
        request = self.request
        if request is None:
            raise IllegalChoice("the battle is over")
        chosen = self.find_option(request, option)
        self.request = None
        self.decisions += 1
        if self.log is not None:
            self._mark_history(request.seat)
        if request.kind in (TURN, PLAN):
            handle_action_choice(self, request, chosen)
        else:
            _CHOICE_HANDLERS[request.kind](self, request, chosen)
        return self.advance()

    def find_option(self, request: Request, option: object) -> Option:
        """The request's own option that equals `option`, which may be anything. Raise `IllegalChoice` if none does."""
        for offered in request.options:
            if offered is option:  # the usual case, and quicker than comparing
                return offered
        if option not in request.options:
            raise IllegalChoice(self._why_illegal(request, option))
        return request.options[request.options.index(option)]

    def _why_illegal(self, request: Request, option: object) -> str:
        action_id = getattr(option, "action", None)
        sentences = [f"{option!r} is not an option."]
        for entry in self.menu():
            if entry.action == action_id and entry.refusal:
                sentences.append(entry.refusal)
        choices = ", ".join([_describe_option(offered) for offered in request.options])
        sentences.append(f"Choose from: {choices}.")
        return " ".join(sentences)

    def _mark_history(self, seat: int) -> None:
        """Note how much had happened when a seat chose, so that its next observation has only the later events."""
        marks = list(self.history_at_last_choice)
        marks[seat] = self.history
        self.history_at_last_choice = tuple(marks)

    def advance(self) -> list[events.Event]:
        """Play on until there is a request or an outcome, and return the events. `choose` does so by itself."""
        agenda = self.agenda
        while self.request is None and self.outcome is None:
            if self.needs_judging:
                judge(self)
            elif agenda:
                step, argument = agenda.pop()
                step(self, argument)
            else:
                self._begin_round()

        log = self.log
        if log is None:
            return []
        self.log = []
        self.history = EventBatch(tuple(log), self.history)
        return log

    def _begin_round(self) -> None:
        """Put the next round's steps on the agenda, or end the battle in a draw if there are no rounds left."""
        roster = self.roster
        if self.round >= roster.last_round:
            reason = "round_limit" if self.round == roster.scenario.round_limit else "round_cap"
            end_battle(self, winner=None, reason=reason)
            return
        advance_round_number(self)
        turns = roster.round_steps[self.first_side]
        if roster.has_round_moments:
            self.agenda += [(close_round, NO_ARGUMENT), *turns, (open_round, NO_ARGUMENT)]  # last first
        else:
            self.agenda += turns

    def menu(self) -> list[MenuEntry]:
        """The request's options grouped by action, with the reason for each action that cannot be used."""
        request = self.request
        if request is None:
            return []
        return menu_for(self, request, include_refused=request.kind in (TURN, PLAN))

    def observe(self, seat: int) -> Observation:
        """What the player in this seat knows, which is all that an agent is given."""
        return Observation(self, seat)

    def first_fighter_of(self, side: int) -> Fighter:
        """The fighter in a side's first slot, standing or not. It acts for the side where no one fighter does."""
        first_slot = self.roster.slot_sides.index(side)
        return self.fighters[self.field[first_slot]]

    # Formulas call the next four by name.

    def standing_on(self, side: int) -> int:
        """How many of a side's fighters are standing on the field."""
        count = 0
        for fighter in self.fighters:
            if fighter.side == side and fighter.zone == ACTIVE and fighter.standing:
                count += 1
        return count

    def attacker_of(self, fighter: Fighter) -> Fighter:
        """The enemy whose action last took health from a fighter, or the fighter itself if none has."""
        attacker = fighter.extras.attacker
        return fighter if attacker == NOBODY else self.fighters[attacker]

    def cards_in_hand(self, fighter: Fighter) -> int:
        """The size of the hand that a fighter plays from, or 0 if it has no deck."""
        return len(cards_in(self, fighter, "hand"))

    @property
    def field_traits(self) -> tuple[str, ...]:
        """The ids of the conditions on the whole field, without those on one side."""
        return tuple([condition.rule.id for condition in self.field_conditions if holder_of(condition) == FIELD])

    def copy(self) -> Battle:
        """An exact and independent copy, down to its future rolls."""
        # The fields are written out because a loop over names is many times slower.
        clone = Battle(self.roster, self.dice.copy(), [fighter.copy() for fighter in self.fighters])
        clone.seed = self.seed
        clone.first_side = self.first_side
        clone.field = self.field
        clone.lineup = self.lineup
        clone.pools = self.pools
        clone.field_conditions = self.field_conditions
        clone.extras = self.extras
        clone.order = self.order
        clone.fled = self.fled
        clone.conceded = self.conceded
        clone.request = self.request
        clone.outcome = self.outcome
        clone.agenda = self.agenda.copy()
        clone.round = self.round
        clone.decisions = self.decisions
        clone.acting = self.acting
        clone.quick_actions = self.quick_actions
        clone.last_actor = self.last_actor
        clone.needs_judging = self.needs_judging
        clone.log = None if self.log is None else []
        clone.opening = self.opening
        clone.history = self.history
        clone.history_at_last_choice = self.history_at_last_choice
        clone.rollout_cache = self.rollout_cache
        return clone

    def __copy__(self) -> Battle:
        return self.copy()

    def __deepcopy__(self, memo: object) -> Battle:
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        # Compiled rules hold closures, which cannot be pickled, so a battle travels as its set-up and a snapshot.
        has_events = self.log is not None
        return _unpickle, (self.roster, snapshot(self), has_events)

    def __repr__(self) -> str:
        return f"<Battle {self.roster.scenario.id}, round {self.round}, {self.outcome or self.request}>"


def _describe_option(option: Option) -> str:
    return option.action if option.target is None else f"{option.action} on {option.target}"


def _unpickle(roster: Roster, state: dict[str, Any], has_events: bool) -> Battle:
    return Battle.resume(roster, state, events=has_events)
