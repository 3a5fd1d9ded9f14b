"""The runner: a fixed-timestep model outside the battle engine, sharing its units, traits and ring pools."""

import math
from collections import deque
from collections.abc import Callable, Mapping
from typing import NamedTuple

from duelkit.engine.base.numbers import SLACK, round_down
from duelkit.engine.compiler.action_rule import ActionRule
from duelkit.engine.effects.transform import Transform
from duelkit.engine.mechanics import acting, positions
from duelkit.engine.mechanics.legality import refusal
from duelkit.engine.mechanics.pools import adjust_pool
from duelkit.engine.mechanics.state import Fighter
from duelkit.engine.mechanics.turns import pass_moment
from duelkit.games.dash.catalogue import Catalogue
from duelkit.games.dash.definitions import RED_RINGS, RINGS
from duelkit.games.dash.solver import HAZARDS, JUMP, LANES, RED, RING_VALUES, Row
from duelkit.games.dash.team import Team, assembled
from duelkit.language import tr

STEP = 1 / 240  # seconds
BUFFER_ROWS = 0.6  # a jump pressed this long before landing is kept


class Happening(NamedTuple):
    """`kind` is ring, red_ring, hit, shield, smash, section, checkpoint, crash, jump, slide, dash, lead or form."""

    number: int
    time: float
    kind: str
    amount: int = 0
    row: int = 0


