"""The chase: a team running along a track. It is no battle, but shares the duel's units, traits and ring pools."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from duelkit.engine.base.numbers import ROUNDING_TOLERANCE, round_down
from duelkit.engine.compiler.action_rule import ActionRule
from duelkit.engine.effects.transform import Transform
from duelkit.engine.mechanics.state import Fighter
from duelkit.games.dash.catalogue import Catalogue
from duelkit.games.dash.definitions import RED_RINGS, RINGS, Section
from duelkit.games.dash.running import cells
from duelkit.games.dash.running.cells import EMPTY_ROW, HAZARDS, RING_VALUES, ROBOTS, Move, Row
from duelkit.games.dash.running.events import ChaseEvent, ChaseEventKind, ChaseLog
from duelkit.games.dash.running.motion import Flight, Motion
from duelkit.games.dash.running.pursuit import Pursuit
from duelkit.games.dash.team import Team, build_sandbox
from duelkit.support.language import tr

_STEP_SECONDS = 1 / 240
_HOMING_RANGE_ROWS = 2
_SAFE_PERIODS_AFTER_CONTINUE = 2  # a red ring protects for this many times as long as a hit does
_MOVE_EVENTS = {Move.JUMP: ChaseEventKind.JUMP, Move.SLIDE: ChaseEventKind.SLIDE}


class HomingTarget(NamedTuple):
    """Where the robot is that a homing attack would hit."""

    row: int
    lane: int


class Chase:
    """One run along a track, moved on by `run_for` in real time or by `run_row` a row at a time.

    Cards are numbered by their place in the Main Grid. One of them has the lead, and its unit is the runner. The
    runner's position is in rows, and row `n` is crossed at position `n + 1`. A crash stops the chase until
    `continue_after_crash`.
    """

    def __init__(
        self,
        catalogue: Catalogue,
        team: Team,
        rows: list[Row],
        pools: Mapping[str, float],
        quarry_speed: float | None = None,
    ) -> None:
        """`pools` holds the rings and red rings to start with. With no `quarry_speed`, there is nobody to catch."""
        self.catalogue = catalogue
        self.rules = catalogue.chase_rules
        self.events = ChaseLog()
        self.pursuit = None if quarry_speed is None else Pursuit(self.rules, rows, quarry_speed)

        self.rows = list(rows)
        self.first_row = 0  # the number of `rows[0]`, as an endless run drops the rows behind it
        self.next_row = 0  # the number of the first row that has not been crossed
        self.position = 0.0
        self.lane = cells.MIDDLE_LANE
        self.motion = Motion(self.rules.move_rows)
        self.pace = 1.0  # multiplies the runner's speed

        self.time = 0.0
        self._unspent_seconds = 0.0  # what `run_for` was given beyond a whole number of steps
        self._seconds_into_turn = 0.0

        self._sandbox = build_sandbox(catalogue, team, pools)
        self.card_count = len(team.main)
        self.lead_card = 0
        self._left_lead_at = [-math.inf] * self.card_count  # by card, the time from which its cooldown counts
        self._leader_stats = self.leader.stats  # kept, because `Fighter.stats` builds a new dict each time

        self.dash_meter = min(1.0, self._leader_stats["head_start"])  # how full the Dash meter is, from 0 to 1
        self.is_dashing = False
        self.shields = int(self._leader_stats["shields"])
        self.max_rings = math.inf  # no more are collected beyond this
        self._magnet_until = 0.0
        self._invulnerable_until = 0.0

        self.crash_reason = ""  # why the chase has stopped, in the player's words; empty if it has not crashed
        self.has_fallen = False  # whether the crash was into a pit

    # The team

    @property
    def fighters(self) -> list[Fighter]:
        """Every unit of the team, including those that wait within a card and those of the Secondary Grid."""
        return self._sandbox.fighters

    def fighter(self, card: int) -> Fighter:
        """The unit that is playing for a card."""
        return self._sandbox.fighter_in(card)

    @property
    def leader(self) -> Fighter:
        """The unit that is running."""
        return self.fighter(self.lead_card)

    @property
    def pools(self) -> Mapping[str, float]:
        """All that the team carries, by pool."""
        return self._sandbox.side_pools

    @property
    def rings(self) -> int:
        """The rings in hand."""
        return int(self.pools.get(RINGS, 0))

    @property
    def red_rings(self) -> int:
        """The red rings in hand."""
        return int(self.pools.get(RED_RINGS, 0))

    def readiness(self, card: int) -> float:
        """How much of a card's cooldown has passed, from 0 to 1. At 1 it can take the lead."""
        cooldown = self.fighter(card).stats["cooldown"]
        if not cooldown:
            return 1.0
        return min(1.0, (self.time - self._left_lead_at[card] + ROUNDING_TOLERANCE) / cooldown)

    def next_partner(self) -> Fighter | None:
        """The unit of the leading card that a swap would bring in; None if the card has only one."""
        leader = self.leader
        if leader.spec.home_slot is None:
            return None
        partners = self._sandbox.reserves_for(leader)
        later_partners = [partner for partner in partners if partner.index > leader.index]
        return next(iter(later_partners or partners), None)  # after the card's last unit comes its first

    def available_transformation(self) -> ActionRule | None:
        """The leader's action that changes its form, if it has one and can use it now."""
        for action in self.leader.derived.actions:
            if any(isinstance(effect, Transform) for effect in action.definition.effects):
                return action if self._sandbox.can_use(self.leader, action) else None
        return None

    def remove_rings(self, count: int) -> None:
        """Take rings from the team. A form that depends on them may end."""
        if count > 0:
            self._spend(RINGS, count)

    def _spend(self, pool: str, amount: int) -> None:
        """Take from one of the team's pools, and let the pack's rules react to that."""
        self._sandbox.adjust_pool(self.leader, pool, -amount)
        self._settle_team()

    def _settle_team(self) -> None:
        """Let the pack's rules react to a change in the team, and read the leader's stats again."""
        self._sandbox.settle()
        self._leader_stats = self.leader.stats

    # The runner

    @property
    def is_finished(self) -> bool:
        """Whether the runner has caught the quarry or come to the end of the track."""
        if self.crash_reason:
            return False
        is_caught = self.pursuit is not None and self.pursuit.is_caught
        return is_caught or self.next_row >= self.first_row + len(self.rows)

    @property
    def is_running(self) -> bool:
        """Whether the chase has neither crashed nor finished."""
        return not (self.crash_reason or self.is_finished)

    @property
    def is_in_flight(self) -> bool:
        """Whether a spring or a homing attack is carrying the runner above every hazard."""
        return self.motion.is_in_flight(self.position)

    @property
    def is_airborne(self) -> bool:
        """Whether the runner is off the ground, in a jump or in flight."""
        return self.motion.move is Move.JUMP or self.is_in_flight

    @property
    def is_invulnerable(self) -> bool:
        """Whether the runner is still protected after a hit or a crash."""
        return self.time < self._invulnerable_until

    @property
    def can_dash(self) -> bool:
        """Whether the meter is full, and no Dash is under way."""
        return self.dash_meter >= 1 and not self.is_dashing

    @property
    def magnet_seconds_left(self) -> float:
        """How much longer a magnet from the track works; 0 if there is none."""
        return max(0.0, self._magnet_until - self.time)

    @property
    def speed(self) -> float:
        """The runner's speed, in metres a second. The boosts of a Dash and of a flight do not add up."""
        dash_boost = self._leader_stats["boost"] if self.is_dashing else 1
        flight_boost = self.rules.spring_boost if self.is_in_flight else 1
        tile = self.row(self.next_row).tile
        tile_pace = tile.pace if tile else 1
        speed = self._leader_stats["speed"] * self.pace * max(dash_boost, flight_boost) * tile_pace
        return min(self.rules.top_speed, speed)

    def reaches_rings_in(self, lane: int) -> bool:
        """Whether a ring in this lane would be picked up from where the runner is."""
        return self.time < self._magnet_until or abs(lane - self.lane) <= self._leader_stats["magnet"]

    def can_pass(self, section: Section) -> bool:
        """Whether the runner would get through a section now, by its type or by a Dash."""
        return self.is_dashing or section.needs in self.leader.derived.types

    # The track

    def row(self, number: int) -> Row:
        """The row with this number, or an empty one for a number that is off the track."""
        index = number - self.first_row
        return self.rows[index] if 0 <= index < len(self.rows) else EMPTY_ROW

    def section_at(self, number: int) -> Section | None:
        """The section that stands at a row, if one does."""
        return self.catalogue.sections.get(self.row(number).section)

    def signposted_row(self) -> int | None:
        """The number of the next row with a section, once that is near enough for its sign to be up."""
        for number in range(self.next_row, self.next_row + self.catalogue.signpost_rows + 1):
            if self.row(number).section:
                return number
        return None

    def homing_target(self) -> HomingTarget | None:
        """The nearest robot that a homing attack would reach, preferring the runner's lane. A section blocks it."""
        side_lanes = [lane for lane in cells.lanes_near(self.lane) if lane != self.lane]
        for number in range(self.next_row, self.next_row + _HOMING_RANGE_ROWS):
            row = self.row(number)
            if row.section:
                return None
            for lane in (self.lane, *side_lanes):
                if row.cells[lane] in ROBOTS:
                    return HomingTarget(number, lane)
        return None

    def extend_track(self, new_rows: list[Row], keep_from: int) -> None:
        """Add rows at the end of the track, and drop those before the row numbered `keep_from`."""
        self.rows = self.rows[keep_from - self.first_row :] + new_rows
        self.first_row = keep_from

    def _replace_row(self, number: int, row: Row) -> None:
        """Change the row with this number, which must be on the track."""
        self.rows[number - self.first_row] = row

    # The controls. Each does nothing where it is not allowed.

    def steer(self, lanes_right: int) -> None:
        """Change lane at once, as far as the road allows. A negative number goes left."""
        self.lane = min(max(self.lane + lanes_right, cells.LEFT_LANE), cells.RIGHT_LANE)

    def start_move(self, move: Move) -> None:
        """Jump or slide. Either cuts the other short, but a jump during a jump waits for the landing."""
        if move is Move.JUMP and self.motion.move is Move.JUMP:
            self.motion.buffer_jump(self.position)
        else:
            self.motion.start_move(move, self.position)
            self._report(_MOVE_EVENTS[move])

    def jump(self) -> None:
        """Jump or, if the runner is in the air with a robot in range, home in on that robot."""
        target = self.homing_target() if self.is_airborne else None
        if target is None:
            self.start_move(Move.JUMP)
        elif not self.motion.is_homing:
            self.lane = target.lane
            self.motion.start_homing(self.position, target.row)
            self._report(ChaseEventKind.HOMING_ATTACK)

    def dash(self) -> None:
        """Start a Dash: the runner is faster, and nothing can hurt it, until the meter is empty."""
        if self.can_dash:
            self.is_dashing = True
            self._report(ChaseEventKind.DASH)

    def give_lead_to(self, card: int) -> None:
        """Put another card in front, if its cooldown has passed. That of the card that drops back starts now."""
        if card == self.lead_card or card >= self.card_count or self.readiness(card) < 1:
            return
        self._left_lead_at[self.lead_card] = self.time
        self.lead_card = card
        self._settle_team()
        self._report(ChaseEventKind.LEADER_CHANGED)

    def swap_partner(self) -> None:
        """Bring in the next unit of the leading card, which needs no cooldown."""
        if partner := self.next_partner():
            self._sandbox.switch(self.leader, partner)
            self._settle_team()
            self._report(ChaseEventKind.LEADER_CHANGED)

    def transform(self) -> None:
        """Pay for and take the leader's other form, which then has a whole turn before it first drains rings."""
        if action := self.available_transformation():
            self._sandbox.use(self.leader, action)
            self._seconds_into_turn = 0
            self._settle_team()
            self._report(ChaseEventKind.TRANSFORMED)

    def continue_after_crash(self) -> None:
        """Spend a red ring, and go on from just past the obstacle."""
        if self.crash_reason and self.red_rings:
            self.crash_reason = ""
            self.has_fallen = False
            self._invulnerable_until = self.time + _SAFE_PERIODS_AFTER_CONTINUE * self.rules.safe_seconds
            self._spend(RED_RINGS, 1)

    # Time

    def run_for(self, seconds: float) -> None:
        """Let time pass. It is spent in equal steps, so the frame rate makes no difference."""
        self._unspent_seconds += seconds
        while self._unspent_seconds >= _STEP_SECONDS - ROUNDING_TOLERANCE and self.is_running:
            self._unspent_seconds -= _STEP_SECONDS
            self._advance(_STEP_SECONDS)
        if self.crash_reason:
            self._unspent_seconds = 0

    def run_row(self) -> None:
        """Run until the next row has been crossed, in as few steps as the changes of speed allow."""
        goal = self.next_row + 1
        while self.next_row < goal and self.is_running:
            seconds = (goal - self.position) * self.rules.row_metres / self.speed
            if self.is_dashing:
                dash_seconds_left = self.dash_meter * self._leader_stats["length"]
                seconds = min(seconds, dash_seconds_left)
            self._advance(seconds)

    def _advance(self, seconds: float) -> None:
        """Take one step of the model, at the speed that the runner has as the step begins."""
        speed = self.speed
        self.time += seconds
        self.position += seconds * speed / self.rules.row_metres
        if self.pursuit:
            self.pursuit.advance(seconds, speed, self.position)
        self.motion.land_if_due(self.position)
        while self.position >= self.next_row + 1 - ROUNDING_TOLERANCE and not self.crash_reason:
            self.next_row += 1
            self._cross(self.row(self.next_row - 1))
            if self.pursuit:
                self._throw_bombs()
        self.motion.stop_homing_if_landed(self.position)
        if self.is_dashing:
            self.dash_meter = max(0.0, self.dash_meter - seconds / self._leader_stats["length"])
            self.is_dashing = self.dash_meter > ROUNDING_TOLERANCE
        self._count_towards_turn(seconds)

    def _count_towards_turn(self, seconds: float) -> None:
        """End a turn for every card each `turn_seconds`, so that forms drain as they do in a duel."""
        self._seconds_into_turn += seconds
        if self._seconds_into_turn >= self.rules.turn_seconds:
            self._seconds_into_turn -= self.rules.turn_seconds
            self._sandbox.end_turn([self.fighter(card) for card in range(self.card_count)])
            self._settle_team()

    def _throw_bombs(self) -> None:
        """Put a bomb in the runner's lane on each row that awaits one, once that row is `throw_seconds` away."""
        rows_ahead = math.ceil(self.rules.throw_seconds * self.speed / self.rules.row_metres)
        for number in range(self.next_row, self.next_row + rows_ahead + 1):
            row = self.row(number)
            if row.awaits_bomb:
                self._replace_row(number, row.with_cell(self.lane, cells.BOMB)._replace(awaits_bomb=False))
                self.events.add(ChaseEvent(self.events.total, self.time, ChaseEventKind.BOMB_THROWN, row=number))

    # Crossing a row

    def _cross(self, row: Row) -> None:
        """Deal with everything on the row that the runner has just reached."""
        if row.section:
            self._meet_section(self.catalogue.sections[row.section])
        for lane, cell in enumerate(row.cells):
            if cell in RING_VALUES and self.reaches_rings_in(lane):
                self._collect_rings(RING_VALUES[cell])
        own_cell = row.cells[self.lane]
        if own_cell in HAZARDS:
            self._meet_hazard(own_cell)
        elif own_cell != cells.CLEAR:
            self._pick_up(own_cell)
        if row.is_checkpoint:
            self._report(ChaseEventKind.CHECKPOINT)

    def _meet_section(self, section: Section) -> None:
        """Pass through a section, or crash at it."""
        if self.can_pass(section):
            self._report(ChaseEventKind.SECTION_PASSED)
            return
        self.has_fallen = section.gap
        type_name = self.catalogue.type_name(section.needs)
        self._stop(tr("The {name} needs a {kind} type in the lead.", name=section.name.lower(), kind=type_name))

    def _collect_rings(self, value: int) -> None:
        """Gain rings, multiplied by the leader's stat. The Dash meter fills by their face value."""
        multiplied = round_down(value * self._leader_stats["ring_multiplier"])
        room_left = self.max_rings - self.rings
        gained = int(max(0, min(multiplied, room_left)))
        self._sandbox.adjust_pool(self.leader, RINGS, gained)
        if not self.is_dashing:
            self.dash_meter = min(1.0, self.dash_meter + value / self.rules.meter_rings + ROUNDING_TOLERANCE)
        self._report(ChaseEventKind.RINGS, rings=gained)

    def _pick_up(self, cell: str) -> None:
        """Take whatever is in the runner's own cell, other than ordinary rings."""
        match cell:
            case cells.RED_RING:
                self._sandbox.adjust_pool(self.leader, RED_RINGS, 1)
                self._report(ChaseEventKind.RED_RING)
            case cells.EGG:
                self._report(ChaseEventKind.EGG)
            case cells.SPRING:
                self.motion.flight = Flight(self.position, self.position + self.rules.spring_rows)
                self._report(ChaseEventKind.SPRING)
            case cells.MAGNET:
                self._magnet_until = self.time + self.rules.magnet_seconds
                self._report(ChaseEventKind.MAGNET)
            case cells.SHIELD:
                self.shields += 1
                self._report(ChaseEventKind.SHIELD_GAINED)

    def _meet_hazard(self, hazard: str) -> None:
        """Beat, clear, fly over or collide with the hazard in the runner's lane."""
        move = self.motion.move
        is_right_move = move is not None and move is HAZARDS[hazard]
        is_sliding_under_flyer = move is Move.SLIDE and hazard == cells.FLYER
        if hazard in ROBOTS and (self.is_airborne or self.is_dashing):
            self._beat_robot(hazard)
        elif is_right_move or is_sliding_under_flyer:
            self._close_gap(self.rules.clean_gap)
        elif not self.is_in_flight:
            self._collide()

    def _beat_robot(self, robot: str) -> None:
        """Take the robot off the track, and gain rings and ground for it."""
        number = self.next_row - 1
        self._replace_row(number, self.row(number).with_cell(self.lane, cells.CLEAR))
        self._collect_rings(self.rules.robot_rings)
        self._close_gap(self.rules.robot_gap)
        self._report(ChaseEventKind.ROBOT_BEATEN, is_flyer=robot == cells.FLYER)
        if self.motion.is_homing:
            self.motion.bounce(self.position)

    def _collide(self) -> None:
        """Run into a hazard. Unless the runner is protected, that costs a shield, or else rings, or else the chase."""
        if self.is_dashing:
            self._report(ChaseEventKind.SMASH)
            return
        if self.is_invulnerable:
            return
        self._invulnerable_until = self.time + self.rules.safe_seconds
        if self.shields:
            self.shields -= 1
            self._report(ChaseEventKind.SHIELD_BROKEN)
            return
        self._close_gap(-self.rules.hit_gap)
        if self.rings:
            penalty = max(self.rules.hit_rings, round_down(self.rings * self.rules.hit_share))
            lost = min(self.rings, penalty)
            self.remove_rings(lost)
            self._report(ChaseEventKind.HIT, rings=lost)
        else:
            self._stop(tr("You were hit with no rings."))

    def _close_gap(self, rows: float) -> None:
        """Gain on the quarry, if there is one. A negative number loses ground."""
        if self.pursuit:
            self.pursuit.close_gap(rows, self.position)

    def _stop(self, reason: str) -> None:
        """Crash, with a sentence that tells the player why."""
        self.crash_reason = reason
        self._report(ChaseEventKind.CRASH)

    def _report(self, kind: ChaseEventKind, *, rings: int = 0, is_flyer: bool = False) -> None:
        """Log an event as happening now, at the row that was last crossed."""
        last_row = self.next_row - 1
        self.events.add(ChaseEvent(self.events.total, self.time, kind, last_row, rings, is_flyer))
