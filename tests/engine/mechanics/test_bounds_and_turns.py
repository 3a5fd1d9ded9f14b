"""Rules that must hold however they are approached: maximums, pools, live stats, one turn a round, and useful items."""

import random
from collections import Counter

import pytest
from support import act, events_of_kind, offered_actions, play_first_options, refusal_in_menu, stage_battle

from duelkit import Option
from duelkit.engine.base.requests import Arrival
from duelkit.engine.mechanics.acting import settle
from duelkit.engine.mechanics.positions import summon_fighter
from duelkit.engine.play.battle import Battle
from duelkit.engine.play.snapshot import snapshot
from duelkit.engine.turn_orders import TURN_ORDERS

CHANGING_MAX_HP = """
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


def damage_amounts(events):
    """The amount of each `damaged` event."""
    return [event.amount for event in events_of_kind(events, "damaged")]


@pytest.mark.parametrize("starting_hp", [1, 30, 50, 60, 99, None])
def test_no_sequence_of_maximums_heals(make_pack, starting_hp):
    pack = make_pack(CHANGING_MAX_HP)
    chooser = random.Random(starting_hp)
    for _ in range(20):
        battle = stage_battle(pack, [{"unit": "blob", "hp": starting_hp}], ["post"])
        blob = battle.fighters[0]
        last_hp_by_max = {}
        for _ in range(24):
            assert blob.hp <= last_hp_by_max.get(blob.max_hp, blob.max_hp)
            if starting_hp is None:  # an unhurt fighter stays unhurt
                assert blob.hp == blob.max_hp
            last_hp_by_max[blob.max_hp] = blob.hp
            battle.choose(chooser.choice(battle.request.options))


def test_a_wound_survives_a_maximum_that_falls_and_comes_back(make_pack):
    battle = stage_battle(make_pack(CHANGING_MAX_HP), ["blob"], ["slime"])
    for action in ("unswell", "punch", "shrink", "punch", "unshrink"):
        act(battle, action)
    assert battle.fighters[0].hp == 47
    assert battle.fighters[0].max_hp == 100


def test_a_pool_starts_at_no_less_than_zero(load_sample):
    assert load_sample("negative_pool").battle().fighters[0].pools == {"mana": 0}


def test_a_pool_starts_at_no_more_than_its_max(make_pack):
    pack = make_pack('[pools]\nmp = { max = 5, start = 9 }\nown = { owner = "fighter", max = 2, start = 7 }')
    battle = stage_battle(pack, {"team": ["hero"], "pools": {"mp": 40}}, ["slime"])
    assert battle.pools[0] == {"mp": 5}
    assert battle.pools[1] == {"mp": 5}
    assert battle.fighters[0].pools == {"own": 2}


def test_a_pool_falls_with_the_stat_that_caps_it(make_pack):
    pack = make_pack(CHANGING_MAX_HP + '[pools.mana]\nowner = "fighter"\nmax = "max_hp"')
    battle = stage_battle(pack, ["blob"], ["post"])
    events = act(battle, "shrink")
    assert events_of_kind(events, "pool_changed")[0].value == 50
    assert battle.fighters[0].pools["mana"] == 50


@pytest.mark.parametrize(
    ("sample", "first_amounts"), [("round_modifier_stale", [4, 4, 5, 5]), ("round_modifier_stale_regen", [2, 2, 3, 3])]
)
def test_a_stat_follows_what_it_reads(load_sample, sample, first_amounts):
    events = play_first_options(load_sample(sample).battle())
    assert damage_amounts(events)[:4] == first_amounts


ATTACK_RISES_WITH_WOUNDS = """
[traits.brittle]
add = { attack = "10 - holder.hp" }

[actions.thrice]
power = "target.attack"
times = 3
"""


def test_a_stat_follows_health_between_two_strikes(make_pack):
    hero = {"unit": "hero", "actions": ["thrice"]}
    slime = {"unit": "slime", "traits": ["brittle"]}
    battle = stage_battle(make_pack(ATTACK_RISES_WITH_WOUNDS), [hero], [slime])
    assert damage_amounts(act(battle, "thrice")) == [1, 2, 4]


def test_a_stat_reads_the_final_value_of_a_later_one(make_pack):
    pack = make_pack('[traits.brisk]\nadd = { speed = "holder.attack", attack = 4 }')
    battle = stage_battle(pack, [{"unit": "hero", "traits": ["brisk"]}], ["slime"])
    assert battle.fighters[0].stats["speed"] == 10


def test_nothing_is_drained_from_the_immune(load_sample):
    battle = load_sample("drain_from_immune").battle()
    battle.choose(Option("drain"))
    assert battle.fighters[0].hp == 20


HIT_THEN_MISS_THEN_DRAIN = """
[actions.sip]
effects = [{ attack = 4 }, { attack = 4, accuracy = 0 }, { heal = "amount", to = "self" }]
"""


def test_nothing_is_drained_by_a_miss(make_pack):
    battle = stage_battle(make_pack(HIT_THEN_MISS_THEN_DRAIN), [{"unit": "hero", "hp": 1, "actions": "sip"}], ["slime"])
    act(battle, "sip")
    assert battle.fighters[0].hp == 1


SWITCHING_AND_REVIVING = """
[units.mover]
stats = { hp = 6, speed = 3 }
actions = ["punch", "swap", "drag", "lift"]

