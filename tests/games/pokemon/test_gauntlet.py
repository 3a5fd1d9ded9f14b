"""The Gauntlet, which is the Pokémon game's campaign, and the rules that only it uses."""

import json
from collections import Counter

import pytest
from playing import keenest_pick, menu_labels, pick, skip_to_question
from support import ROOT, act, cli, events_of_kind, offered_actions, stage_battle

import duelkit
from duelkit.agents import decide
from duelkit.campaign.autoplay.playthrough import play_through
from duelkit.campaign.run import Run
from duelkit.campaign.tasks import CONCLUDE, Choice, Task
from duelkit.games.pokemon import Charmander, Game, Pokemon, Trainer
from duelkit.storage.saved_runs import open_run

PACK = duelkit.load("pokemon")
WORLD = PACK.world
RELEASED = ROOT / "tests" / "released" / "format_1"
IDLE = {"unit": "mystifin", "actions": ["recover"]}


def begin_run(seed, team=(), level=50):
    """A run that has picked Squirtle and then, if a team is given, swapped its party for those species."""
    run = Run.begin(WORLD, seed)
    run.choose(Choice("start", "squirtle"))
    if team:
        run.party.team = [run.create_character(unit_id, level) for unit_id in team]
    return run


def jump_to(run: Run, place):
    """Drop whatever a run was doing and enter a place, returning the run."""
    run.battle = None
    run.tasks = [Task("enter", place)]
    run.advance()
    return run


def test_thirty_species_cover_every_type():
    assert len(PACK.units) == 30
    assert set().union(*(unit.types for unit in PACK.units.values())) == set(PACK.rules.book.types)


def test_every_species_has_an_ability_and_can_be_met_in_the_wild():
    wild_tags = set()
    for encounter in WORLD.encounters.values():
        if "wild" in encounter.traits:
            wild_tags.update(member.tag for member in encounter.team)
    for unit in PACK.units.values():
        assert unit.traits, unit.id
        assert wild_tags & set(unit.tags), unit.id


def test_a_battle_outside_the_gauntlet_has_no_abilities_held_items_or_secrets():
    match = Trainer("Ash", [Charmander()]).battle(Trainer("Gary", [Pokemon("drizzlug")]))
    scenarios = [PACK.battle(scenario_id, 3) for scenario_id in ("classic", "mirror", "benchmark")]
    for battle in (match, *scenarios):
        assert not any(fighter.traits for fighter in battle.fighters)
        seen_units = [fighter.unit for fighter in battle.observe(0).fighters]
        assert seen_units == [fighter.unit for fighter in battle.fighters]


def test_a_battle_in_the_gauntlet_has_abilities_and_hides_the_foes_bench():
    battle = jump_to(begin_run(seed=1), "crags_bandit").battle
    assert battle.fighters[0].derived.traits.keys() == {"torrent", "devotion"}
    assert "duskwyrm" not in [fighter.unit for fighter in battle.observe(0).fighters if fighter]


def test_no_two_seeds_have_the_same_map():
    maps = [jump_to(begin_run(seed), "vale").story.chart for seed in range(20)]
    layouts = {tuple(stop.place for stop in region_map.stops) for region_map in maps}
    assert len(layouts) == 20
    assert {layout[-1] for layout in layouts} == {"vale_shepherd", "vale_beekeeper"}


def circumstances_of(battle):
    """The weather, and "sleep" if the player's active Pokémon is asleep."""
    circumstances = [condition.trait for condition in battle.observe(0).places if condition.side is None]
    if battle.fighters[battle.field[0]].stacks("sleep"):
        circumstances.append("sleep")
    return circumstances


def fight_and_watch_foes(run: Run):
    """Play a run's battle to its end, and return what the foes were seen to do.

    That is each move ("thunder"), each move with each circumstance that it was used in ("thunder+rain"), and each
    trait that hurt the party ("hurt+poison").
    """
    battle = run.battle
    agents = run.agents("greedy")
    tactics = set()
    while battle.request:
        circumstances = circumstances_of(battle)
        events = battle.choose(decide(battle, agents))
        for use in events_of_kind(events, "used"):
            if battle.fighters[use.actor].side == 1:
                tactics.add(use.action)
                tactics.update(f"{use.action}+{circumstance}" for circumstance in circumstances)
        for damage in events_of_kind(events, "damaged"):
            if damage.by_trait and battle.fighters[damage.target].side == 0:
                tactics.add(f"hurt+{damage.cause}")
    return tactics


@pytest.mark.parametrize(
    ("leader", "level", "plan"),
    [
        ("vale_shepherd", 13, ["yawn", "calm_mind+sleep"]),
        ("vale_beekeeper", 13, ["poison_powder", "hurt+poison", "venoshock"]),
        ("coast_keeper", 22, ["water_pulse+rain", "thunder+rain", "hurricane+rain"]),
        ("coast_lifeguard", 22, ["flame_burst+sun"]),
        ("crags_bandit", 34, ["stealth_rock", "hurt+sharp_rocks", "switch"]),
        ("crags_mason", 34, ["hurt+sand"]),
    ],
)
def test_a_leader_plays_each_part_of_its_plan_in_most_battles(leader, level, plan):
    team = ["hamstash", "squirtle", "galewren", "frostoat"]
    battles_with_tactic = Counter()
    for seed in range(10):
        run = jump_to(begin_run(seed, team=team, level=level), leader)
        battles_with_tactic.update(fight_and_watch_foes(run))
    for tactic in plan:
        assert battles_with_tactic[tactic] > 5, tactic


