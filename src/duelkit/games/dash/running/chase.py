"""The runner: a fixed-timestep model outside the battle engine, sharing its units, traits and ring pools."""

import math
from collections import Counter, deque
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
from duelkit.games.dash.definitions import RED_RINGS, RINGS, Section
from duelkit.games.dash.running.pursuit import Pursuit
from duelkit.games.dash.running.solver import (
    BOMB,
    CLEAR,
    EGG,
    FLYER,
    HAZARDS,
    JUMP,
    LANES,
    MAGNET,
    RED,
    RING_VALUES,
    ROBOTS,
    SHIELD,
    SPRING,
    Row,
)
from duelkit.games.dash.team import Team, assembled
from duelkit.support.language import tr

STEP = 1 / 240  # seconds
HOMING_ROWS = 2
BUFFER_ROWS = 0.6  # a jump pressed this long before landing is kept
_PICKUPS = {EGG: "egg", SPRING: "spring", MAGNET: "magnet", SHIELD: "guard"}


class ChaseEvent(NamedTuple):
    """`kind` is ring, red_ring, egg, hit, shield, smash, robot, spring, magnet, guard, throw, section, checkpoint,
    crash, jump, slide, home, dash, lead or form. A robot's `amount` is 1 for a flyer, and a throw's is the bomb's row.
    """

    number: int
    time: float
    kind: str
    amount: int = 0
    row: int = 0


