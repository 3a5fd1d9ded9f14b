"""The model of the chase, on short hand-made tracks and on generated ones."""

import random
from functools import partial
from typing import NamedTuple

import pytest
from games.dash.common import CATALOGUE, STARTING_TEAM

from duelkit.games.dash.attempt import EndlessRun
from duelkit.games.dash.profile import Profile
from duelkit.games.dash.running.autopilot import Autopilot
from duelkit.games.dash.running.cells import EMPTY_ROW, MIDDLE_LANE, Move, Row
from duelkit.games.dash.running.chase import Chase
from duelkit.games.dash.running.events import ChaseEventKind
from duelkit.games.dash.running.solver import Route, find_tile_fault
from duelkit.games.dash.running.track import TrackPlan, lay_track, stage_track
from duelkit.games.dash.team import Team

SONICS_SPEED = 24
CLEAR_ROWS_AT_END = 60
ABOVE_TOP_SPEED = 100  # as a pace


def alone(card_id):
    """A team of one card."""
    return Team((card_id,))


def chase_over(*rows, team=STARTING_TEAM, quarry_speed=None, **pools) -> Chase:
    """A chase over these rows, each given as its cells or as a section's id, and then over a long clear stretch."""
    track = [Row(section=row) if row in CATALOGUE.sections else Row(row) for row in rows]
    return Chase(CATALOGUE, team, track + [EMPTY_ROW] * CLEAR_ROWS_AT_END, pools, quarry_speed)


def run_rows(chase: Chase, count=1) -> Chase:
    """Run a chase on for some rows, touching no control, and return it."""
    for _ in range(count):
        chase.run_row()
    return chase


@pytest.mark.parametrize(
    ("card_id", "cell", "rings"),
    [
        ("sonic", "o", 1),
        ("tails", "o", 1),
        ("tails", "1", 12),
        ("filch", "o", 2),
        ("mooring", "5", 115),
        ("sonic", "3", 30),
    ],
)
def test_the_ring_multiplier_rounds_down(card_id, cell, rings):
    assert run_rows(chase_over(f".{cell}.", team=alone(card_id))).rings == rings


def cross_with(move, row, rings) -> Chase:
    """A chase that has just crossed one row, with this move or with none."""
    chase = chase_over(row, rings=rings)
    if move:
        chase.start_move(move)
    return run_rows(chase)


@pytest.mark.parametrize("rings", [100, 3, 0])
@pytest.mark.parametrize(("row", "move"), [("^^^", Move.JUMP), ("===", Move.SLIDE)])
def test_the_right_move_passes_a_hazard(row, move, rings):
    chase = cross_with(move, row, rings)
    assert chase.rings == rings
    assert not chase.crash_reason


@pytest.mark.parametrize(("rings", "rings_left", "crashes"), [(100, 75, False), (3, 0, False), (0, 0, True)])
@pytest.mark.parametrize(("row", "move"), [("^^^", Move.SLIDE), ("===", Move.JUMP), ("###", Move.JUMP), ("###", None)])
def test_a_hit_costs_rings_and_with_none_ends_the_game(row, move, rings, rings_left, crashes):
    chase = cross_with(move, row, rings)
    assert chase.rings == rings_left
    assert bool(chase.crash_reason) == crashes


@pytest.mark.parametrize(("section", "able_unit"), [("loop", "sonic"), ("pit", "tails"), ("wall", "knuckles")])
def test_only_the_leaders_types_count(section, able_unit):
    for card, unit_id in enumerate(STARTING_TEAM.main):
        chase = chase_over(section, rings=99)
        chase.give_lead_to(card)
        has_passed = not run_rows(chase).crash_reason
        assert has_passed == (unit_id == able_unit)


@pytest.mark.parametrize("section", ["loop", "pit", "wall"])
def test_a_unit_with_no_type_passes_no_section(section):
    assert run_rows(chase_over(section, team=alone("mooring"))).crash_reason


