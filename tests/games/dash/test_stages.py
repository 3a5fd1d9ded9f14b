"""The bundled stages: their chases, what lives in them, and their balance."""

from collections import Counter

import pytest

import duelkit
from duelkit.games.dash.catalogue import catalogue_of
from duelkit.games.dash.playthroughs import career, with_nothing_bought
from duelkit.games.dash.profile import Profile
from duelkit.games.dash.running.autopilot import Autopilot
from duelkit.games.dash.running.chase import Chase
from duelkit.games.dash.running.track import stage_track
from duelkit.games.dash.team import Team

PACK = duelkit.load("dash")
CATALOGUE = catalogue_of(PACK)
STAGES = CATALOGUE.stages
FIRST = Team(("sonic", "tails", "knuckles"))
SONIC, KNUCKLES = 0, 2


def chased(stage, lead, dashes=True, stumbles_every=0):
    """This card leads wherever no section needs another. A stumble opens the gap as a hit does."""
    chase = Chase(CATALOGUE, FIRST, stage_track(CATALOGUE, stage), {}, stage.quarry_speed)
    pilot = Autopilot(chase, dashes)
    while not chase.finished:
        if chase.signposted() is None:
            chase.take_lead(lead)
        pilot.steer()
        chase.run_row()
        assert not (chase.crash or chase.counts["hit"])
        if stumbles_every and chase.next_row % stumbles_every == 0:
            chase.pursuit.close(-CATALOGUE.running.hit_gap, chase.position)
    return chase


def catch(chase):
    return chase.position / len(chase.rows)


@pytest.mark.parametrize("name", STAGES)
def test_a_clean_fast_run_earns_the_best_edge_and_a_slow_or_clumsy_one_none(name):
    clean = chased(stage := STAGES[name], SONIC)
    assert 0.6 <= catch(clean) <= 0.7
    assert bool(clean.counts["throw"]) == (name != "first_steps")
    assert catch(chased(stage, KNUCKLES, dashes=False)) == pytest.approx(1)
    assert catch(chased(stage, SONIC, stumbles_every=12)) > 0.9


@pytest.mark.parametrize("name", ["first_steps", "over_and_through"])
def test_the_easy_stages_show_everything_before_the_catch(name):
    chase = chased(STAGES[name], SONIC)
    rows = stage_track(CATALOGUE, STAGES[name])[: chase.next_row]
    assert set("^=bfsm+") <= set("".join(row.cells for row in rows))


def test_each_side_stage_has_a_set_piece_and_scenes_of_its_own():
    stages = [stage for stage in STAGES.values() if stage.group in ("official", "original", "fan")]
    pieces = [CATALOGUE.tiles[stage.set_piece] for stage in stages]
    for key in ("landmark", "scenery", "road", "description", "rows"):
        assert len({getattr(piece, key) for piece in pieces if getattr(piece, key)}) == 6
    assert all(stage.before and stage.after for stage in stages)
    said = [speech.say for stage in stages for speech in (*stage.before, *stage.after)]
    assert len(set(said)) == len(said)


def test_every_robot_frees_an_animal_and_every_animal_is_in_a_robot():
    met = {(robot, name) for name, zone in CATALOGUE.zones.items() for robot in (zone.walker, zone.flyer)}
    for stage in STAGES.values():
        for foe in stage.enemies:
            met |= {(foe.unit, stage.zone), *[("tack", stage.zone)] * ("Boss" in PACK.units[foe.unit].tags)}
    zoo = Profile(CATALOGUE).zoo
    assert {zoo.free(*where) for where in sorted(met)} == set(CATALOGUE.animals)
    assert met == {(r, zone) for animal in CATALOGUE.animals.values() for r in animal.robots for zone in animal.zones}


def test_every_companion_can_be_raised():
    eggs = Counter(stage.egg for stage in STAGES.values() if stage.egg)
    assert set(eggs) == set(CATALOGUE.eggs) and eggs.total() <= 6
    forms = {egg.hatches for egg in CATALOGUE.eggs.values()} | {food.grows_into for food in CATALOGUE.foods.values()}
    assert forms | {CATALOGUE.gardening.even_diet} == set(CATALOGUE.companions)


def test_the_new_signs_arrive_late_in_story():
    profile = Profile(CATALOGUE)
    for stage in list(STAGES.values())[:5]:
        assert profile.is_locked("bramble") and profile.is_locked("drizzle")
        signs = {PACK.rules.unit_fields[foe.unit]["sign"] for foe in stage.enemies}
        assert bool(signs & {"vine", "rain"}) == (stage.id == "warm_front")
        profile.cleared.append(stage.id)
    assert not (profile.is_locked("bramble") or profile.is_locked("drizzle"))


@pytest.mark.parametrize("seed", range(5))
def test_the_first_option_wins_at_most_five_stages(seed):
    won = [visit.stop for visit in with_nothing_bought(CATALOGUE, seed, "first") if visit.won and visit.stop in STAGES]
    assert "first_steps" in won and len(won) <= 5


def test_the_planner_finishes_story_on_what_it_earns():
    last = career(CATALOGUE, 0, "planner")[-1]
    assert (last.step, last.won) == (6, True)
