import random

import pytest

import duelkit
from duelkit.games.dash.attempt import EndlessRun
from duelkit.games.dash.catalogue import catalogue_of
from duelkit.games.dash.profile import Profile
from duelkit.games.dash.running.autopilot import Autopilot
from duelkit.games.dash.running.chase import Chase
from duelkit.games.dash.running.solver import JUMP, SLIDE, Route, Row, tile_fault
from duelkit.games.dash.running.track import TrackPlan, lay_track, stage_track
from duelkit.games.dash.team import Team

PACK = duelkit.load("dash")
CATALOGUE = catalogue_of(PACK)
FIRST = Team(("sonic", "tails", "knuckles"))
TYPES = ("speed", "fly", "power")


def chase(*rows, team=FIRST, quarry=None, **pools):
    track = [Row(section=row) if row in CATALOGUE.sections else Row(row) for row in rows]
    return Chase(CATALOGUE, Team((team,)) if isinstance(team, str) else team, track + [Row()] * 60, pools, quarry)


def run(running, rows=1):
    for _ in range(rows):
        running.run_row()
    return running


@pytest.mark.parametrize(
    ("card", "cell", "rings"),
    [
        ("sonic", "o", 1),
        ("tails", "o", 1),
        ("tails", "1", 12),
        ("filch", "o", 2),
        ("mooring", "5", 115),
        ("sonic", "3", 30),
    ],
)
def test_the_ring_multiplier_rounds_down(card, cell, rings):
    assert run(chase(f".{cell}.", team=card)).rings == rings


@pytest.mark.parametrize(
    ("cell", "move", "hit"),
    [("^", JUMP, 0), ("^", SLIDE, 1), ("=", SLIDE, 0), ("=", JUMP, 1), ("#", JUMP, 1), ("#", None, 1)],
)
def test_hazards_cost_rings_and_with_none_end_the_game(cell, move, hit):
    for rings, left in ((100, 75), (3, 0), (0, 0)):
        running = chase(cell * 3, rings=rings)
        if move:
            running.start_move(move)
        run(running)
        assert (running.rings, bool(running.crash)) == (left if hit else rings, bool(hit and not rings))


@pytest.mark.parametrize("section", ["loop", "pit", "wall"])
def test_only_the_leaders_types_count(section):
    passed = []
    for card in range(3):
        running = chase(section, rings=99)
        running.take_lead(card)
        passed.append(not run(running).crash)
    assert passed == [section == name for name in ("loop", "pit", "wall")]
    assert run(chase(section, team="mooring")).crash
    assert bool(run(chase(section, team="kiln")).crash) == (section == "loop")


def test_a_dash_needs_a_full_meter_multiplies_speed_and_stops_all_harm():
    running = run(chase(".5.", ".3.", "###", "pit", team="sonic"))
    running.dash()
    assert not running.dashing
    run(running).dash()
    started = running.time
    assert running.speed == pytest.approx(24 * 1.6)
    while running.dashing:
        running.run_for(0.01)
    assert (running.rings, running.crash, running.speed) == (80, "", 24)
    assert running.time - started == pytest.approx(4, abs=0.02)


def test_a_card_waits_for_its_cooldown_but_a_swap_within_one_does_not():
    running = chase(team=Team(("sonic", "detectives")))
    running.take_lead(1)
    names = []
    for _ in range(3):
        running.swap()
        names.append(running.leader.unit)
    assert names == ["vector", "samara", "espio"]
    for seconds, lead in ((2.4, 1), (0.15, 0)):
        running.run_for(seconds)
        running.take_lead(0)
        assert running.lead == lead


def test_a_red_ring_continues_past_the_obstacle():
    running = run(chase("pit", red_rings=1))
    running.use_continue()
    assert (run(running, 5).crash, running.red_rings) == ("", 0)
    running = run(chase("pit"))
    running.use_continue()
    assert running.crash


def test_a_form_in_the_chase_needs_pays_and_drains_rings():
    poor = chase(rings=49)
    poor.transform()
    assert (poor.leader.name, poor.rings) == ("Sonic", 49)
    running, seen = chase(rings=50), []
    running.transform()
    assert running.speed == pytest.approx(24 * 1.2)
    for _ in range(6):
        seen.append((running.rings, running.leader.name))
        running.run_for(2.01)
    assert seen == [*((rings, "Super Sonic") for rings in (40, 32, 24, 16, 8)), (0, "Sonic")]


def test_passives_and_goods_touch_the_chase():
    assert chase(team=Team(("knuckles",), ("sonic",))).speed == pytest.approx(21)
    assert chase(team=Team(("knuckles", "sonic"))).speed == 20
    running = run(chase("o.o", "###", team=Team(("sonic",), goods=("magnet", "shield", "battery"))), 2)
    assert (running.rings, running.crash, running.meter) == (2, "", 1)


def test_a_jump_pressed_just_before_landing_is_kept():
    running = chase("^^^", "^^^")
    running.start_move(JUMP)
    run(running).start_move(JUMP)
    assert not run(running).crash


def test_a_tile_with_nowhere_to_land_is_refused():
    assert "no way through" in tile_fault(["^^^", "^^^"])
    assert "row 1" in tile_fault(["ab"])
    assert not Route([Row(), Row("###")]).passable()