@pytest.mark.parametrize(("section", "crashes"), [("loop", True), ("pit", False), ("wall", False)])
def test_a_unit_with_two_types_passes_two_sections(section, crashes):
    assert bool(run_rows(chase_over(section, team=alone("kiln"))).crash_reason) == crashes


def test_a_dash_needs_a_full_meter_multiplies_speed_and_stops_all_harm():
    chase = chase_over(".5.", ".3.", "###", "pit", team=alone("sonic"))
    chase.run_row()
    chase.dash()
    assert not chase.is_dashing
    chase.run_row()
    chase.dash()
    assert chase.speed == pytest.approx(SONICS_SPEED * 1.6)

    started = chase.time
    while chase.is_dashing:
        chase.run_for(0.01)
    assert chase.time - started == pytest.approx(4, abs=0.02)
    assert chase.rings == 80
    assert not chase.crash_reason
    assert chase.speed == SONICS_SPEED


def test_a_card_waits_for_its_cooldown_but_a_swap_within_one_does_not():
    chase = chase_over(team=Team(("sonic", "detectives")))
    chase.give_lead_to(1)
    for next_unit in ("vector", "samara", "espio"):
        chase.swap_partner()
        assert chase.leader.unit == next_unit

    chase.run_for(2.4)
    chase.give_lead_to(0)
    assert chase.lead_card == 1
    chase.run_for(0.15)
    chase.give_lead_to(0)
    assert chase.lead_card == 0


def test_a_red_ring_continues_past_the_obstacle():
    chase = run_rows(chase_over("pit", red_rings=1))
    chase.continue_after_crash()
    run_rows(chase, 5)
    assert not chase.crash_reason
    assert chase.red_rings == 0


def test_there_is_no_continuing_without_a_red_ring():
    chase = run_rows(chase_over("pit"))
    chase.continue_after_crash()
    assert chase.crash_reason


def test_a_form_in_the_chase_needs_fifty_rings():
    chase = chase_over(rings=49)
    chase.transform()
    assert chase.leader.name == "Sonic"
    assert chase.rings == 49


def test_a_form_in_the_chase_is_faster_and_drains_rings_until_it_ends():
    chase = chase_over(rings=50)
    chase.transform()
    assert chase.speed == pytest.approx(SONICS_SPEED * 1.2)
    for rings in (40, 32, 24, 16, 8):
        assert chase.rings == rings
        assert chase.leader.name == "Super Sonic"
        chase.run_for(2.01)
    assert chase.rings == 0
    assert chase.leader.name == "Sonic"


def test_a_passive_works_in_the_chase_from_its_own_grid():
    assert chase_over(team=Team(main=("knuckles",), support=("sonic",))).speed == pytest.approx(21)
    assert chase_over(team=Team(main=("knuckles", "sonic"))).speed == 20


def test_goods_work_in_the_chase():
    team = Team(("sonic",), goods=("magnet", "shield", "battery"))
    chase = run_rows(chase_over("o.o", "###", team=team), 2)
    assert chase.rings == 2
    assert not chase.crash_reason
    assert chase.dash_meter == 1


def test_a_jump_pressed_just_before_landing_is_kept():
    chase = chase_over("^^^", "^^^")
    for _ in range(2):
        chase.start_move(Move.JUMP)
        chase.run_row()
    assert not chase.crash_reason


def test_a_tile_with_nowhere_to_land_is_refused():
    assert "no way through" in find_tile_fault(["^^^", "^^^"])


def test_a_malformed_row_of_a_tile_is_named():
    assert "row 1" in find_tile_fault(["ab"])


def test_a_row_of_boulders_has_no_route():
    assert not Route([EMPTY_ROW, Row("###")]).is_passable()