def test_the_battle_menu_has_its_four_entries_even_with_a_held_item():
    model = Game(seed=11)
    pick(model, "Gauntlet", "Charmander")
    battle_menus = []
    while not model.finished and len(battle_menus) < 12:
        menu = skip_to_question(model).menu
        if menu_labels(model)[0] == "FIGHT":
            battle_menus.append(menu_labels(model))
        pick(model, menu.items[keenest_pick(menu)].label)
    assert battle_menus == [["FIGHT", "PKMN", "ITEM", "RUN"]] * 12


@pytest.mark.parametrize(("tier", "gets_up"), [(0, True), (4, False)])
def test_the_bench_shares_experience_and_the_fainted_get_up_until_platinum(tier, gets_up):
    run = begin_run(seed=1, team=["squirtle", "pikachu", "bulbasaur"], level=20)
    run.story.tier = tier
    run.party.team[2].hp = 0
    experience_before = run.party.team[0].experience
    fight_and_watch_foes(jump_to(run, "vale_cook"))
    run.choose(CONCLUDE)
    active, benched, fainted = run.party.team
    assert active.experience > experience_before
    assert benched.experience == active.experience
    assert fainted.experience == experience_before
    assert fainted.standing == gets_up


def test_a_lantern_catches_only_the_wild():
    own_side = {"team": ["pikachu"], "pools": {"wicker_lantern": 1}}
    assert "wicker_lantern" not in offered_actions(stage_battle(PACK, own_side, ["hamstash"]))
    battle = stage_battle(PACK, own_side, {"team": [{"unit": "hamstash", "hp": 1}], "traits": ["wild"]})
    act(battle, "wicker_lantern")
    assert list(battle.outcome.caught) == [1]


def test_rain_strengthens_water_and_new_weather_drives_it_out():
    def surf_damage(battle):
        return events_of_kind(act(battle, "surf", crit=False, damage=100), "damaged")[0].amount

    foe = {"unit": "hamstash", "actions": ["sunny_day"]}
    plain_damage = surf_damage(stage_battle(PACK, ["squirtle"], [foe]))
    battle = stage_battle(PACK, ["squirtle"], [foe], field=["rain"])
    assert surf_damage(battle) == plain_damage * 3 // 2
    act(battle, "sunny_day")
    assert surf_damage(battle) == plain_damage // 2


@pytest.mark.parametrize(("has_abilities", "hp_left"), [(True, 1), (False, 0)])
def test_sturdy_survives_one_blow_only_where_abilities_work(has_abilities, hp_left):
    battle = stage_battle(PACK, ["squirtle"], [{"unit": "cragmole", "level": 5}], passives=has_abilities)
    act(battle, "surf", crit=False, damage=100)
    assert battle.fighters[1].hp == hp_left


U_TURNER = {"unit": "magpilfer", "actions": ["u_turn"]}


def test_u_turn_lets_its_trainer_pick_and_hazards_meet_whoever_comes_in():
    battle = stage_battle(PACK, {"team": [U_TURNER, "bulbasaur"], "slots": 1, "traits": ["spikes"]}, [IDLE])
    act(battle, "u_turn", crit=False, damage=85)
    assert offered_actions(battle) == ["switch"]
    act(battle, "switch")
    assert battle.fighters[1].hp == 120 - 15
    assert battle.request.seat == 1


def test_u_turn_with_nobody_on_the_bench_just_ends_the_turn():
    battle = stage_battle(PACK, [U_TURNER], [IDLE])
    act(battle, "u_turn", crit=False, damage=85)
    assert battle.request.seat == 1


@pytest.mark.parametrize(("answer", "falls_asleep"), [("recover", True), ("switch", False)])
def test_a_yawn_is_escaped_by_switching(answer, falls_asleep):
    battle = stage_battle(PACK, [{"unit": "lullamb", "actions": ["yawn"]}], {"team": [IDLE, "pikachu"], "slots": 1})
    act(battle, "yawn")
    act(battle, answer)
    assert any(fighter.stacks("sleep") for fighter in battle.fighters) == falls_asleep


def test_a_starter_evolves_only_when_its_trainer_says_so():
    run = jump_to(begin_run(seed=1, team=["charmander", "wickgrub"]), "vale")
    assert [member.unit.id for member in run.party.team] == ["charmander", "gloomoth"]
    run.party.inventory.add("waking_stone", 1)
    while run.decision.kind != "route":
        run.choose(run.options()[-1])
    run.choose(Choice("evolve", "waking_stone", 0))
    assert run.party.team[0].unit.id == "anvilisk"


def test_a_win_unlocks_starters():
    assert len(Run.begin(WORLD).options()) == 4
    run = begin_run(seed=2, team=["squirtle", "anvilisk", "somnoram"], level=90)
    assert play_through(jump_to(run, "vale"), "greedy").result == "won"
    assert run.has_won
    assert len(WORLD.storybook.tiers) == 6
    starters = {choice.what for choice in Run.begin(WORLD, unlocks=run.lasting_variables).options()}
    assert {"lullamb", "gloamlet"} <= starters


def test_the_released_replay_plays_out_the_same():
    assert "plays out the same" in cli("replay", RELEASED / "pokemon.replay.json", "--verify").out


def test_a_run_saved_on_the_fixed_road_can_be_won():
    saved = json.loads((RELEASED / "home" / "saves" / "pokemon.json").read_bytes())
    del saved["kind"], saved["format"]
    run = open_run(saved, WORLD)
    run.party.team[0].level = 90
    result = play_through(run, "greedy")
    assert result.result == "won"
    assert len(result.fight_results) == 9
    assert run.place_id == "champion"
