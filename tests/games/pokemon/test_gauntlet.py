from collections import Counter

import pytest
from playing import eager, labels, pick, until_asked
from support import ROOT, act, cli, of_kind, offered, stage

import duelkit
from duelkit.agents import decide
from duelkit.campaign.autoplay.playthrough import play_through
from duelkit.campaign.run import Run
from duelkit.campaign.save import StoredRun, revive
from duelkit.campaign.state.story_state import MetaProgress
from duelkit.campaign.tasks import CONCLUDE, Choice, Task
from duelkit.games.pokemon import Charmander, Game, Pokemon, Trainer
from duelkit.storage.slots import Slot

PACK = duelkit.load("pokemon")
WORLD = PACK.world
RELEASED = ROOT / "tests" / "released" / "format_1"
IDLE = {"unit": "mystifin", "actions": ["recover"]}


def begun(seed, starter="squirtle", team=(), level=50):
    run = Run.begin(WORLD, seed)
    run.choose(Choice("start", starter))
    if team:
        run.party.team = [run.newcomer(unit, level) for unit in team]
    return run


def arrive(run, place):
    run.battle, run.tasks = None, [Task("enter", place)]
    run.advance()
    return run


def test_thirty_species_cover_every_type_and_each_can_be_met_in_the_wild():
    assert len(PACK.units) == 30
    assert {name for unit in PACK.units.values() for name in unit.types} == set(PACK.rules.book.types)
    haunts = {member.tag for place in WORLD.encounters.values() if "wild" in place.traits for member in place.team}
    assert [unit.id for unit in PACK.units.values() if not (unit.traits and haunts & set(unit.tags))] == []


def test_abilities_held_items_and_secrets_stay_in_the_gauntlet():
    match = Trainer("Ash", [Charmander()]).battle(Trainer("Gary", [Pokemon("drizzlug")]))
    for battle in (match, *(PACK.battle(name, 3) for name in ("classic", "mirror", "benchmark"))):
        assert [fighter.traits for fighter in battle.fighters if fighter.traits] == []
        assert [f.unit for f in battle.observe(0).fighters] == [f.unit for f in battle.fighters]
    battle = arrive(begun(1), "crags_bandit").battle
    assert battle.fighters[0].derived.traits.keys() == {"torrent", "devotion"}
    assert "duskwyrm" not in [fighter.unit for fighter in battle.observe(0).fighters if fighter]


def test_no_two_seeds_have_the_same_map():
    charts = [arrive(begun(seed), "vale").story.chart for seed in range(20)]
    assert len({tuple(stop.place for stop in chart.stops) for chart in charts}) == 20
    assert {chart.stops[-1].place for chart in charts} == {"vale_shepherd", "vale_beekeeper"}


def fight_out(run):
    """What the foes did: each move, the same under each weather or on a sleeper, and each trait that hurt the party."""
    battle, agents, deeds = run.battle, run.agents("greedy"), Counter()
    while battle.request:
        about = [place.trait for place in battle.observe(0).places if place.side is None]
        about += ["sleep"] * any(battle.fighters[index].stacks("sleep") for index in battle.field[:1])
        events = battle.choose(decide(battle, agents))
        for event in of_kind(events, "used"):
            if battle.fighters[event.actor].side:
                deeds.update([event.action, *(f"{event.action}+{trait}" for trait in about)])
        hurts = (event for event in of_kind(events, "damaged") if not battle.fighters[event.target].side)
        deeds.update(f"hurt+{event.cause}" for event in hurts if event.by_trait)
    return deeds


@pytest.mark.parametrize(
    ("leader", "level", "plan"),
    [
        ("vale_shepherd", 13, "yawn calm_mind+sleep"),
        ("vale_beekeeper", 13, "poison_powder hurt+poison venoshock"),
        ("coast_keeper", 22, "water_pulse+rain thunder+rain hurricane+rain"),
        ("coast_lifeguard", 22, "flame_burst+sun"),
        ("crags_bandit", 34, "stealth_rock hurt+sharp_rocks switch"),
        ("crags_mason", 34, "hurt+sand"),
    ],
)
def test_a_leader_plays_each_part_of_its_plan_in_most_battles(leader, level, plan):
    team = ["hamstash", "squirtle", "galewren", "frostoat"]
    battles = [fight_out(arrive(begun(seed, team=team, level=level), leader)) for seed in range(10)]
    counts = {part: sum(part in deeds for deeds in battles) for part in plan.split()}
    assert min(counts.values()) > 5, counts


def test_the_battle_menu_has_its_four_entries_even_with_a_held_item():
    model = Game(seed=11)
    pick(model, "Gauntlet", "Charmander")
    menus = []
    while not model.finished and len(menus) < 12:
        screen = until_asked(model)
        if labels(model)[0] == "FIGHT":
            menus.append(labels(model))
        pick(model, screen.menu.items[eager(screen.menu)].label)
    assert menus == [["FIGHT", "PKMN", "ITEM", "RUN"]] * 12