@pytest.mark.parametrize("seeds", [range(250), range(250, 500)])
def test_five_hundred_tracks_are_run_without_a_hit_at_the_slowest_and_fastest_speeds(seeds):
    every_tile = list(CATALOGUE.tiles.values())
    plan = TrackPlan(every_tile, ("speed", "fly", "power"), min_rows=90, rows_between_bombs=12, winding=50)
    below_slowest_card = 0.75
    forbidden = {ChaseEventKind.HIT, ChaseEventKind.SHIELD_BROKEN, ChaseEventKind.CRASH, ChaseEventKind.DASH}
    for seed in seeds:
        rows = lay_track(CATALOGUE, plan, seed)
        assert len([row for row in rows if row.section]) >= 3
        for pace in (below_slowest_card, ABOVE_TOP_SPEED):
            chase = Chase(CATALOGUE, Team(("sonic", "kiln")), rows, pools={}, quarry_speed=999)
            chase.pace = pace
            Autopilot(chase, uses_dash=False).run()
            assert chase.is_finished
            assert forbidden.isdisjoint(chase.events.counts)


def test_a_section_is_signposted_two_seconds_ahead_at_top_speed():
    approach = ["..."] * 40
    chase = chase_over(*approach, "loop")
    chase.pace = ABOVE_TOP_SPEED
    while chase.signposted_row() is None:
        chase.run_for(1 / 240)
    sign_seen_at = chase.time
    run_rows(chase, len(approach) + 1 - chase.next_row)
    assert chase.time - sign_seen_at >= 2


class Ending(NamedTuple):
    """What a chase came to."""

    events: list
    position: float
    rings: int
    gap: float


