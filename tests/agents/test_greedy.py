import pytest
from support import stage

import duelkit
from duelkit import Option
from duelkit.agents import play_out, seat_agents


def greedy_out(battle):
    return play_out(battle, seat_agents(["greedy"] * 2, 0))


def test_it_waits_out_a_daze(load_sample):
    outcome = greedy_out(load_sample("greedy_switches_forever").battle())
    assert (outcome.winner, outcome.rounds <= 5) == (0, True)


@pytest.mark.parametrize("order", ["alternating", "simultaneous", "speed"])
def test_two_of_them_do_not_dodge_for_ever(make_pack, order):
    units = "".join(
        f'[units.{name}]\nstats = {{ hp = 9 }}\nactions = ["hit_{prey}", "swap"]\n'
        f"[actions.hit_{prey}]\npower = 3\nimmune_if = \"target.id != '{prey}'\"\n"
        for name, prey in ("ay", "bx", "xa", "yb")
    )
    pack = make_pack(
        f'{units}[actions.swap]\ntarget = "reserve"\npriority = 1\neffects = [{{ switch = true }}]\n[scenarios.dance]\n'
        f'turn_order = "{order}"\nsides = [{{ team = ["a", "b"], slots = 1 }}, {{ team = ["x", "y"], slots = 1 }}]'
    )
    assert greedy_out(pack.battle("dance")).reason == "defeat"


@pytest.mark.parametrize("lasts", ["", "duration = 1", "duration = 3"])
def test_it_does_not_follow_an_appeal_for_ever(make_pack, lasts):
    pack = make_pack(
        '[actions.preen]\ntarget = "self"\nappeal = 5\neffects = [{ apply = "proud" }]\n[traits.proud]\n' + lasts
    )
    team = [{"unit": "hero", "actions": ["preen", "punch"]}]
    assert greedy_out(stage(pack, team, team)).reason == "defeat"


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
def test_it_gives_no_gift_when_it_can_do_nothing_instead(make_pack, effect):
    pack = make_pack(
        f'[actions]\ngift = {{ effects = [{effect}] }}\nidle = {{ target = "self" }}\n[pools.mp]\n'
        '[traits]\nfast = { min_stacks = -1, add = { speed = "stacks" } }\nshell = { absorbs = true }\n'
        'mending = { triggers = [{ on = "turn_end", effects = [{ heal = 2 }] }] }'
    )
    battle = stage(pack, [{"unit": "hero", "actions": ["gift", "idle"]}], [{"unit": "slime", "hp": 2}])
    assert duelkit.make_agent("greedy").choose(battle.observe(0)) == Option("idle")


def test_an_agent_cannot_change_the_battle(load_sample):
    pack = load_sample("observe_mutation")
    battle = pack.battle()
    seen = battle.observe(0)
    for fighter in (*seen.fighters, *seen.sample().fighters, *battle.copy().fighters):
        fighter.pools["mana"] = fighter.stats["max_hp"] = fighter.hp = 99
    for fighter in (*seen.fighters, *seen.sample().fighters):
        fighter.spent["wait"] = fighter.ready["wait"] = 9
    seen.pools[0]["gold"] = seen.sample().pools[0]["gold"] = 5
    for untouched in (battle, pack.battle()):
        fighter = untouched.fighters[0]
        assert (fighter.pools, fighter.hp, fighter.spent, fighter.ready) == ({"mana": 3}, 1, {}, {})
        assert untouched.pools == ({}, {})


def test_it_can_weigh_an_action_that_touches_whom_it_summons(make_pack):
    pack = make_pack(
        '[actions.call]\ntarget = "self"\neffects = [{ summon = "slime" }, { damage = 1, to = "all_allies" }]'
    )
    assert greedy_out(stage(pack, [{"unit": "hero", "actions": ["call", "punch"]}], ["slime"])).reason == "defeat"
