"""Pools, growth, relics, decks, and those who are caught."""

import pytest
from stories import Walker, campaign

import duelkit
from duelkit import Option

ROAD = """[encounters]
here = { team = "gnat", next = "camp" }
camp = { rest = 50, next = "last" }
last = { team = "slime" }
"""


def test_mana_lasts_is_spent_in_camp_and_comes_back_with_rest(make_pack):
    more = """[pools.mana]
owner = "fighter"
max = 10
lasts = "run"
[actions.bolt]
power = 9
cost = { mana = 6 }
[actions.mend]
target = "self"
cost = { mana = 3 }
effects = { heal = 4 }"""
    party = '[{ unit = "hero", hp = 2, actions = ["bolt", "mend"] }]'
    walker = Walker(make_pack(campaign(ROAD + more, party)))
    walker.battle.choose(Option("bolt", 1))
    walker.fight().choose("use", "mend", 0)
    assert (walker.party.team[0].hp, walker.party.team[0].meters, walker.offered("use")) == (6, {"mana": (1, 10)}, [])
    assert walker.choose("go", "camp").choose("go", "last").battle.fighters[0].pools["mana"] == 6


def test_a_perk_outlasts_a_fall_and_a_rest(make_pack):
    more = """levels = [0, 5]
experience = 5
perks = ["stout", "keen"]
lost = "Up you get."
[traits]
stout = { lasts = "always", add = { max_hp = 6 } }
keen = { lasts = "always" }
[encounters]
here = { team = "gnat", next = "lair" }
lair = { team = "ogre", next = "camp" }
camp = { rest = 100, next = "here" }"""
    walker = Walker(make_pack(campaign(more))).fight()
    assert walker.offered("perk") == ["stout", "keen"]
    walker.choose("perk", "stout", 0).choose("go", "lair").fight().choose("go", "camp")
    assert (walker.party.team[0].hp, walker.party.team[0].traits) == (16, ("stout",))


def test_a_relic_is_the_whole_partys_and_a_berry_is_eaten(make_pack):
    more = """inventory = { drum = 3 }
[traits]
drum = { relic = true, add = { attack = 4 } }
berry = { slot = "held", consumed = true, triggers = { on = "battle_start", effects = { remove = "berry" } } }
charm = { slot = "held", triggers = { on = "battle_start", effects = { remove = "charm" } } }
"""
    walker = Walker(
        make_pack(campaign(more + ROAD, '[{ unit = "hero", gear = "berry" }, { unit = "slime", gear = "charm" }]'))
    )
    assert [fighter.stats["attack"] for fighter in walker.battle.fighters] == [5, 5, 1]
    assert [walker.fight().party.count("berry"), walker.party.count("charm"), walker.party.count("drum")] == [0, 1, 1]


CARDS = """[actions.jab]
power = 2
description = "Deal {power}."
upgrade = { power = 5 }
[rewards.card]
give = ["jab", "smash", "punch"]
draws = 3
[encounters.here]
scene = "~ offer card\\n~ upgrade\\n~ thin\\n~ take 9 jab\\n~ take 9 jab_plus\\n~ take 9 smash"
next = "last"
[encounters.last]
team = ["slime"]"""


@pytest.mark.parametrize(
    ("who", "more", "party"),
    [(-1, "deck = { jab = 2 }\n", '["hero"]'), (0, "", '[{ unit = "hero", deck = { jab = 2 } }]')],
)
def test_a_deck_is_added_to_upgraded_and_thinned_but_never_emptied(make_pack, who, more, party):
    walker = Walker(pack := make_pack(campaign(more + CARDS, party)))
    assert (sorted(walker.offered("take")), walker.offered("skip")) == (["card:jab", "card:punch", "card:smash"], [""])
    assert walker.choose("take", "card:smash").offered("upgrade") == ["jab"]
    assert walker.choose("upgrade", "jab", who).party.decks == {who: {"jab": 1, "smash": 1, "jab_plus": 1}}
    assert walker.choose("thin", "smash", who).party.decks == {who: {"jab_plus": 1}}
    assert Option("jab_plus", 1) in walker.choose("go", "last").battle.request.options
    assert (pack.actions["jab_plus"].name, pack.actions["jab_plus"].description) == ("Jab+", "Deal 5.")


def test_a_mistake_in_an_upgrade_is_found_where_it_is_written(make_pack):
    with pytest.raises(duelkit.PackError) as caught:
        make_pack(text := campaign("deck = { jab = 1 }\n" + CARDS.replace("power = 5", 'power = "usr.hp"')))
    assert [text.split("\n")[problem.line - 1][:7] for problem in caught.value.problems] == ["upgrade"]


WILD = """book = "Book"
inventory = { net = 9, stone = 1 }
levels = [0, 5, 50, 500]
[rules]
max_team = 2
[variables]
moon = 0
[actions.net]
item = true
effects = { capture = 100 }
[actions.stone]
item = true
[traits.bell]
slot = "held"
[units.cub]
stats = { hp = 9 }
actions = "punch"
evolves = [
{ into = "bear", level = 4 }, { into = "slime", item = "stone" }, { into = "gnat", if = "moon and user.hp < 9" }
]
[units.bear]
stats = { hp = 20 }
actions = ["punch", "smash"]
[encounters]
here = { team = [{ unit = "cub", name = "Pip", level = 3, gear = "bell" }, "gnat"], next = ["grow", "night"] }
grow = { scene = "~ experience 500", next = "here" }
night = { scene = "~ set moon", next = "here" }"""


def after_catching_both(make_pack):
    walker = Walker(make_pack(campaign(WILD)))
    assert "stone" not in [option.action for option in walker.battle.request.options]
    for option in (Option("punch", 1), None, None, Option("net", 1), None, Option("net", 2)):
        walker.battle.fighters[0].hp = 10
        walker.battle.choose(option or walker.battle.request.options[0])
    return walker.fight()


def test_the_caught_join_as_they_were_and_nobody_is_lost(make_pack):
    walker = after_catching_both(make_pack)
    pip = walker.party.team[1]
    assert (pip.name, pip.level, pip.hp, pip.gear[0].id, walker.decision.kind) == ("Pip", 3, 6, "bell", "crowded")
    walker.choose("swap", "0", 1)
    assert ([m.name for m in walker.party.team], walker.party.store[0].as_member(), walker.story.caught) == (
        ["Hero", "Gnat"],
        pip.as_member(),
        ["hero", "cub", "gnat"],
    )
    assert walker.choose("swap", "0", 0).party.team[0].as_member() == pip.as_member()


@pytest.mark.parametrize(
    ("choice", "unit", "hp", "actions"),
    [(("go", "grow"), "bear", 17, 2), (("evolve", "stone", 1), "slime", 7, 1), (("go", "night"), "gnat", 1, 1)],
)
def test_evolution_by_level_item_and_condition(make_pack, choice, unit, hp, actions):
    walker = after_catching_both(make_pack).choose("skip").choose(*choice)
    pip = walker.party.team[1]
    assert (pip.name, pip.unit.id, pip.hp, len(pip.actions), pip.gear[0].id) == ("Pip", unit, hp, actions, "bell")
    assert (unit in walker.story.caught, walker.party.count("stone")) == (True, int(choice[0] == "go"))
