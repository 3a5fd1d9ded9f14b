"""Towns, shops, maps and defeats."""

from itertools import product

import pytest
from stories import Walker, campaign
from support import cli_json, write_sample_pack

from duelkit import Option
from duelkit.campaign.autoplay.playthrough import play_through
from duelkit.campaign.run import Run
from duelkit.campaign.systems.shops import best_bids
from duelkit.campaign.world import World
from duelkit.lab import simulate

TOWN = """inventory = { gold = 30, pearl = 1 }
[pools.pearl]
[encounters]
here = { spots = ["inn", "stall", "guard"], next = "cave", only_if = { cave = "done('guard')" } }
inn = { rest = 100, price = 20 }
stall = { shop = { tonic = 6 }, stock = { tonic = 2 }, buys = 50, pays = { pearl = 1 } }
guard = { scene = "Go on.", once = true }
cave = { team = "gnat" }"""
WOUNDED_HERO = '[{ unit = "hero", hp = 1 }]'


def test_a_towns_spots_and_roads_follow_money_stock_and_conditions(make_pack):
    walker = Walker(make_pack(campaign(TOWN, WOUNDED_HERO)))
    assert walker.offered("visit") == ["inn", "stall", "guard"]
    assert walker.offered("go") == []

    walker.choose("visit", "stall").choose("buy", "tonic").choose("buy", "tonic")
    assert walker.offered("buy") == []
    assert walker.offered("sell") == ["tonic", "pearl"]
    assert walker.run.money == 18

    walker.choose("skip")
    assert walker.offered("visit") == ["stall", "guard"]

    walker.choose("visit", "stall").choose("sell", "tonic").choose("sell", "pearl")
    assert walker.offered("buy") == []
    assert walker.run.money == 22

    walker.choose("skip").choose("visit", "inn").choose("visit", "guard")
    assert walker.leader.hp == 10
    assert walker.run.money == 2
    assert walker.offered("visit") == ["stall"]
    assert walker.offered("go") == ["cave"]


def test_a_place_has_only_the_components_that_its_keys_ask_for(make_pack):
    places = make_pack(campaign(TOWN)).world.places
    assert [name for name, place in places.items() if place.town] == ["here"]
    assert [name for name, place in places.items() if place.shop] == ["stall"]
    assert [name for name, place in places.items() if place.fight] == ["cave"]
    assert [name for name, place in places.items() if place.gifts.rest] == ["inn"]
    assert not any(place.generated_map for place in places.values())


def test_the_best_bids_are_freed_with_the_worlds_other_caches(make_pack):
    world: World = make_pack(campaign(TOWN)).world
    bids = best_bids(world)
    assert bids == {"tonic": 3, "pearl": 1}
    assert best_bids(world) is bids
    world.clear_caches()
    assert best_bids(world) is not bids


def test_the_simulated_player_does_its_errands_and_leaves(make_pack):
    run = Run.begin(make_pack(campaign(TOWN, WOUNDED_HERO)).world)
    assert play_through(run, "greedy").result == "won"
    assert run.story.visits["inn"] == 1
    assert run.party.count("pearl") == 0


def test_the_simulated_player_gets_out_of_a_town_whose_roads_loop(tmp_path):
    result = cli_json("simulate", write_sample_pack("town_loop", tmp_path), "--campaign", "-n", 5, "--workers", 1)
    assert result["wins"] == [5, 0]


@pytest.mark.parametrize(
    "places",
    [
        'here = { next = "pit" }\npit = { next = "out", only_if = { out = "gold > 5" } }\nout = {}',
        'here = { next = "pit" }\npit = { spots = "echo" }\necho = { once = true }',
        'here = { next = "pit" }\npit = { next = "pit" }',
        'here = { next = "pit" }\npit = { scene = "* Wait.\\n  ~ again" }',
    ],
)
def test_a_run_that_cannot_end_names_where(make_pack, places):
    pack = make_pack(campaign(f"[encounters]\n{places}"))
    (finding,) = simulate(pack, games=2, campaign=True, workers=1)["findings"]
    assert finding["message"] == "2 of 2 playthroughs never ended: 2 at Pit (pit)."


def test_every_road_is_offered_where_none_leads_to_a_fight(load_sample):
    assert Walker(load_sample("scene_clone_and_imps")).offered("go") == ["yes", "no", "maybe"]