[actions]
swap = { target = "reserve", effects = [{ switch = true }] }
drag = { effects = [{ switch = true }] }
lift = { target = "fallen_ally", effects = [{ revive = 1 }] }

[scenarios.churn]
turn_order = "TURN_ORDER"
round_limit = 12
sides = [
    { team = ["mover", "mover", "mover", "mover"], slots = 2 },
    { team = ["mover", "mover", "mover", "mover"], slots = 2 },
]
"""


def count_turns_in_random_play(battle, seed):
    """Play a battle out, and count the actions used by (round, fighter) and by (round, slot)."""
    chooser = random.Random(seed)
    slot_of = {fighter.index: fighter.slot for fighter in battle.fighters}
    round_number = 1
    by_fighter = Counter()
    by_slot = Counter()
    while battle.outcome is None:
        for event in battle.choose(chooser.choice(battle.request.options)):
            if event.kind == "round_began":
                round_number = event.round
            elif event.kind == "switched":
                slot_of[event.entering] = event.slot
            elif event.kind == "used":
                by_fighter[round_number, event.actor] += 1
                by_slot[round_number, slot_of[event.actor]] += 1
    return by_fighter, by_slot


@pytest.mark.parametrize("turn_order", TURN_ORDERS)
def test_no_fighter_and_no_slot_has_two_turns_in_a_round(make_pack, turn_order):
    pack = make_pack(SWITCHING_AND_REVIVING.replace("TURN_ORDER", turn_order))
    for seed in range(40):
        by_fighter, by_slot = count_turns_in_random_play(pack.battle("churn", seed), seed)
        assert max(by_fighter.values()) == 1
        assert max(by_slot.values()) == 1


DUEL = """
[scenarios.growing]
turn_order = "TURN_ORDER"
sides = [{ team = ["hero"] }, { team = ["slime"] }]
"""


def round_of_first_action(events, actor):
    """The round in which the fighter with this index first used an action, or None if it never did."""
    round_number = None
    for event in events:
        if event.kind == "round_began":
            round_number = event.round
        elif event.kind == "used" and event.actor == actor:
            return round_number
    return None


@pytest.mark.parametrize("turn_order", [name for name, order in TURN_ORDERS.items() if not order.has_gauges])
def test_a_fighter_can_join_and_acts_from_the_next_round(make_pack, turn_order):
    pack = make_pack(DUEL.replace("TURN_ORDER", turn_order))
    battle = pack.battle("growing")
    untouched = pack.battle("growing")
    summon_fighter(battle, battle.fighters[0], Arrival("slime", 1, seat=0))
    settle(battle)
    resumed = Battle.resume(battle.roster, snapshot(battle))

    events = play_first_options(battle)
    assert [event.state.name for event in events_of_kind(events, "joined")] == ["Slime"]
    assert round_of_first_action(events, actor=2) == 2

    play_first_options(resumed)
    assert snapshot(resumed) == snapshot(battle)

    # Other battles of the scenario share its roster, which must not have grown.
    assert len(untouched.fighters) == 2
    assert len(pack.battle("growing").fighters) == 2


def test_a_gained_item_can_be_used(load_sample):
    battle = load_sample("gained_item_unusable").battle()
    assert offered_actions(battle) == ["forage"]
    battle.choose(Option("forage"))
    battle.choose(Option("forage"))
    battle.choose(Option("potion", 0))
    assert battle.fighters[0].hp == 20


VIAL = """
[actions.vial]
item = true
target = "ally"
effects = [EFFECTS]

[traits]
haste = {}
calm = {}

[pools.mp]
max = 3
start = 3
"""


def refusal_of_vial(make_pack, effects):
    """Why an unhurt hero, who has `calm` and full `mp`, cannot use an item with these effects. Empty if it can."""
    pack = make_pack(VIAL.replace("EFFECTS", effects))
    side = {"team": [{"unit": "hero", "traits": ["calm"]}], "pools": {"vial": 1}}
    return refusal_in_menu(stage_battle(pack, side, ["slime"]), "vial")


@pytest.mark.parametrize(
    "effects",
    [
        "{ heal = 5 }",
        '{ heal = 5 }, { say = "Glug." }',
        '{ remove = "haste" }',
        '{ apply = "calm" }',
        "{ restore = 5 }",
        "{ revive = 5 }",
        '{ adjust = "mp", by = 1 }',
        '{ heal = 5, to = "all_allies" }',
    ],
)
def test_an_item_that_would_change_nothing_is_refused(make_pack, effects):
    assert refusal_of_vial(make_pack, effects) == "It would do nothing now."


@pytest.mark.parametrize(
    "effects",
    [
        '{ adjust = "mp", by = -1 }',
        '{ heal = 5 }, { apply = "haste", chance = 10 }',
        '{ damage = "roll(0, 1)" }',
        '{ say = "Ding." }',
        "{ flee = true }",
    ],
)
def test_an_item_that_may_change_something_or_only_speaks_is_offered(make_pack, effects):
    assert refusal_of_vial(make_pack, effects) == ""