class Chase:
    """Row `n` is reached at position `n + 1`. `crash` says why the game is over, until `use_continue`."""

    def __init__(
        self,
        catalogue: Catalogue,
        team: Team,
        rows: list[Row],
        pools: Mapping[str, float],
        quarry_speed: float | None = None,
    ) -> None:
        """With no `quarry_speed`, there is nobody to catch."""
        self.catalogue, self.running, self.rows = catalogue, catalogue.running, list(rows)
        self.pursuit = None if quarry_speed is None else Pursuit(self.running, rows, quarry_speed)
        self.counts: Counter[str] = Counter()  # of each kind of happening
        self.most_rings = math.inf
        self.flight = (0.0, 0.0)  # from and to which position it is above every hazard
        self.magnet_until = 0.0
        self._homing = self.has_fallen = False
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
        self.happenings: deque[ChaseEvent] = deque(maxlen=24)
        self.listener: Callable[[ChaseEvent], None] | None = None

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
        is_caught = self.pursuit is not None and self.pursuit.is_caught
        return not self.crash and (is_caught or self.next_row >= self.first_row + len(self.rows))

    @property
    def is_aloft(self) -> bool:
        return self.position < self.flight[1]

    @property
    def reach(self) -> float:
        """How many lanes away a ring is picked up."""
        return len(LANES) if self.time < self.magnet_until else self.stats["magnet"]

    @property
    def safe(self) -> bool:
        return self.time < self._safe_until

    @property
    def speed(self) -> float:
        """In metres a second."""
        tile, speed = self.row(self.next_row).tile, self.stats["speed"] * self.pace
        boost = max(self.stats["boost"] if self.dashing else 1, self.running.spring_boost if self.is_aloft else 1)
        return min(self.running.top_speed, speed * boost * (tile.pace if tile else 1))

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

    def homing_target(self) -> tuple[int, int] | None:
        """The row and the lane of the nearest robot that a homing attack would reach."""
        lanes = sorted((lane for lane in LANES if abs(lane - self.lane) <= 1), key=lambda lane: lane != self.lane)
        for number in range(self.next_row, self.next_row + HOMING_ROWS):
            if (row := self.row(number)).section:
                break
            for lane in (lane for lane in lanes if row.cells[lane] in ROBOTS):
                return number, lane
        return None

    def jump(self) -> None:
        """In the air, it homes in on a robot if there is one."""
        target = self.homing_target() if self.move == JUMP or self.is_aloft else None
        if target is None:
            self.start_move(JUMP)
        elif not self._homing:
            self.lane, self._homing = target[1], True
            self.flight = (
                self.flight[0] if self.is_aloft else self.position - 1,
                max(self.flight[1], target[0] + 1.01),
            )
            self._note("home")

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
        others = positions.reserves_for(self.battle, self.leader) if self.leader.spec.home is not None else []
        return min(others, key=lambda other: other.index < self.leader.index, default=None)

    def swap(self) -> None:
        if partner := self.partner():
            positions.switch(self.battle, self.leader, partner)
            self._changed("lead")

    def transformation(self) -> tuple[ActionRule, str] | None:
        """The leader's, with the reason why it cannot be used now, if there is one."""
        for action in self.leader.derived.actions:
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
            self.has_fallen = False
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
        speed = self.speed
        self.position += seconds * speed / self.running.row_metres
        if self.pursuit:
            self.pursuit.run(seconds, speed, self.position)
        if self.move and self.position >= (landing := self.move_began + self.running.move_rows):
            self.move, self.move_began, self._buffered = JUMP if self._buffered else None, landing, False
        while self.position >= self.next_row + 1 - SLACK and not self.crash:
            self.next_row += 1
            self._cross(self.row(self.next_row - 1))
            self._draw_fire()
        self._homing = self._homing and self.is_aloft
        if self.dashing:
            self.meter = max(0.0, self.meter - seconds / self.stats["length"])
            self.dashing = self.meter > SLACK
        self._turn_clock += seconds
        if self._turn_clock >= self.running.turn_seconds:  # forms drain as they do in a duel's turns
            self._turn_clock -= self.running.turn_seconds
            pass_moment(self.battle, [self.fighter(card) for card in range(self.cards)], "turn_end")
            self._changed()

    def _gain(self, rows: float) -> None:
        if self.pursuit:
            self.pursuit.close(rows, self.position)

    def _draw_fire(self) -> None:
        """The quarry throws at the lane that the runner is in, a fixed time ahead."""
        ahead = math.ceil(self.running.throw_seconds * self.speed / self.running.row_metres)
        for number in range(self.next_row, self.next_row + ahead + 1) if self.pursuit else ():
            if (row := self.row(number)).volley:
                self.rows[number - self.first_row] = row.with_cell(self.lane, BOMB)._replace(volley=False)
                self._note("throw", number)

    def _pass_section(self, section: Section) -> None:
        if self.dashing or section.needs in self.leader.derived.types:
            return self._note("section")
        kind, self.has_fallen = self.catalogue.pack.rules.book.types[section.needs].name, section.gap
        self._end(tr("The {name} needs a {kind} type in the lead.", name=section.name.lower(), kind=kind))

    def _collect(self, value: int) -> None:
        gain = int(max(0, min(round_down(value * self.stats["ring_multiplier"]), self.most_rings - self.rings)))
        self.add(RINGS, gain)
        if not self.dashing:
            self.meter = min(1.0, self.meter + value / self.running.meter_rings + SLACK)
        self._note("ring", gain)

    def _cross(self, row: Row) -> None:
        if row.section:
            self._pass_section(self.catalogue.sections[row.section])
        for lane, cell in enumerate(row.cells):
            if cell in RING_VALUES and abs(lane - self.lane) <= self.reach:
                self._collect(RING_VALUES[cell])
        if (cell := row.cells[self.lane]) in HAZARDS:
            self._meet(cell)
        elif cell == RED:
            self.add(RED_RINGS, 1)
            self._note("red_ring", row.red_ring)
        elif cell in _PICKUPS:
            self.shields += cell == SHIELD
            self.magnet_until = self.time + self.running.magnet_seconds if cell == MAGNET else self.magnet_until
            self.flight = (self.position, self.position + self.running.spring_rows) if cell == SPRING else self.flight
            self._note(_PICKUPS[cell])
        if row.checkpoint:
            self._note("checkpoint")

    def _meet(self, hazard: str) -> None:
        if hazard in ROBOTS and (self.move == JUMP or self.is_aloft or self.dashing):
            self.rows[self.next_row - 1 - self.first_row] = self.row(self.next_row - 1).with_cell(self.lane, CLEAR)
            self._collect(self.running.robot_rings)
            self._gain(self.running.robot_gap)
            self._note("robot", hazard == FLYER)
            if self._homing:  # it bounces, and so can home in on the next
                self.move, self.move_began, self._buffered, self._homing = JUMP, self.position, False, False
        elif self.move is not None and (self.move == HAZARDS[hazard] or hazard == FLYER):
            self._gain(self.running.clean_gap)
        elif not self.is_aloft:
            self._collide()

    def _collide(self) -> None:
        if self.dashing or self.safe:
            return self._note("smash") if self.dashing else None
        self._safe_until = self.time + self.running.safe_seconds
        self._gain(0 if self.shields else -self.running.hit_gap)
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
        self.counts[kind] += 1
        number = self.happenings[-1].number + 1 if self.happenings else 0
        self.happenings.append(happening := ChaseEvent(number, self.time, kind, amount, self.next_row - 1))
        if self.listener:
            self.listener(happening)
