"""The gauge turn order, delays and extra turns."""

from collections import Counter

import pytest
from arena import choose, dummy

from duelkit import Option
from duelkit.engine.mechanics.gauges import upcoming_turns
from duelkit.engine.play.forecast import upcoming_turns_after

DELAYING_ACTIONS = """
[actions]
tap = { power = 0 }
slam = { power = 0, delay = 100 }
trip = { effects = { delay = 50 } }
"""
FAST = 0
SLOW = 1


@pytest.fixture
def battle(arena):
    """A battle under gauges, of a fighter with a speed of 30 against one with a speed of 10."""
    fast = dummy("tap", "slam", "trip", stats={"speed": 30})
    slow = dummy("tap", "slam", "trip", stats={"speed": 10})
    return arena(DELAYING_ACTIONS, [fast], [slow], turn_order="gauge")


@pytest.mark.parametrize(
    ("fast_action", "expected_turns"), [("tap", {FAST: 30, SLOW: 10}), ("slam", {FAST: 24, SLOW: 16})]
)
def test_turns_are_shared_by_speed_and_delay(battle, fast_action, expected_turns):
    turns = Counter()
    for _ in range(40):
        actor = battle.request.actor
        turns[actor] += 1
        choose(battle, fast_action if actor == FAST else "tap")
    assert turns == expected_turns


@pytest.mark.parametrize(("action", "changes_order"), [("tap", False), ("slam", True), ("trip", True)])
def test_the_preview_predicts_what_an_action_does_to_the_order(battle, action, changes_order):
    predicted = upcoming_turns_after(battle, FAST, Option(action, SLOW))
    assert (predicted != upcoming_turns(battle)) == changes_order

    actors = []
    for next_action in [action] + ["tap"] * 7:
        actors.append(battle.request.actor)
        choose(battle, next_action)
    assert actors == predicted


def test_a_round_has_at_most_twenty_extra_turns(arena):
    toml = '[actions.again]\ntarget = "self"\neffects = { extra_turn = true }'
    battle = arena(toml, [dummy("again")], [dummy()])
    turns = 0
    while battle.round == 1:
        assert choose(battle, "again")
        turns += 1
    assert turns == 1 + 20
