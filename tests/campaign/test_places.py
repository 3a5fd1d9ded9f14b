"""Towns, shops, maps and defeats."""

import pytest
from stories import Walker, campaign
from support import cli_json, sample

from duelkit import Option
from duelkit.campaign.autoplay.playthrough import play_through
from duelkit.campaign.run import Run
from duelkit.lab import simulate

TOWN = """inventory = { gold = 30, pearl = 1 }
[pools.pearl]
[encounters]
here = { spots = ["inn", "stall", "guard"], next = "cave", only_if = { cave = "done('guard')" } }
inn = { rest = 100, price = 20 }
stall = { shop = { tonic = 6 }, stock = { tonic = 2 }, buys = 50, pays = { pearl = 1 } }
guard = { scene = "Go on.", once = true }
cave = { team = "gnat" }"""


def test_a_town(make_pack):
    walker = Walker(make_pack(campaign(TOWN, '[{ unit = "hero", hp = 1 }]')))
    assert (walker.offered("visit"), walker.offered("go")) == (["inn", "stall", "guard"], [])
    walker.choose("visit", "stall").choose("buy", "tonic").choose("buy", "tonic")
    assert (walker.offered("buy"), walker.offered("sell"), walker.money) == ([], ["tonic", "pearl"], 18)
    assert walker.choose("skip").offered("visit") == ["stall", "guard"]
    walker.choose("visit", "stall").choose("sell", "tonic").choose("sell", "pearl")
    assert (walker.offered("buy"), walker.money) == ([], 22)
    walker.choose("skip").choose("visit", "inn").choose("visit", "guard")
    assert (walker.party.team[0].hp, walker.money) == (10, 2)
    assert (walker.offered("visit"), walker.offered("go")) == (["stall"], ["cave"])


def test_the_labs_player_does_its_errands_and_leaves(make_pack, tmp_path):
    run = Run.begin(make_pack(campaign(TOWN, '[{ unit = "hero", hp = 1 }]')).world)
    assert (play_through(run, "greedy").result, run.story.visits["inn"], run.party.count("pearl")) == ("won", 1, 0)
    assert cli_json("simulate", sample("town_loop", tmp_path), "--campaign", "-n", 5, "--workers", 1)["wins"] == [5, 0]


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
    (finding,) = simulate(make_pack(campaign(f"[encounters]\n{places}")), games=2, campaign=True, workers=1)["findings"]
    assert finding["message"] == "2 of 2 playthroughs never ended: 2 at Pit (pit)."


def test_every_answer_is_offered(load_sample):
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


@pytest.mark.parametrize("lanes", [1, 2, 4, 6])
def test_every_route_reaches_the_end_and_no_roads_cross(make_pack, lanes):
    pack, charts = make_pack(campaign(MAP.replace("LANES", str(lanes)))), set()
    for seed in range(40):
        charts.add(stops := Run.begin(pack.world, seed).story.chart.stops)
        roads = [(stop, stops[index]) for stop in stops for index in stop.next]
        assert all(after.floor == before.floor + 1 for before, after in roads)
        assert [stop.place for stop in stops if not stop.next] == ["boss"]
        assert {index for stop in stops for index in stop.next} == {i for i, s in enumerate(stops) if s.floor > 1}
        assert not any(
            a.floor == c.floor and a.across < c.across and b.across > d.across for a, b in roads for c, d in roads
        )
        assert not any((s.place, s.floor < 3) in (("easy", False), ("hard", True)) for s in stops)
        assert [stop.place for stop in stops].count("shrine") <= 1
    assert len(charts) > 3
    assert Run.begin(pack.world, 39).story.chart.stops == stops


def test_a_map_is_walked_to_its_last_floor_and_left(make_pack):
    walker = Walker(make_pack(campaign(MAP.replace("LANES", "3"))))
    for _ in range(6):
        walker.choose(*walker.ways()[-1])
    assert (walker.lines, walker.story.chart, walker.offered("go")) == (["Floor 6."], None, ["out"])


def beaten(make_pack, lost):
    places = f"""inventory = {{ gold = 10, tonic = 1 }}
[encounters]
here = {{ checkpoint = true, next = "bridge" }}
bridge = {{ team = "gnat", once = true, next = "lair" }}
lair = {{ team = "ogre", lost = "{lost}", loot = "tonic", next = "after" }}
after = {{}}"""
    walker = Walker(make_pack(campaign(places, '[{ unit = "hero", hp = 4 }]')))
    walker.choose("go", "bridge").battle.choose(Option("punch", 1))
    walker.fight().choose("go", "lair").battle.choose(Option("tonic"))
    return walker.fight()


def test_a_retry_is_the_same_fight_afresh_and_keeps_its_price(make_pack):
    walker = beaten(make_pack, "~ take 3 gold\\n~ retry")
    assert [fighter.hp for fighter in walker.battle.fighters] == [4, 500]
    assert walker.party.inventory.counts == {"tonic": 1, "gold": 7}


def test_back_to_a_checkpoint_rested_and_what_was_cleared_stays_so(make_pack):
    walker = beaten(make_pack, "~ take (gold / 2) gold\\n~ back")
    assert (walker.at, walker.party.team[0].hp, walker.party.inventory.counts) == ("here", 10, {"gold": 5})
    assert walker.choose("go", "bridge").offered("go") == ["lair"]


def test_the_story_can_go_on_from_a_defeat_or_end_there(make_pack):
    walker = beaten(make_pack, "Ouch.")
    assert (walker.offered("go"), walker.party.team[0].hp, walker.party.count("tonic")) == (["after"], 1, 0)
    assert [beaten(make_pack, lost).result for lost in ("", "~ end")] == ["lost", "lost"]


def test_losing_the_last_fight_is_no_victory(make_pack):
    assert Walker(make_pack(campaign('[encounters]\nhere = { team = "ogre", lost = "Oh." }'))).fight().result == "lost"