@pytest.mark.parametrize(("tier", "gets_up"), [(0, True), (4, False)])
def test_the_bench_shares_experience_and_the_fainted_get_up_until_platinum(tier, gets_up):
    run = begun(1, team=["squirtle", "pikachu", "bulbasaur"], level=20)
    run.story.tier, run.party.team[2].hp = tier, 0
    before = run.party.team[0].experience
    fight_out(arrive(run, "vale_cook"))
    run.choose(CONCLUDE)
    fighter, benched, fainted = run.party.team
    assert fighter.experience == benched.experience > fainted.experience == before
    assert fainted.standing == gets_up


def test_a_lantern_catches_only_the_wild():
    ours = {"team": ["pikachu"], "pools": {"wicker_lantern": 1}}
    assert "wicker_lantern" not in offered(stage(PACK, ours, ["hamstash"]))
    battle = stage(PACK, ours, {"team": [{"unit": "hamstash", "hp": 1}], "traits": ["wild"]})
    act(battle, "wicker_lantern")
    assert list(battle.outcome.caught) == [1]


def test_rain_strengthens_water_and_new_weather_drives_it_out():
    dealt = []
    for field in ([], ["rain"]):
        battle = stage(PACK, ["squirtle"], [{"unit": "hamstash", "actions": ["sunny_day"]}], field=field)
        dealt.append(of_kind(act(battle, "surf", crit=False, damage=100), "damaged")[0].amount)
    act(battle, "sunny_day")
    dealt.append(of_kind(act(battle, "surf", crit=False, damage=100), "damaged")[0].amount)
    assert dealt[1:] == [dealt[0] * 3 // 2, dealt[0] // 2]


def test_sturdy_survives_one_blow_only_where_abilities_work():
    for passives, left in ((True, 1), (False, 0)):
        battle = stage(PACK, ["squirtle"], [{"unit": "cragmole", "level": 5}], passives=passives)
        act(battle, "surf", crit=False, damage=100)
        assert battle.fighters[1].hp == left


def test_u_turn_lets_its_trainer_pick_and_hazards_meet_whoever_comes_in():
    team = [{"unit": "magpilfer", "actions": ["u_turn"]}, "bulbasaur"]
    battle = stage(PACK, {"team": team, "slots": 1, "traits": ["spikes"]}, [IDLE])
    act(battle, "u_turn", crit=False, damage=85)
    assert offered(battle) == ["switch"]
    act(battle, "switch")
    assert (battle.fighters[1].hp, battle.request.seat) == (120 - 15, 1)
    alone = stage(PACK, team[:1], [IDLE])
    act(alone, "u_turn", crit=False, damage=85)
    assert alone.request.seat == 1


@pytest.mark.parametrize(("answer", "asleep"), [("recover", True), ("switch", False)])
def test_a_yawn_is_escaped_by_switching(answer, asleep):
    battle = stage(PACK, [{"unit": "lullamb", "actions": ["yawn"]}], {"team": [IDLE, "pikachu"], "slots": 1})
    act(battle, "yawn")
    act(battle, answer)
    assert any(fighter.stacks("sleep") for fighter in battle.fighters) == asleep


def test_a_required_species_evolves_only_when_its_trainer_says_so():
    run = arrive(begun(1, team=["charmander", "wickgrub"]), "vale")
    assert [member.unit.id for member in run.party.team] == ["charmander", "gloomoth"]
    run.party.inventory.add("waking_stone", 1)
    while run.decision.kind != "route":
        run.choose(run.options()[-1])
    run.choose(Choice("evolve", "waking_stone", 0))
    assert run.party.team[0].unit.id == "anvilisk"


def test_a_win_unlocks_starters_and_the_next_tier():
    assert len(Run.begin(WORLD).options()) == 4
    run = begun(2)
    run.battle, run.party.team = None, [run.newcomer(unit, 90) for unit in ("squirtle", "anvilisk", "somnoram")]
    assert play_through(arrive(run, "vale"), "greedy").result == "won"
    legacy = run.legacy_after(MetaProgress())
    assert (legacy.tiers, len(WORLD.story.tiers)) == (1, 6)
    assert {"lullamb", "gloamlet"} <= {choice.what for choice in Run.begin(WORLD, legacy=legacy).options()}


def test_the_released_replay_plays_out_the_same():
    assert "plays out the same" in cli("replay", RELEASED / "pokemon.replay.json", "--verify").out


def test_a_run_saved_on_the_fixed_road_can_be_won(home):
    (home / "saves").mkdir(parents=True)
    (home / "saves" / "pokemon.json").write_bytes((RELEASED / "home" / "saves" / "pokemon.json").read_bytes())
    run = revive(WORLD, Slot("saves/pokemon", "save", StoredRun).read())
    run.party.team[0].level = 90
    journey = play_through(run, "greedy")
    assert (journey.result, len(journey.visits), run.at) == ("won", 9, "champion")
