"""The search agent: its strength, its budget, and what it may know."""

import pytest
from support import BASIC_PACK, cli, stage_battle

import duelkit
from duelkit import Option, make_agent
from duelkit.agents import play_out, seat_agents
from duelkit.engine.base.dice import Dice
from duelkit.lab import simulate

FOCUS_PACK = """
[actions.focus]
target = "self"
effects = { apply = "focused" }

[traits.focused]
modifiers = { of = "power", multiply = 10 }
"""
# The dozer can win with one blow, but by habit it almost always naps. A gamble wins or loses at once, at even odds.
DOZER_PACK = """
[actions]
gamble = { power = 99, accuracy = 50, on_miss = { damage = 99, to = "self" } }
doom = { power = 99 }
nap = { target = "self" }

[units.dozer]
stats = { hp = 6 }
actions = ["doom", "nap"]
habits = { doom = 0.01 }
"""


def test_search_gives_up_a_turn_for_a_win_that_greedy_cannot_see(make_pack):
    battle = stage_battle(make_pack(FOCUS_PACK), [{"unit": "hero", "actions": ["punch", "focus"], "hp": 4}], ["slime"])
    assert make_agent("greedy").choose(battle.observe(0)) == Option("punch", 1)
    assert make_agent("search:20").choose(battle.observe(0)) == Option("focus")


def test_search_cannot_see_future_rolls_or_sealed_choices():
    pack = duelkit.load("pokemon")
    choices = set()
    for variant in range(4):  # they differ only in their dice, and in the foe's sealed choice
        battle = pack.battle("benchmark", seed=variant)
        battle.choose(battle.request.options[variant])
        battle.dice = Dice(99 * variant)
        choices.add(make_agent("search:60", seed=5).choose(battle.observe(1)))
    assert len(choices) == 1


@pytest.mark.parametrize("iterations", [1, 2, 37, 200])
def test_a_search_takes_one_step_for_each_iteration_of_its_budget(iterations):
    battle = duelkit.load("pokemon").battle("mirror", seed=1)
    search = make_agent(f"search:{iterations}").begin(battle.observe(battle.request.seat))
    steps = 0
    while search.step():
        steps += 1
    assert steps == iterations


def test_search_beats_greedy_and_plays_the_same_with_any_number_of_workers():
    pack = duelkit.load("pokemon")
    agents = ["greedy", "search:100"]
    with_one_worker = simulate(pack, "mirror", 16, agents=agents, workers=1)
    with_two_workers = simulate(pack, "mirror", 16, agents=agents, workers=2)
    assert with_one_worker == with_two_workers
    assert with_one_worker["wins"][1] >= 12


@pytest.mark.parametrize("seed", [0, 1])
def test_two_search_agents_do_not_stall(seed):
    battle = duelkit.load("pokemon").battle("mirror", seed)
    outcome = play_out(battle, seat_agents(["search:120", "search:120"], seed))
    assert outcome.rounds < 80


@pytest.mark.parametrize("agent_name", ["search:0", "search:-5", "search:1.5", "search:"])
def test_a_bad_budget_is_refused(agent_name):
    result = cli("simulate", "pokemon", "--agents", agent_name)
    assert result.code == 2
    assert "number of iterations" in result.err


def test_a_pack_may_name_a_budget(make_pack):
    pack = make_pack(base=BASIC_PACK.replace('team = ["slime"]', 'team = ["slime"], agents = "search:9"'))
    assert pack.scenario().agents == ("greedy", "search:9")


@pytest.mark.parametrize(("foe_agent", "best_action"), [("habit", "punch"), ("greedy", "gamble")])
def test_search_expects_a_foe_to_play_by_chance_if_the_scenario_says_so(make_pack, foe_agent, best_action):
    ours = [{"unit": "hero", "actions": ["punch", "gamble"]}]
    theirs = {"team": ["dozer"], "agents": foe_agent}
    battle = stage_battle(make_pack(DOZER_PACK), ours, theirs)
    assert make_agent("search").choose(battle.observe(0)).action == best_action