class Chase:
    """Row `n` is reached at position `n + 1`. `crash` says why the game is over, until `use_continue`."""

    def __init__(self, catalogue: Catalogue, team: Team, rows: list[Row], pools: Mapping[str, float]) -> None:
        self.catalogue, self.running, self.rows = catalogue, catalogue.running, rows
        self.battle, self.cards = assembled(catalogue, team, pools), len(team.main)
        self.first_row = self.next_row = 0  # an endless run drops the rows behind it
        self.position = self.time = self._owed = self._turn_clock = self._safe_until = 0.0
        self.lane, self.lead, self.pace = 1, 0, 1.0
        self.move: str | None = None
        self.move_began = 0.0
        self._buffered = False
        self.left_lead = [-math.inf] * self.cards
        self.stats = self.leader.stats
        self.meter, self.dashing = min(1.0, self.stats["head_start"]), False
        self.shields = int(self.stats["shields"])
        self.crash = ""
        self.happenings: deque[Happening] = deque(maxlen=24)
        self.listener: Callable[[Happening], None] | None = None

    def fighter(self, card: int) -> Fighter:
        return self.battle.fighters[self.battle.field[card]]

    @property
    def leader(self) -> Fighter:
        return self.fighter(self.lead)

    @property
    def rings(self) -> int:
        return int(self.battle.pools[0].get(RINGS, 0))

    @property
    def red_rings(self) -> int:
        return int(self.battle.pools[0].get(RED_RINGS, 0))

    @property
    def finished(self) -> bool:
        return not self.crash and self.next_row >= self.first_row + len(self.rows)

    @property
    def safe(self) -> bool:
        return self.time < self._safe_until

    @property
    def speed(self) -> float:
        """In metres a second."""
        return min(
            self.running.top_speed, self.stats["speed"] * self.pace * (self.stats["boost"] if self.dashing else 1)
        )

    def row(self, number: int) -> Row:
        return self.rows[number - self.first_row] if 0 <= number - self.first_row < len(self.rows) else Row()

    def readiness(self, card: int) -> float:
        """How full the card's cooldown is, from 0 to 1."""
        cooldown = self.fighter(card).stats["cooldown"]
        return min(1.0, (self.time - self.left_lead[card] + SLACK) / cooldown) if cooldown else 1.0

    def signposted(self) -> int | None:
        """The row of the next section, once its sign is up."""
        ahead = range(self.next_row, self.next_row + self.catalogue.signpost_rows + 1)
        return next((number for number in ahead if self.row(number).section), None)

    def steer(self, step: int) -> None:
        self.lane = min(max(self.lane + step, LANES[0]), LANES[-1])

    def start_move(self, move: str) -> None:
        """A slide cuts a jump short, and a jump a slide. A jump in the air waits for the landing."""
        if move == self.move == JUMP:
            self._buffered = self.position >= self.move_began + self.running.move_rows - BUFFER_ROWS
        else:
            self.move, self.move_began, self._buffered = move, self.position, False
            self._note(move)

    def dash(self) -> None:
        if self.meter >= 1 and not self.dashing:
            self.dashing = True
            self._note("dash")

    def take_lead(self, card: int) -> None:
        if card != self.lead and card < self.cards and self.readiness(card) >= 1:
            self.left_lead[self.lead], self.lead = self.time, card
            self._changed("lead")

    def partner(self) -> Fighter | None:
        """The next unit of the leading card."""
        others = positions.reserves_for(self.battle, self.leader) if self.leader.place.home is not None else []
        return min(others, key=lambda other: other.index < self.leader.index, default=None)

    def swap(self) -> None:
        if partner := self.partner():
            positions.switch(self.battle, self.leader, partner)
            self._changed("lead")

    def transformation(self) -> tuple[ActionRule, str] | None:
        """The leader's, with the reason why it cannot be used now, if there is one."""
        for action in self.leader.sheet.actions:
            if any(isinstance(effect, Transform) for effect in action.definition.effects):
                return action, refusal(self.battle, self.leader, action)
        return None

    def transform(self) -> None:
        if (found := self.transformation()) and not found[1]:
            acting.use(self.battle, self.leader, found[0], None)
            self._turn_clock = 0
            self._changed("form")

    def add(self, pool: str, amount: float) -> None:
        adjust_pool(self.battle, self.leader, pool, amount)
        if amount < 0:
            self._changed()

    def use_continue(self) -> None:
        """Spend a red ring, and go on from just past the obstacle."""
        if self.crash and self.red_rings:
            self.crash, self._safe_until = "", self.time + 2 * self.running.safe_seconds
            self.add(RED_RINGS, -1)

    def run_for(self, seconds: float) -> None:
        """Time is spent in equal steps, so the frame rate makes no difference."""
        self._owed += seconds
        while self._owed >= STEP - SLACK and not (self.crash or self.finished):
            self._owed -= STEP
            self._advance(STEP)
        if self.crash:
            self._owed = 0

    def run_row(self) -> None:
        goal = self.next_row + 1
        while self.next_row < goal and not (self.crash or self.finished):
            to_row = (goal - self.position) * self.running.row_metres / self.speed
            self._advance(min(to_row, self.meter * self.stats["length"]) if self.dashing else to_row)

    def _advance(self, seconds: float) -> None:
        self.time += seconds
        self.position += seconds * self.speed / self.running.row_metres
        if self.move and self.position >= (landing := self.move_began + self.running.move_rows):
            self.move, self.move_began, self._buffered = JUMP if self._buffered else None, landing, False
        while self.position >= self.next_row + 1 - SLACK and not self.crash:
            self.next_row += 1
            self._cross(self.row(self.next_row - 1))
        if self.dashing:
            self.meter = max(0.0, self.meter - seconds / self.stats["length"])
            self.dashing = self.meter > SLACK
        self._turn_clock += seconds
        if self._turn_clock >= self.running.turn_seconds:  # forms drain as they do in a duel's turns
            self._turn_clock -= self.running.turn_seconds
            pass_moment(self.battle, [self.fighter(card) for card in range(self.cards)], "turn_end")
            self._changed()

    def _cross(self, row: Row) -> None:
        if row.section:
            section = self.catalogue.sections[row.section]
            if self.dashing or section.needs in self.leader.sheet.types:
                self._note("section")
            else:
                kind = self.catalogue.pack.rules.book.types[section.needs].name
                self._end(tr("The {name} needs a {kind} type in the lead.", name=section.name.lower(), kind=kind))
        for lane, cell in enumerate(row.cells):
            if cell in RING_VALUES and abs(lane - self.lane) <= self.stats["magnet"]:
                self.add(RINGS, gain := round_down(RING_VALUES[cell] * self.stats["ring_multiplier"]))
                if not self.dashing:
                    self.meter = min(1.0, self.meter + RING_VALUES[cell] / self.running.meter_rings + SLACK)
                self._note("ring", gain)
        cell = row.cells[self.lane]
        if cell == RED:
            self.add(RED_RINGS, 1)
            self._note("red_ring", row.red_ring)
        elif cell in HAZARDS and (self.move is None or self.move != HAZARDS[cell]):
            self._collide()
        if row.checkpoint:
            self._note("checkpoint")

    def _collide(self) -> None:
        if self.dashing or self.safe:
            return self._note("smash") if self.dashing else None
        self._safe_until = self.time + self.running.safe_seconds
        if self.shields:
            self.shields -= 1
            self._note("shield")
        elif self.rings:
            lost = min(self.rings, max(self.running.hit_rings, round_down(self.rings * self.running.hit_share)))
            self.add(RINGS, -lost)
            self._note("hit", lost)
        else:
            self._end(tr("You were hit with no rings."))

    def _end(self, reason: str) -> None:
        self.crash = reason
        self._note("crash")

    def _changed(self, kind: str = "") -> None:
        acting.settle(self.battle)
        self.stats = self.leader.stats
        if kind:
            self._note(kind)

    def _note(self, kind: str, amount: int = 0) -> None:
        number = self.happenings[-1].number + 1 if self.happenings else 0
        self.happenings.append(happening := Happening(number, self.time, kind, amount, self.next_row - 1))
        if self.listener:
            self.listener(happening)
