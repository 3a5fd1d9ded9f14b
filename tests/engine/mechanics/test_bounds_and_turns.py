"""Maximums, pools, fresh numbers, turns and options: each rule for every way of breaking it."""

import random
from collections import Counter

import pytest
from support import act, of_kind, offered, play_first, refusal, stage

from duelkit import Option
from duelkit.engine.base.requests import Arrival
from duelkit.engine.mechanics.acting import settle
from duelkit.engine.mechanics.positions import arrive
from duelkit.engine.play.battle import Battle
from duelkit.engine.play.snapshot import snapshot
from duelkit.engine.turn_orders import TURN_ORDERS

SIZES = """
[traits]
small = { multiply = { hp = 0.5 } }
large = { add = { hp = 30 } }
[actions]
shrink = { target = "self", effects = [{ apply = "small" }] }
swell = { target = "self", effects = [{ apply = "large" }] }
unshrink = { target = "self", effects = [{ remove = "small" }] }
unswell = { target = "self", effects = [{ remove = "large" }] }
[units]
blob = { stats = { hp = 100 }, actions = ["shrink", "swell", "unshrink", "unswell"] }
post = {}
"""


@pytest.mark.parametrize("hp", [1, 30, 50, 60, 99, None])
def test_no_sequence_of_maximums_heals(make_pack, hp):
    pack, chooser = make_pack(SIZES), random.Random(hp)
    for _ in range(20):
        battle, lowest = stage(pack, [{"unit": "blob", "hp": hp}], ["post"]), {}
        for _ in range(24):
            blob = battle.fighters[0]
            assert blob.hp <= lowest.get(blob.max_hp, blob.max_hp)
            assert hp is not None or blob.hp == blob.max_hp
            lowest[blob.max_hp] = blob.hp
            battle.choose(chooser.choice(battle.request.options))


def test_a_wound_taken_in_the_battle_survives_a_curse(make_pack):
    battle = stage(make_pack(SIZES), ["blob"], ["slime"])
    for action in ("unswell", "punch", "shrink", "punch"):
        act(battle, action)
    act(battle, "unshrink")
    assert (battle.fighters[0].hp, battle.fighters[0].max_hp) == (47, 100)


def test_a_pool_starts_within_its_bounds(load_sample, make_pack):
    assert load_sample("negative_pool").battle().fighters[0].pools == {"mana": 0}
    pack = make_pack('[pools]\nmp = { max = 5, start = 9 }\nown = { owner = "fighter", max = 2, start = 7 }')
    battle = stage(pack, {"team": ["hero"], "pools": {"mp": 40}}, ["slime"])
    assert (battle.pools, battle.fighters[0].pools) == (({"mp": 5}, {"mp": 5}), {"own": 2})


def test_a_pool_falls_with_the_stat_that_caps_it(make_pack):
    pack = make_pack(SIZES + '[pools.mana]\nowner = "fighter"\nmax = "max_hp"')
    battle = stage(pack, ["blob"], ["post"])
    assert of_kind(act(battle, "shrink"), "pool_changed")[0].value == battle.fighters[0].pools["mana"] == 50


@pytest.mark.parametrize(
    ("name", "blows"), [("round_modifier_stale", [4, 4, 5, 5]), ("round_modifier_stale_regen", [2, 2, 3, 3])]
)
def test_a_stat_follows_what_it_reads(load_sample, name, blows):
    assert [event.amount for event in of_kind(play_first(load_sample(name).battle()), "damaged")][:4] == blows


def test_a_stat_follows_health_between_two_strikes(make_pack):
    pack = make_pack(
        '[traits.brittle]\nadd = { attack = "10 - holder.hp" }\n[actions.twice]\npower = "target.attack"\ntimes = 3'
    )
    battle = stage(pack, [{"unit": "hero", "actions": ["twice"]}], [{"unit": "slime", "traits": ["brittle"]}])
    assert [event.amount for event in of_kind(act(battle, "twice"), "damaged")] == [1, 2, 4]


def test_a_stat_reads_the_final_value_of_a_later_one(make_pack):
    pack = make_pack('[traits.brisk]\nadd = { speed = "holder.attack", attack = 4 }')
    assert stage(pack, [{"unit": "hero", "traits": ["brisk"]}], ["slime"]).fighters[0].stats["speed"] == 10


def test_nothing_is_drained_from_the_immune(load_sample):
    battle = load_sample("drain_from_immune").battle()
    battle.choose(Option("drain"))
    assert battle.fighters[0].hp == 20


