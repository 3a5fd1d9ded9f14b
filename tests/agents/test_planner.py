"""The planner, which finds the value of actions that do no good at once."""

import pytest
from support import stage_battle

from duelkit import Option, make_agent
from duelkit.agents import decide, seat_agents
from duelkit.lab import simulate

STATUS_AND_BUFF_PACK = """
[traits]
venom = { duration = 9, triggers = { on = "turn_end", effects = { damage = 6 } } }
fury = { max_stacks = 2, multiply = { damage_dealt = "1 + 2 * stacks" } }

[actions]
sting = { effects = { apply = "venom" } }
rage = { target = "self", effects = { apply = "fury" } }

[units]
ox = { stats = { hp = 60 }, actions = "punch" }
"""
# A splash is deadly to the log, and nearly harmless to the eel.
MATCHUP_PACK = """
[types]
wet = {}
dry = {}

[chart]
wet = { dry = 5, wet = 0.2 }

[actions]
splash = { type = "wet", power = 5 }
swap = { target = "reserve", effects = { switch = true } }

[units]
log = { types = "dry", stats = { hp = 30 }, actions = ["punch", "swap"] }
eel = { types = "wet", stats = { hp = 30 }, actions = ["punch", "splash"] }
"""


@pytest.mark.parametrize("slow_action", ["sting", "rage"])
def test_the_planner_values_a_status_or_a_buff_that_has_no_appeal(make_pack, slow_action):
    our_ox = {"unit": "ox", "actions": ["punch", slow_action], "hp": 36}
    battle = stage_battle(make_pack(STATUS_AND_BUFF_PACK), [our_ox], ["ox"])
    assert decide(battle, seat_agents(["greedy"], seed=0)).action == "punch"
    assert decide(battle, seat_agents(["planner"], seed=0)).action == slow_action


def test_the_planner_switches_out_of_a_hopeless_matchup(make_pack):
    ours = {"team": ["log", "eel"], "slots": 1}
    theirs = [{"unit": "eel", "actions": "splash"}]
    battle = stage_battle(make_pack(MATCHUP_PACK), ours, theirs)
    assert make_agent("planner").choose(battle.observe(0)) == Option("swap", 1)


def test_the_planner_beats_greedy_and_plays_the_same_with_any_number_of_workers():
    agents = ["planner", "greedy"]
    with_one_worker = simulate("pokemon", "mirror", 30, agents=agents, workers=1)
    with_two_workers = simulate("pokemon", "mirror", 30, agents=agents, workers=2)
    assert with_one_worker == with_two_workers
    assert with_one_worker["win_rate"]["low"] > 0.5
