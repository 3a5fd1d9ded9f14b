"""The bundled stages: their chases, what lives in them, and their balance."""

import pytest
from games.dash.common import CATALOGUE, PACK, STARTING_TEAM

from duelkit.games.dash.playthroughs import play_career, play_line_ups
from duelkit.games.dash.profile import Profile
from duelkit.games.dash.running.autopilot import Autopilot
from duelkit.games.dash.running.chase import Chase
from duelkit.games.dash.running.events import ChaseEventKind
from duelkit.games.dash.running.track import stage_track

STAGES = CATALOGUE.stages
SIDE_STAGES = [stage for stage in STAGES.values() if stage.group in ("official", "original", "fan")]
SONIC = STARTING_TEAM.main.index("sonic")
KNUCKLES = STARTING_TEAM.main.index("knuckles")


def run_stage(stage, lead_card, *, uses_dash=True, rows_per_stumble=None):
    """A stage's finished chase, with this card in the lead wherever no section needs another.

    A stumble opens the gap as a hit does.
    """
    chase = Chase(CATALOGUE, STARTING_TEAM, stage_track(CATALOGUE, stage), pools={}, quarry_speed=stage.quarry_speed)
    autopilot = Autopilot(chase, uses_dash=uses_dash)
    while not chase.is_finished:
        if chase.signposted_row() is None:
            chase.give_lead_to(lead_card)
        autopilot.steer()
        chase.run_row()
        assert not chase.crash_reason
        assert not chase.events.counts[ChaseEventKind.HIT]
        if rows_per_stumble and chase.next_row % rows_per_stumble == 0:
            chase.pursuit.close_gap(-CATALOGUE.chase_rules.hit_gap, chase.position)
    return chase


def share_of_track_run(chase):
    """How much of its track a finished chase took, from 0 to 1."""
    return chase.position / len(chase.rows)


@pytest.mark.parametrize("stage_id", STAGES)
def test_a_clean_fast_run_earns_the_best_edge_and_a_slow_or_clumsy_one_none(stage_id):
    stage = STAGES[stage_id]
    assert 0.6 <= share_of_track_run(run_stage(stage, SONIC)) <= 0.7
    assert share_of_track_run(run_stage(stage, KNUCKLES, uses_dash=False)) == pytest.approx(1)
    assert share_of_track_run(run_stage(stage, SONIC, rows_per_stumble=12)) > 0.9


@pytest.mark.parametrize("stage_id", STAGES)
def test_bombs_are_thrown_in_every_stage_but_the_first(stage_id):
    bombs = run_stage(STAGES[stage_id], SONIC).events.counts[ChaseEventKind.BOMB_THROWN]
    assert (bombs > 0) == (stage_id != "first_steps")


@pytest.mark.parametrize("stage_id", ["first_steps", "over_and_through"])
def test_the_easy_stages_show_everything_before_the_catch(stage_id):
    stage = STAGES[stage_id]
    rows_run = stage_track(CATALOGUE, stage)[: run_stage(stage, SONIC).next_row]
    assert set("^=bfsm+") <= set("".join(row.cells for row in rows_run))


@pytest.mark.parametrize("key", ["landmark", "scenery", "road", "description", "rows"])
def test_each_side_stage_has_a_set_piece_of_its_own(key):
    values = [getattr(CATALOGUE.tiles[stage.set_piece], key) for stage in SIDE_STAGES]
    assert all(values)
    assert len(set(values)) == 6


def test_each_side_stage_has_scenes_of_its_own():
    lines = []
    for stage in SIDE_STAGES:
        assert stage.before
        assert stage.after
        lines += [speech.say for speech in (*stage.before, *stage.after)]
    assert len(set(lines)) == len(lines)


def robots_by_zone():
    """Each pair of a robot and a zone in which the player can beat it."""
    pairs = set()
    for zone in CATALOGUE.zones.values():
        pairs.add((zone.walker, zone.id))
        pairs.add((zone.flyer, zone.id))
    for stage in STAGES.values():
        for enemy in stage.enemies:
            pairs.add((enemy.unit, stage.zone))
            if "Boss" in PACK.units[enemy.unit].tags:
                pairs.add(("tack", stage.zone))  # which every boss calls for
    return pairs


def test_beating_each_robot_once_frees_every_animal():
    zoo = Profile(CATALOGUE).zoo
    freed = {zoo.free_animal(robot_id, zone_id) for robot_id, zone_id in sorted(robots_by_zone())}
    assert freed == set(CATALOGUE.animals)


def test_the_zoo_book_names_exactly_the_robots_that_can_be_met():
    named = set()
    for animal in CATALOGUE.animals.values():
        for zone_id in animal.zones:
            named.update((robot_id, zone_id) for robot_id in animal.robots)
    assert named == robots_by_zone()


def test_every_companion_can_be_raised():
    eggs_on_tracks = [stage.egg for stage in STAGES.values() if stage.egg]
    assert set(eggs_on_tracks) == set(CATALOGUE.eggs)
    assert len(eggs_on_tracks) <= 6
    young_forms = {egg.hatches for egg in CATALOGUE.eggs.values()}
    adult_forms = {food.grows_into for food in CATALOGUE.foods.values()} | {CATALOGUE.gardening.even_diet}
    assert young_forms | adult_forms == set(CATALOGUE.companions)


def test_vine_and_rain_arrive_with_the_fifth_stage_of_story():
    profile = Profile(CATALOGUE)
    for stage in list(STAGES.values())[:5]:
        assert profile.is_locked("bramble")
        assert profile.is_locked("drizzle")
        signs = {PACK.rules.unit_fields[enemy.unit]["sign"] for enemy in stage.enemies}
        assert bool(signs & {"vine", "rain"}) == (stage.id == "warm_front")
        profile.cleared_stages.append(stage.id)
    assert not profile.is_locked("bramble")
    assert not profile.is_locked("drizzle")


@pytest.mark.parametrize("seed", range(5))
def test_the_first_option_wins_at_most_five_stages(seed):
    with_starting_team = [fight for fight in play_line_ups(CATALOGUE, seed, "first") if fight.place_id in STAGES]
    stages_won = [fight.place_id for fight in with_starting_team if fight.won]
    assert "first_steps" in stages_won
    assert len(stages_won) <= 5


def test_the_planner_finishes_story_on_what_it_earns():
    last_fight = play_career(CATALOGUE, seed=0, agent="planner")[-1]
    assert last_fight.step == 6
    assert last_fight.won