def mash_controls(frames_per_second):
    """Play 40 seconds of a hard stage at this frame rate, with the same 15 random presses a second every time."""
    presses_per_second = 15
    track = stage_track(CATALOGUE, CATALOGUE.stages["meltdown"])
    chase = Chase(CATALOGUE, STARTING_TEAM, track, {"red_rings": 99}, quarry_speed=30)
    controls = [
        partial(chase.steer, -1),
        partial(chase.steer, 1),
        chase.dash,
        chase.transform,
        chase.jump,
        partial(chase.start_move, Move.SLIDE),
        partial(chase.give_lead_to, 1),
    ]
    chooser = random.Random(1)
    events = []
    chase.events.listener = events.append
    for _ in range(40 * presses_per_second):
        chase.continue_after_crash()
        press = chooser.choice(controls)
        press()
        for _ in range(frames_per_second // presses_per_second):
            chase.run_for(1 / frames_per_second)
    return Ending(events, chase.position, chase.rings, chase.pursuit.gap)


def test_the_same_inputs_give_the_same_run_at_any_frame_rate():
    usual = mash_controls(frames_per_second=60)
    assert mash_controls(frames_per_second=15) == usual
    assert mash_controls(frames_per_second=240) == usual
    assert {ChaseEventKind.HIT, ChaseEventKind.RINGS, ChaseEventKind.CRASH} <= {event.kind for event in usual.events}


def test_the_endless_run_banks_at_checkpoints_and_keeps_a_best():
    profile = Profile(CATALOGUE)
    run = EndlessRun(profile, STARTING_TEAM, seed=1)
    autopilot = Autopilot(run.chase)
    while run.leg < 20:
        assert (profile.wallet["rings"] > 0) == (run.leg > 0)
        assert not run.chase.crash_reason
        autopilot.steer()
        run.chase.run_row()
    assert profile.wallet["rings"] == run.rings_banked
    assert profile.best_distance == run.distance
    assert run.chase.rings == 1
    assert len(run.chase.rows) < 350  # the rows behind it are dropped


def rows_until_caught(chase: Chase):
    """How many rows a chase lasts if no control is touched."""
    while chase.is_running:
        chase.run_row()
    return chase.next_row


def test_dashing_closes_the_gap_and_a_hit_opens_it():
    plain = chase_over("...", team=alone("sonic"), quarry_speed=18, rings=50)
    stumbling = chase_over(".#.", team=alone("sonic"), quarry_speed=18, rings=50)
    with_dash = chase_over("...", team=alone("sonic"), quarry_speed=18)
    with_dash.dash_meter = 1
    with_dash.dash()
    assert rows_until_caught(with_dash) < rows_until_caught(plain) < rows_until_caught(stumbling)


def test_a_slow_leader_only_corners_the_quarry_where_the_track_ends():
    chase = chase_over("...", team=alone("knuckles"), quarry_speed=18)
    assert rows_until_caught(chase) == 1 + CLEAR_ROWS_AT_END


@pytest.mark.parametrize("stage", CATALOGUE.stages.values(), ids=CATALOGUE.stages)
def test_the_quarry_is_never_caught_before_a_red_ring_an_egg_or_the_set_piece(stage):
    rows = stage_track(CATALOGUE, stage, has_egg=bool(stage.egg))
    chase = Chase(CATALOGUE, STARTING_TEAM, rows, pools={}, quarry_speed=1)
    Autopilot(chase).run()
    assert chase.events.counts[ChaseEventKind.RED_RING] == stage.red_rings
    assert chase.events.counts[ChaseEventKind.EGG] == (1 if stage.egg else 0)
    assert chase.events.counts[ChaseEventKind.HIT] == 0
    assert not any(row.set_piece for row in rows[chase.next_row :])


def test_a_bomb_is_thrown_into_the_runners_lane_in_good_time():
    bomb_row = 20
    track = [EMPTY_ROW] * bomb_row + [Row(awaits_bomb=True)] + [EMPTY_ROW] * 40
    chase = Chase(CATALOGUE, STARTING_TEAM, track, {"rings": 50}, quarry_speed=30)
    chase.steer(1)
    while not chase.events.counts[ChaseEventKind.BOMB_THROWN]:
        chase.run_for(1 / 60)
    thrown_at = chase.time
    assert chase.rows[bomb_row].cells == "..*"
    run_rows(chase, bomb_row + 1 - chase.next_row)
    assert chase.events.counts[ChaseEventKind.HIT] == 1
    assert chase.time - thrown_at >= 1


@pytest.mark.parametrize(
    ("row", "move", "robots_beaten", "hits"),
    [
        (".b.", Move.JUMP, 1, 0),
        (".b.", Move.SLIDE, 0, 1),
        (".b.", None, 0, 1),
        (".f.", Move.JUMP, 1, 0),
        (".f.", Move.SLIDE, 0, 0),
    ],
)
def test_a_jump_beats_any_robot_and_a_slide_passes_only_under_a_flyer(row, move, robots_beaten, hits):
    counts = cross_with(move, row, rings=50).events.counts
    assert counts[ChaseEventKind.ROBOT_BEATEN] == robots_beaten
    assert counts[ChaseEventKind.HIT] == hits


def test_a_second_jump_homes_in_along_a_chain_and_over_what_is_between():
    chase = chase_over("#..", "f..", "...", ".f.", rings=50)
    chase.jump()
    chase.jump()
    run_rows(chase, 2)
    chase.jump()
    run_rows(chase, 2)
    assert chase.events.counts[ChaseEventKind.ROBOT_BEATEN] == 2
    assert chase.events.counts[ChaseEventKind.HIT] == 0
    assert chase.lane == MIDDLE_LANE


def test_a_spring_carries_the_runner_over_hazards():
    chase = run_rows(chase_over(".s.", "###", "^^^", rings=5), 3)
    assert chase.events.counts[ChaseEventKind.HIT] == 0


def test_a_magnet_draws_in_the_rings_of_other_lanes():
    assert run_rows(chase_over(".m.", "1.1", team=alone("sonic")), 2).rings == 20


def test_a_shield_takes_a_hit():
    chase = run_rows(chase_over(".+.", "###", rings=5), 2)
    assert chase.rings == 5
    assert chase.events.counts[ChaseEventKind.SHIELD_BROKEN] == 1


def test_a_pit_is_fallen_into_and_a_loop_is_not():
    assert run_rows(chase_over("pit", team=alone("tenon"))).has_fallen
    assert not run_rows(chase_over("loop", team=alone("tenon"))).has_fallen