MAP = """[encounters.here]
floors = ["wild", {wild = 2, calm = 1}, "gift", "wild", {wild = 1, calm = 1}, "boss"]
lanes = LANES
next = "out"
[encounters]
easy = { tags = "wild", if = "floor < 3" }
mild = { tags = "wild" }
hard = { tags = "wild", if = "floor > 3" }
shrine = { tags = "calm", once = true }
gift = {}
boss = { scene = "Floor {floor}." }
out = { scene = "Out." }"""


def assert_roads_are_sound(stops):
    """Check that a map's roads climb one floor at a time, reach every stop, end at the boss, and never cross."""
    roads = []
    entered = set()
    for stop in stops:
        roads += [(stop, stops[index]) for index in stop.next]
        entered.update(stop.next)
    assert all(end.floor == start.floor + 1 for start, end in roads)
    assert entered == {index for index, stop in enumerate(stops) if stop.floor > 1}
    assert [stop.place for stop in stops if not stop.next] == ["boss"]
    for (start, end), (other_start, other_end) in product(roads, repeat=2):
        if start.floor == other_start.floor and start.across < other_start.across:
            assert end.across <= other_end.across


@pytest.mark.parametrize("lanes", [1, 2, 4, 6])
def test_each_seed_draws_a_sound_map_that_keeps_its_places_conditions(make_pack, lanes):
    pack = make_pack(campaign(MAP.replace("LANES", str(lanes))))
    maps = [Run.begin(pack.world, seed).story.chart.stops for seed in range(40)]
    for stops in maps:
        assert_roads_are_sound(stops)
        assert all(stop.floor < 3 for stop in stops if stop.place == "easy")
        assert all(stop.floor > 3 for stop in stops if stop.place == "hard")
        assert [stop.place for stop in stops].count("shrine") <= 1
    assert len(set(maps)) > 3
    assert Run.begin(pack.world, 39).story.chart.stops == maps[39]


def test_a_map_is_walked_to_its_last_floor_and_left(make_pack):
    walker = Walker(make_pack(campaign(MAP.replace("LANES", "3"))))
    for _ in range(6):
        walker.choose(*walker.run.travel_options()[-1])
    assert walker.lines == ["Floor 6."]
    assert walker.run.story.chart is None
    assert walker.offered("go") == ["out"]


def beaten(make_pack, lost_scene):
    """Return a walker that has passed a checkpoint, won at the bridge, and drunk its tonic and lost in the lair."""
    places = f"""inventory = {{ gold = 10, tonic = 1 }}
[encounters]
here = {{ checkpoint = true, next = "bridge" }}
bridge = {{ team = "gnat", once = true, next = "lair" }}
lair = {{ team = "ogre", lost = "{lost_scene}", loot = "tonic", next = "after" }}
after = {{}}"""
    walker = Walker(make_pack(campaign(places, '[{ unit = "hero", hp = 4 }]')))
    walker.choose("go", "bridge")
    walker.battle.choose(Option("punch", 1))
    walker.fight().choose("go", "lair")
    walker.battle.choose(Option("tonic"))
    return walker.fight()


def test_a_retry_is_the_same_fight_afresh_and_keeps_its_price(make_pack):
    walker = beaten(make_pack, "~ take 3 gold\\n~ retry")
    assert [fighter.hp for fighter in walker.battle.fighters] == [4, 500]
    assert walker.party.inventory.counts == {"tonic": 1, "gold": 7}


def test_going_back_to_a_checkpoint_rests_the_party_and_what_was_cleared_stays_so(make_pack):
    walker = beaten(make_pack, "~ take (gold / 2) gold\\n~ back")
    assert walker.run.place_id == "here"
    assert walker.leader.hp == 10
    assert walker.party.inventory.counts == {"gold": 5}
    assert walker.choose("go", "bridge").offered("go") == ["lair"]


def test_the_story_can_go_on_from_a_defeat_without_the_spoils(make_pack):
    walker = beaten(make_pack, "Ouch.")
    assert walker.offered("go") == ["after"]
    assert walker.leader.hp == 1
    assert walker.party.count("tonic") == 0


@pytest.mark.parametrize("lost_scene", ["", "~ end"])
def test_a_defeat_ends_the_run_if_it_has_no_scene_or_its_scene_says_so(make_pack, lost_scene):
    assert beaten(make_pack, lost_scene).run.result == "lost"


def test_losing_the_last_fight_is_no_victory(make_pack):
    walker = Walker(make_pack(campaign('[encounters]\nhere = { team = "ogre", lost = "Oh." }')))
    assert walker.fight().run.result == "lost"
