"""A battle: exactly one pending request, or an outcome."""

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
from duelkit.engine.mechanics.appearance import describe
from duelkit.engine.mechanics.cards import pile_of
from duelkit.engine.mechanics.field_conditions import place_of
from duelkit.engine.mechanics.legality import menu_for
from duelkit.engine.mechanics.positions import lineup_of
from duelkit.engine.mechanics.state import ACTIVE, Fighter
from duelkit.engine.mechanics.turns import Step, answer_turn, close_round, count_round, open_battle, open_round
from duelkit.engine.play.event_history import Told
from duelkit.engine.play.observation import Observation
from duelkit.engine.play.outcome import answer_replace, answer_rescue, finish, judge
from duelkit.engine.play.prompts import answer_card, answer_invitation
from duelkit.engine.play.roster import Roster
from duelkit.engine.play.snapshot import restore, snapshot

if TYPE_CHECKING:
    from duelkit.engine.mechanics.triggers import Reaction

_ANSWERS: Final = {REPLACE: answer_replace, RESCUE: answer_rescue, ANSWER: answer_invitation, CARD: answer_card}


class Battle:
    """Read `request`, answer with `choose`, and stop at `outcome`. `opening` holds the events before any choice.

    A new field goes in `__init__`, in `copy`, and in the stored form in `snapshot.py`; a test checks each.
    """

    def __init__(self, roster: Roster, dice: Dice, fighters: list[Fighter]) -> None:
        """Use `Pack.battle`, or the functions in this class that build one."""
        self.roster, self.rules, self.dice, self.fighters = roster, roster.rules, dice, fighters
        self.features = roster.features
        self.log: list[events.Event] | None = None
        self.opening: tuple[events.Event, ...] = ()
        self.told: Told | None = None
        self.told_before: tuple[Told | None, ...] = ()  # as each seat last chose
        self.request: Request | None = None
        self.outcome: Outcome | None = None
        self.agenda: list[Step] = []
        self.reactions: tuple[Reaction, ...] = ()
        self.field, self.pools = roster.field, roster.pools
        self.seed = self.round = self.decisions = self.quick_actions = self.last_actor = self.first_side = 0
        self.lineup = 0
        self.acting = -1  # the fighter whose turn it is
        self.fled: int | None = None
        self.conceded: tuple[int, ...] = ()
        self.order: tuple[int, ...] = ()  # by initiative, once it is rolled
        self.shared: tuple[TraitInstance, ...] = ()  # the traits of the field and the sides
        self.commons = roster.commons
        self.shows_sums = True  # whether a blow's event has each step of the damage formula
        self.guesswork: dict[object, Any] | None = None  # which rollouts share: see `roughly`
        self.reacting = self.answering = False
        self.unsettled = False  # reactions or faints are waiting
        self.unjudged = False  # the outcome needs a look

    @staticmethod
    def unstarted(roster: Roster, dice: Dice | None = None) -> Battle:
        """The fighters in their places and nothing begun: for measuring, not for play."""
        roster = roster.origin
        if not roster.dressed:
            roster.dress(Battle(roster, Dice(None), roster.fighters))
        battle = Battle(roster, dice or Dice(), [fighter.copy() for fighter in roster.fighters])
        battle.lineup = lineup_of(battle)
        return battle

    @staticmethod
    def start(roster: Roster, seed: int = 0, events: bool = True, dice: Dice | None = None) -> Battle:
        battle = Battle.unstarted(roster, dice or Dice(seed))
        battle.seed = seed
        battle.first_side = int(battle.dice.chance("first", 50) if roster.draws_first else roster.first == "second")
        battle.agenda.append((open_battle, 0))
        battle.unjudged = True  # a fighter may have been fallen from the start
        return battle._opened(events)

    @staticmethod
    def resume(roster: Roster, state: dict[str, Any], events: bool = True) -> Battle:
        """The battle that `snapshot` gave `state` for, under the roster's current numbers."""
        battle = Battle.unstarted(roster)
        restore(battle, state)
        return battle._opened(events)

    def _opened(self, with_events: bool) -> Battle:
        if with_events:
            self.log, self.told_before = [describe(self)], tuple([None for _ in self.roster.seat_sides])
        self.opening = tuple(self.advance())
        return self

    def choose(self, option: object) -> list[events.Event]:
        """Answer the request and play on to the next. Gives the events, or none if they are off."""
        request = self.request
        if request is None:
            raise IllegalChoice("the battle is over")
        chosen = self._offered(request, option)
        self.request = None
        self.decisions += 1
        if self.log is not None:
            before = self.told_before
            self.told_before = (*before[: request.seat], self.told, *before[request.seat + 1 :])
        if request.kind in (TURN, PLAN):
            answer_turn(self, request, chosen)
        else:
            _ANSWERS[request.kind](self, request, chosen)
        return self.advance()

    def _offered(self, request: Request, option: object) -> Option:
        for offered in request.options:
            if offered is option:  # the usual case, and quicker than comparing
                return offered
        if option not in request.options:
            raise IllegalChoice(self._why_illegal(request, option))
        return request.options[request.options.index(option)]

    def advance(self) -> list[events.Event]:
        """Play on until something is asked. `choose` does so by itself."""
        agenda = self.agenda
        while self.request is None and self.outcome is None:
            if self.unjudged:
                judge(self)
            elif agenda:
                step, argument = agenda.pop()
                step(self, argument)
            else:
                self._begin_round()
        if self.log is None:
            return []
        log, self.log = self.log, []
        self.told = Told(tuple(log), self.told)
        return log

    def _begin_round(self) -> None:
        roster = self.roster
        if self.round >= roster.last_round:
            finish(self, None, "round_limit" if self.round == roster.scenario.round_limit else "round_cap")
            return
        count_round(self)
        if roster.has_round_moments:
            self.agenda += [(close_round, 0), *roster.sequences[self.first_side], (open_round, 0)]
        else:
            self.agenda += roster.sequences[self.first_side]

    def _why_illegal(self, request: Request, option: object) -> str:
        reasons = [entry.refusal for entry in self.menu() if entry.action == getattr(option, "action", None)]
        offered = ", ".join(f"{o.action}" if o.target is None else f"{o.action} on {o.target}" for o in request.options)
        return " ".join([f"{option!r} is not an option.", *filter(None, reasons), f"Choose from: {offered}."])

    def menu(self) -> list[MenuEntry]:
        """The request by action, with the reason for each action that cannot be used."""
        return menu_for(self, self.request, self.request.kind in (TURN, PLAN)) if self.request else []

    def standing_on(self, side: int) -> int:
        """How many of the side are standing on the field."""
        return sum([fighter.standing for fighter in self.fighters if fighter.side == side and fighter.zone == ACTIVE])

    def attacker_of(self, fighter: Fighter) -> Fighter:
        """The foe whose action last took health from it; itself if none has."""
        return fighter if fighter.notes.attacker < 0 else self.fighters[fighter.notes.attacker]

    def cards_in_hand(self, fighter: Fighter) -> int:
        return len(pile_of(self, fighter, "hand"))

    @property
    def field_traits(self) -> tuple[str, ...]:
        return tuple([held.rule.id for held in self.shared if place_of(held) == FIELD])

    def observe(self, seat: int) -> Observation:
        return Observation(self, seat)

    def copy(self) -> Battle:
        """An exact and independent copy, future rolls included."""
        twin = Battle(self.roster, self.dice.copy(), [fighter.copy() for fighter in self.fighters])
        twin.seed = self.seed
        twin.log = None if self.log is None else []
        twin.opening = self.opening
        twin.told = self.told
        twin.told_before = self.told_before
        twin.request = self.request
        twin.outcome = self.outcome
        twin.agenda = self.agenda.copy()
        twin.field = self.field
        twin.pools = self.pools
        twin.round = self.round
        twin.decisions = self.decisions
        twin.quick_actions = self.quick_actions
        twin.last_actor = self.last_actor
        twin.first_side = self.first_side
        twin.acting = self.acting
        twin.fled = self.fled
        twin.conceded = self.conceded
        twin.unjudged = self.unjudged
        twin.shared = self.shared
        twin.commons = self.commons
        twin.order = self.order
        twin.lineup = self.lineup
        twin.guesswork = self.guesswork
        return twin

    def __copy__(self) -> Battle:
        return self.copy()

    def __deepcopy__(self, memo: object) -> Battle:
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (self.roster, snapshot(self), self.log is not None)

    def __repr__(self) -> str:
        return f"<Battle {self.roster.scenario.id}, round {self.round}, {self.outcome or self.request}>"


def _unpickle(roster: Roster, state: dict[str, Any], events: bool) -> Battle:
    return Battle.resume(roster, state, events)