@pytest.mark.parametrize("first_seed", range(0, 500, 250))
def test_five_hundred_tracks_are_run_without_a_hit_at_the_slowest_and_fastest_speeds(first_seed):
    for seed in range(first_seed, first_seed + 250):
        rows = lay_track(CATALOGUE, list(CATALOGUE.tiles.values()), TYPES, 90, seed, TrackPlan(bombs=12, winding=50))
        assert sum(bool(row.section) for row in rows) >= 3
        for pace in (0.75, 100):  # below the slowest card, and capped at the top speed
            running = Chase(CATALOGUE, Team(("sonic", "kiln")), rows, {}, quarry_speed=999)
            running.pace, kinds = pace, set()
            running.listener = lambda happening, kinds=kinds: kinds.add(happening.kind)
            Autopilot(running, dashes=False).run()
            assert running.finished
            assert not kinds & {"hit", "shield", "crash", "dash"}


def test_a_section_is_signposted_two_seconds_ahead_at_top_speed():
    running = chase(*["..."] * 40, "loop")
    running.pace = 100
    while running.signposted() is None:
        running.run_for(1 / 240)
    seen = running.time
    assert run(running, 41 - running.next_row).time - seen >= 2


def test_the_same_inputs_give_the_same_run_at_any_frame_rate():
    def play(rate):
        running = Chase(CATALOGUE, FIRST, stage_track(CATALOGUE, CATALOGUE.stages["meltdown"]), {"red_rings": 99}, 30)
        controls = [lambda: running.steer(-1), lambda: running.steer(1), running.dash, running.transform]
        controls += [running.jump, lambda: running.start_move(SLIDE), lambda: running.take_lead(1)]
        chooser, story = random.Random(1), []
        running.listener = story.append
        for _ in range(15 * 40):
            running.use_continue()
            chooser.choice(controls)()
            for _ in range(rate // 15):
                running.run_for(1 / rate)
        return story, running.position, running.rings, running.pursuit.gap

    assert play(15) == play(60) == play(240)
    assert {"hit", "ring", "crash"} <= {happening.kind for happening in play(60)[0]}


def test_the_endless_run_banks_at_checkpoints_and_keeps_a_best():
    endless = EndlessRun(profile := Profile(CATALOGUE), FIRST, 1)
    pilot = Autopilot(endless.chase)
    while endless.leg < 20:
        assert (profile.wallet["rings"] > 0) == (endless.leg > 0) and not endless.chase.crash
        pilot.steer()
        endless.chase.run_row()
    assert (profile.wallet["rings"], profile.best_distance, endless.chase.rings) == (
        endless.banked,
        endless.distance,
        1,
    )
    assert len(endless.chase.rows) < 350


def caught_at(running):
    while not (running.finished or running.crash):
        running.run_row()
    return running.next_row


def test_speed_and_dashing_close_the_gap_and_a_hit_opens_it():
    plain = caught_at(chase("...", team="sonic", quarry=18, rings=50))
    dashing = chase("...", team="sonic", quarry=18)
    dashing.meter = 1
    dashing.dash()
    assert caught_at(dashing) < plain < caught_at(chase(".#.", team="sonic", quarry=18, rings=50))
    assert caught_at(chase("...", team="knuckles", quarry=18)) == 61  # only cornered


def test_the_quarry_is_never_caught_before_a_red_ring_an_egg_or_the_set_piece():
    for stage in CATALOGUE.stages.values():
        rows = stage_track(CATALOGUE, stage, has_egg=bool(stage.egg))
        running = Chase(CATALOGUE, FIRST, rows, {}, quarry_speed=1)
        Autopilot(running).run()
        found = (running.counts["red_ring"], running.counts["egg"], running.counts["hit"], running.pursuit.is_caught)
        assert found[:3] == (stage.red_rings, bool(stage.egg), 0), stage.id
        assert not any(row.tile and row.tile.landmark for row in rows[running.next_row :]), stage.id


def test_a_bomb_is_thrown_into_the_runners_lane_in_good_time():
    running = Chase(CATALOGUE, FIRST, [*[Row()] * 20, Row(volley=True), *[Row()] * 40], {"rings": 50}, 30)
    running.steer(1)
    while not running.counts["throw"]:
        running.run_for(1 / 60)
    thrown = running.time
    assert running.rows[20].cells == "..*"
    assert (run(running, 21 - running.next_row).counts["hit"], running.time - thrown >= 1) == (1, True)


@pytest.mark.parametrize(
    ("cell", "move", "outcome"),
    [("b", JUMP, "robot"), ("b", SLIDE, "hit"), ("b", None, "hit"), ("f", JUMP, "robot"), ("f", SLIDE, None)],
)
def test_robots(cell, move, outcome):
    running = chase(f".{cell}.", rings=50)
    move and running.start_move(move)
    assert {kind for kind in ("robot", "hit") if run(running).counts[kind]} == {outcome} - {None}


def test_a_second_jump_homes_in_along_a_chain_and_over_what_is_between():
    running = chase("#..", "f..", "...", ".f.", rings=50)
    running.jump(), running.jump()
    run(running, 2).jump()
    assert (run(running, 2).counts["robot"], running.counts["hit"], running.lane) == (2, 0, 1)


def test_a_spring_a_magnet_and_a_shield():
    assert run(chase(".s.", "###", "^^^", rings=5), 3).counts["hit"] == 0
    assert run(chase(".m.", "1.1", team="sonic"), 2).rings == 20
    shielded = run(chase(".+.", "###", rings=5), 2)
    assert (shielded.rings, shielded.counts["shield"]) == (5, 1)


def test_a_pit_is_fallen_into():
    assert [run(chase(section, team="tenon")).has_fallen for section in ("pit", "loop")] == [True, False]
