import pytest
from support import cli, of_kind, stage

from duelkit import Option, make_agent
from duelkit.agents import decide, seat_agents
from duelkit.lab import simulate

TRICKS = """
[traits]
venom = { duration = 9, triggers = { on = "turn_end", effects = { damage = 6 } } }
fury = { max_stacks = 2, multiply = { damage_dealt = "1 + 2 * stacks" } }
[actions]
sting = { effects = { apply = "venom" } }
rage = { target = "self", effects = { apply = "fury" } }
nap = { target = "self", effects = { heal = 5 } }
bite = { power = 1 }
[units]
ox = { stats = { hp = 60 }, actions = "punch" }
"""


def used(pack, agent, actions, turns=6):
    battle = stage(pack, [{"unit": "ox", "actions": actions, "hp": 36}], ["ox"])
    agents, events = seat_agents([agent, "greedy"], 0), []
    for _ in range(2 * turns):
        events += battle.choose(decide(battle, agents))
    return " ".join(event.action for event in of_kind(events, "used") if not event.actor)


@pytest.mark.parametrize("trick", ["sting", "rage"])
def test_the_planner_values_a_status_or_a_buff_with_no_appeal_written(make_pack, trick):
    pack = make_pack(TRICKS)
    assert [used(pack, agent, ["punch", trick], 1) for agent in ("greedy", "planner")] == ["punch", trick]


def test_the_planner_switches_out_of_a_hopeless_matchup(make_pack):
    more = """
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
    battle = stage(make_pack(more), {"team": ["log", "eel"], "slots": 1}, [{"unit": "eel", "actions": "splash"}])
    assert make_agent("planner").choose(battle.observe(0)) == Option("swap", 1)


def test_the_planner_beats_greedy_and_plays_the_same_with_any_workers():
    results = [simulate("pokemon", "mirror", 30, agents=["planner", "greedy"], workers=count) for count in (1, 2)]
    assert (results[0] == results[1], results[0]["win_rate"]["low"] > 0.5) == (True, True)


@pytest.mark.parametrize(
    ("orders", "expected"),
    [
        ("+sting@new", "sting punch punch punch punch"),
        ("+bite@odd", "bite punch bite punch bite"),
        ("+bite@2", "bite bite punch punch punch"),
        ("+rage+bite", "rage rage bite bite bite"),
        ("+nap@low", "punch punch punch nap nap"),
        ("-punch", "bite bite bite bite bite"),
        ("-punch-bite", "punch punch punch punch punch"),
    ],
)
def test_orders(make_pack, orders, expected):
    assert used(make_pack(TRICKS), f"greedy{orders}", ["punch", "bite", "sting", "rage", "nap"], 5) == expected


@pytest.mark.parametrize(("agent", "cause"), [("greedy+embr", "did you mean 'ember'"), ("greedy+ember@x", "@new")])
def test_bad_orders_are_refused(agent, cause):
    result = cli("simulate", "pokemon", "--agents", agent)
    assert (result.code, cause in result.err) == (2, True)


def test_an_agent_reads_what_has_happened_since_it_last_chose(make_pack):
    battle = make_pack().battle()
    first = battle.request.seat
    assert battle.observe(first).events[0].kind == "round_began"
    happened = battle.choose(battle.request.options[0]) + battle.choose(battle.request.options[0])
    assert battle.observe(first).events == happened
    assert [event.actor for event in of_kind(battle.observe(1 - first).events, "used")] == [1 - first]
