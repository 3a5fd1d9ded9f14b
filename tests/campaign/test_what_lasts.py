"""Pools, growth, relics, decks, and those who are caught."""

import pytest
from stories import Walker, campaign

import duelkit
from duelkit import Option
from duelkit.campaign.state.party import SHARED_DECK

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
    assert walker.leader.hp == 6
    assert walker.leader.pool_levels == {"mana": (1, 10)}
    assert walker.offered("use") == []
    walker.choose("go", "camp").choose("go", "last")
    assert walker.battle.fighters[0].pools["mana"] == 6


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
    assert walker.leader.hp == 16
    assert walker.leader.traits == ("stout",)


def test_a_relic_is_the_whole_partys_and_a_berry_is_eaten(make_pack):
    more = """inventory = { drum = 3 }
[traits]
drum = { relic = true, add = { attack = 4 } }
berry = { slot = "held", consumed = true, triggers = { on = "battle_start", effects = { remove = "berry" } } }
charm = { slot = "held", triggers = { on = "battle_start", effects = { remove = "charm" } } }
"""
    party = '[{ unit = "hero", gear = "berry" }, { unit = "slime", gear = "charm" }]'
    walker = Walker(make_pack(campaign(more + ROAD, party)))
    assert [fighter.stats["attack"] for fighter in walker.battle.fighters] == [5, 5, 1]
    walker.fight()
    assert walker.party.count("berry") == 0
    assert walker.party.count("charm") == 1
    assert walker.party.count("drum") == 1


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
    ("holder", "more", "party"),
    [(SHARED_DECK, "deck = { jab = 2 }\n", '["hero"]'), (0, "", '[{ unit = "hero", deck = { jab = 2 } }]')],
    ids=["the party's", "a member's"],
)
def test_a_deck_is_added_to_upgraded_and_thinned_but_never_emptied(make_pack, holder, more, party):
    walker = Walker(make_pack(campaign(more + CARDS, party)))
    assert sorted(walker.offered("take")) == ["card:jab", "card:punch", "card:smash"]
    assert walker.offered("skip") == [""]

    walker.choose("take", "card:smash")
    assert walker.offered("upgrade") == ["jab"]

    walker.choose("upgrade", "jab", holder)
    assert walker.party.decks == {holder: {"jab": 1, "smash": 1, "jab_plus": 1}}

    walker.choose("thin", "smash", holder)  # the scene then tries to take every card
    assert walker.party.decks == {holder: {"jab_plus": 1}}

    walker.choose("go", "last")
    assert Option("jab_plus", 1) in walker.battle.request.options


def test_an_upgrade_gets_a_name_and_a_description_from_its_card(make_pack):
    upgrade = make_pack(campaign("deck = { jab = 2 }\n" + CARDS)).actions["jab_plus"]
    assert upgrade.name == "Jab+"
    assert upgrade.description == "Deal 5."


def test_a_mistake_in_an_upgrade_is_found_where_it_is_written(make_pack):
    text = campaign("deck = { jab = 1 }\n" + CARDS.replace("power = 5", 'power = "usr.hp"'))
    with pytest.raises(duelkit.PackError) as caught:
        make_pack(text)
    (problem,) = caught.value.problems
    assert text.split("\n")[problem.line - 1].startswith("upgrade")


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
    """Return a walker that has wounded Pip the cub, and then caught both it and the gnat, with room for only one."""
    walker = Walker(make_pack(campaign(WILD)))
    battle = walker.battle
    foes_turn = None
    for option in (Option("punch", 1), foes_turn, foes_turn, Option("net", 1), foes_turn, Option("net", 2)):
        battle.fighters[0].hp = 10
        battle.choose(option or battle.request.options[0])
    return walker.fight()


def test_an_item_that_only_evolves_is_not_offered_in_battle(make_pack):
    battle = Walker(make_pack(campaign(WILD))).battle
    assert "stone" not in [option.action for option in battle.request.options]


def test_the_caught_join_as_they_were_and_nobody_is_lost(make_pack):
    walker = after_catching_both(make_pack)
    pip = walker.party.team[1]
    assert pip.name == "Pip"
    assert pip.level == 3
    assert pip.hp == 6
    assert pip.gear_ids == ("bell",)
    assert walker.run.decision.kind == "crowded"

    walker.choose("swap", "0", 1)
    assert [member.name for member in walker.party.team] == ["Hero", "Gnat"]
    assert walker.party.store[0].as_member() == pip.as_member()
    assert walker.run.story.caught == ["hero", "cub", "gnat"]

    walker.choose("swap", "0", 0)
    assert walker.leader.as_member() == pip.as_member()


@pytest.mark.parametrize(
    ("choice", "unit", "hp", "action_count", "stones_left"),
    [
        pytest.param(("go", "grow"), "bear", 17, 2, 1, id="by level"),
        pytest.param(("evolve", "stone", 1), "slime", 7, 1, 0, id="by item"),
        pytest.param(("go", "night"), "gnat", 1, 1, 1, id="by condition"),
    ],
)
def test_a_member_evolves_and_keeps_its_name_wound_and_gear(make_pack, choice, unit, hp, action_count, stones_left):
    walker = after_catching_both(make_pack).choose("skip").choose(*choice)
    pip = walker.party.team[1]
    assert pip.name == "Pip"
    assert pip.unit.id == unit
    assert pip.hp == hp
    assert len(pip.actions) == action_count
    assert pip.gear_ids == ("bell",)
    assert unit in walker.run.story.caught
    assert walker.party.count("stone") == stones_left
