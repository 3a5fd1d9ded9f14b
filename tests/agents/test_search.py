import pytest
from support import BASIC, cli, stage

import duelkit
from duelkit import Option, make_agent
from duelkit.agents import play_out, seat_agents
from duelkit.engine.base.dice import Dice
from duelkit.lab import simulate

PATIENCE_PAYS = """
[actions.focus]
target = "self"
effects = { apply = "focused" }

[traits.focused]
modifiers = { of = "power", multiply = 10 }
"""


def test_it_gives_up_a_turn_for_a_win_that_greedy_cannot_see(make_pack):
    battle = stage(make_pack(PATIENCE_PAYS), [{"unit": "hero", "actions": ["punch", "focus"], "hp": 4}], ["slime"])
    assert make_agent("greedy").choose(battle.observe(0)) == Option("punch", 1)
    assert make_agent("search:20").choose(battle.observe(0)) == Option("focus")


def test_it_cannot_see_future_rolls_or_sealed_choices():
    pack, choices = duelkit.load("pokemon"), set()
    for index in range(4):
        battle = pack.battle("benchmark", seed=index)
        battle.choose(battle.request.options[index])
        battle.dice = Dice(99 * index)
        choices.add(make_agent("search:60", seed=5).choose(battle.observe(1)))
    assert len(choices) == 1


@pytest.mark.parametrize("iterations", [1, 2, 37, 200])
def test_the_budget_is_in_iterations(iterations):
    battle = duelkit.load("pokemon").battle("mirror", 1)
    search = make_agent(f"search:{iterations}").begin(battle.observe(battle.request.seat))
    assert len(list(iter(search.step, False))) == iterations


def test_it_beats_greedy_and_plays_the_same_with_any_workers():
    pack = duelkit.load("pokemon")
    results = [simulate(pack, "mirror", 16, agents=["greedy", "search:100"], workers=count) for count in (1, 2)]
    assert results[0] == results[1]
    assert results[0]["wins"][1] >= 12


def test_two_searches_get_on_with_the_fight():
    for seed in range(2):
        assert (
            play_out(duelkit.load("pokemon").battle("mirror", seed), seat_agents(["search:120"] * 2, seed)).rounds < 80
        )


@pytest.mark.parametrize("name", ["search:0", "search:-5", "search:1.5", "search:"])
def test_a_bad_budget_is_refused(name):
    result = cli("simulate", "pokemon", "--agents", name)
    assert (result.code, "number of iterations" in result.err) == (2, True)


def test_a_pack_may_name_a_budget(make_pack):
    pack = make_pack(base=BASIC.replace('team = ["slime"]', 'team = ["slime"], agents = "search:9"'))
    assert pack.scenario().agents == ("greedy", "search:9")


def test_it_expects_a_seat_that_the_scenario_leaves_to_chance_to_play_by_chance(make_pack):
    pack = make_pack("""[actions.gamble]
        power = 99
        accuracy = 50
        on_miss = { damage = 99, to = "self" }
        [actions.doom]
        power = 99
        [units.dozer]
        stats = { hp = 6 }
        actions = ["doom", "nap"]
        habits = { doom = 0.01 }
        [actions.nap]
        target = "self" """)
    for agent, best in (("habit", "punch"), ("greedy", "gamble")):
        battle = stage(pack, [{"unit": "hero", "actions": ["punch", "gamble"]}], {"team": ["dozer"], "agents": agent})
        assert make_agent("search").choose(battle.observe(0)).action == best