def test_nothing_is_drained_by_a_miss(make_pack):
    effects = '[{ attack = 4 }, { attack = 4, accuracy = 0 }, { heal = "amount", to = "self" }]'
    battle = stage(
        make_pack(f"[actions.sip]\neffects = {effects}"), [{"unit": "hero", "hp": 1, "actions": "sip"}], ["slime"]
    )
    act(battle, "sip")
    assert battle.fighters[0].hp == 1


CHURN = """
[units.mover]
stats = { hp = 6, speed = 3 }
actions = ["punch", "swap", "drag", "lift"]
[actions]
swap = { target = "reserve", effects = [{ switch = true }] }
drag = { effects = [{ switch = true }] }
lift = { target = "fallen_ally", effects = [{ revive = 1 }] }
"""


@pytest.mark.parametrize("order", TURN_ORDERS)
def test_nobody_and_no_place_has_two_turns_in_a_round(make_pack, order):
    side = '{ team = ["mover", "mover", "mover", "mover"], slots = 2 }'
    pack = make_pack(f'{CHURN}[scenarios.churn]\nturn_order = "{order}"\nround_limit = 12\nsides = [{side}, {side}]')
    for seed in range(40):
        battle, chooser, turns, number = pack.battle("churn", seed), random.Random(seed), Counter(), 1
        slots = {fighter.index: fighter.slot for fighter in battle.fighters}
        while battle.outcome is None:
            for event in battle.choose(chooser.choice(battle.request.options)):
                if event.kind == "round_began":
                    number = event.round
                elif event.kind == "switched":
                    slots[event.entering] = event.slot
                elif event.kind == "used":
                    turns.update([(number, event.actor), (number, "slot", slots[event.actor])])
        assert max(turns.values()) == 1


@pytest.mark.parametrize("order", [name for name, order in TURN_ORDERS.items() if not order.has_gauges])
def test_a_fighter_can_join_and_acts_from_the_next_round(make_pack, order):
    pack = make_pack(
        f'[scenarios.growing]\nturn_order = "{order}"\nsides = [{{ team = ["hero"] }}, {{ team = ["slime"] }}]'
    )
    battle, untouched = pack.battle("growing"), pack.battle("growing")
    arrive(battle, battle.fighters[0], Arrival("slime", 1, seat=0))
    settle(battle)
    twin = Battle.resume(battle.roster, snapshot(battle))
    events = play_first(battle)
    assert [event.state.name for event in of_kind(events, "joined")] == ["Slime"]
    first_blow = next(index for index, event in enumerate(events) if event.kind == "used" and event.actor == 2)
    assert of_kind(events[:first_blow], "round_began")[-1].round == 2
    play_first(twin)
    assert snapshot(twin) == snapshot(battle)
    assert len(untouched.fighters) == len(pack.battle("growing").fighters) == 2


def test_a_gained_item_can_be_used(load_sample):
    battle = load_sample("gained_item_unusable").battle()
    assert offered(battle) == ["forage"]
    battle.choose(Option("forage"))
    battle.choose(Option("forage"))
    battle.choose(Option("potion", 0))
    assert battle.fighters[0].hp == 20


@pytest.mark.parametrize(
    ("effects", "is_offered"),
    [
        ("{ heal = 5 }", False),
        ('{ heal = 5 }, { say = "Glug." }', False),
        ('{ remove = "haste" }', False),
        ('{ apply = "calm" }', False),
        ("{ restore = 5 }", False),
        ("{ revive = 5 }", False),
        ('{ adjust = "mp", by = 1 }', False),
        ('{ heal = 5, to = "all_allies" }', False),
        ('{ adjust = "mp", by = -1 }', True),
        ('{ heal = 5 }, { apply = "haste", chance = 10 }', True),
        ('{ damage = "roll(0, 1)" }', True),
        ('{ say = "Ding." }', True),
        ("{ flee = true }", True),
    ],
)
def test_an_item_that_would_change_nothing_is_refused(make_pack, effects, is_offered):
    pack = make_pack(
        f'[actions.vial]\nitem = true\ntarget = "ally"\neffects = [{effects}]\n'
        "[traits]\nhaste = {}\ncalm = {}\n[pools.mp]\nmax = 3\nstart = 3"
    )
    battle = stage(pack, {"team": [{"unit": "hero", "traits": ["calm"]}], "pools": {"vial": 1}}, ["slime"])
    assert refusal(battle, "vial") == ("" if is_offered else "It would do nothing now.")
