"""The greedy agent: what it will not do, and that its battles come to an end."""

import pytest
from support import stage_battle

from duelkit import Option, make_agent
from duelkit.agents import play_out, seat_agents

# Each unit can hurt only one of its two foes, and the reserve is always safe from whoever threatens the active one.
DODGING_PACK = """
[units]
a = { stats = { hp = 9 }, actions = ["hit_y", "swap"] }
b = { stats = { hp = 9 }, actions = ["hit_x", "swap"] }
x = { stats = { hp = 9 }, actions = ["hit_a", "swap"] }
y = { stats = { hp = 9 }, actions = ["hit_b", "swap"] }

[actions]
hit_y = { power = 3, immune_if = "target.id != 'y'" }
hit_x = { power = 3, immune_if = "target.id != 'x'" }
hit_a = { power = 3, immune_if = "target.id != 'a'" }
hit_b = { power = 3, immune_if = "target.id != 'b'" }
swap = { target = "reserve", priority = 1, effects = [{ switch = true }] }

[scenarios.dance]
turn_order = "TURN_ORDER"
sides = [{ team = ["a", "b"], slots = 1 }, { team = ["x", "y"], slots = 1 }]
"""
GIFT_PACK = """
[pools.mp]

[actions]
gift = { effects = [EFFECT] }
idle = { target = "self" }

[traits]
fast = { min_stacks = -1, add = { speed = "stacks" } }
shell = { absorbs = true }
mending = { triggers = [{ on = "turn_end", effects = [{ heal = 2 }] }] }
"""


def play_greedily(battle):
    """Let greedy agents play both seats to the end, and return the outcome."""
    return play_out(battle, seat_agents(["greedy", "greedy"], seed=0))


def test_greedy_waits_out_a_daze_and_does_not_keep_switching(load_sample):
    outcome = play_greedily(load_sample("greedy_switches_forever").battle())
    assert outcome.winner == 0
    assert outcome.rounds <= 5


@pytest.mark.parametrize("turn_order", ["alternating", "simultaneous", "speed"])
def test_two_greedy_agents_do_not_dodge_each_other_for_ever(make_pack, turn_order):
    pack = make_pack(DODGING_PACK.replace("TURN_ORDER", turn_order))
    assert play_greedily(pack.battle("dance")).reason == "defeat"


@pytest.mark.parametrize("duration", ["", "duration = 1", "duration = 3"])
def test_greedy_does_not_follow_an_appeal_for_ever(make_pack, duration):
    pack = make_pack(f"""
        [actions.preen]
        target = "self"
        appeal = 5
        effects = [{{ apply = "proud" }}]

        [traits.proud]
        {duration}
    """)
    team = [{"unit": "hero", "actions": ["preen", "punch"]}]
    assert play_greedily(stage_battle(pack, team, team)).reason == "defeat"


@pytest.mark.parametrize(
    "effect",
    [
        "{ heal = 5 }",
        '{ apply = "mending" }',
        '{ apply = "fast" }',
        '{ apply = "shell", stacks = 4 }',
        '{ adjust = "mp", by = 2 }',
        '{ apply = "fast", stacks = -1, to = "self" }',
    ],
)
def test_greedy_would_rather_do_nothing_than_help_the_foe(make_pack, effect):
    pack = make_pack(GIFT_PACK.replace("EFFECT", effect))
    battle = stage_battle(pack, [{"unit": "hero", "actions": ["gift", "idle"]}], [{"unit": "slime", "hp": 2}])
    assert make_agent("greedy").choose(battle.observe(0)) == Option("idle")


def test_greedy_can_score_an_action_that_hurts_the_fighter_it_summons(make_pack):
    pack = make_pack("""
        [actions.call]
        target = "self"
        effects = [{ summon = "slime" }, { damage = 1, to = "all_allies" }]
    """)
    battle = stage_battle(pack, [{"unit": "hero", "actions": ["call", "punch"]}], ["slime"])
    assert play_greedily(battle).reason == "defeat"
