"""Standing orders, such as `greedy+sting@new-punch`."""

import pytest
from support import cli, events_of_kind, stage_battle

from duelkit.agents import decide, seat_agents

OX_PACK = """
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


def actions_used(pack, agent_name, rounds):
    """Let an agent play a hurt ox that knows every action, against a greedy one. Return the ids of those it uses."""
    our_ox = {"unit": "ox", "actions": ["punch", "bite", "sting", "rage", "nap"], "hp": 36}
    battle = stage_battle(pack, [our_ox], ["ox"])
    agents = seat_agents([agent_name, "greedy"], seed=0)
    events = []
    for _ in range(2 * rounds):
        events += battle.choose(decide(battle, agents))
    return [event.action for event in events_of_kind(events, "used") if event.actor == 0]


@pytest.mark.parametrize(
    ("orders", "expected_actions"),
    [
        ("+sting@new", "sting punch punch punch punch"),
        ("+bite@odd", "bite punch bite punch bite"),
        ("+bite@2", "bite bite punch punch punch"),
        ("+rage+bite", "rage rage bite bite bite"),
        ("+nap@low", "punch punch punch nap nap"),
        ("-punch", "bite bite bite bite bite"),
        ("-punch-bite", "punch punch punch punch punch"),  # a ban gives way if no attack would be left
    ],
)
def test_an_agent_follows_its_orders(make_pack, orders, expected_actions):
    assert actions_used(make_pack(OX_PACK), f"greedy{orders}", rounds=5) == expected_actions.split()


@pytest.mark.parametrize(("agent_name", "hint"), [("greedy+embr", "did you mean 'ember'"), ("greedy+ember@x", "@new")])
def test_bad_orders_are_refused_with_a_hint(agent_name, hint):
    result = cli("simulate", "pokemon", "--agents", agent_name)
    assert result.code == 2
    assert hint in result.err
