"""Rules that read a fighter's last action or wound, or who gave a trait; and traits that change hands."""

import pytest
from arena import choose, dummy, health
from support import events_of_kind, offered_actions, refusal_in_menu

from duelkit import Option

RULES = """
[traits]
held = { ends_with_giver = true }
gagged = { its_action = "blocked" }
stuck = { its_action = "forced" }
ring = { slot = "hand" }
club = { slot = "hand" }
doom = { duration = 1, triggers = { on = "expired", effects = { damage = 40 } } }

[actions]
grab = { effects = { apply = "held" } }
curse = { effects = { apply = "doom" } }
gag = { effects = { apply = "gagged", action = "target.last_action" } }
cheer = { effects = { apply = "stuck", action = "target.last_action" } }
mimic = { effects = { use = "target.last_action" } }
payback = { target = "attacker", effects = { damage = "2 * user.wound" } }
thieve = { effects = { steal = "hand" } }
trade = { effects = { swap = "hand" } }
trace = { effects = { copy = "hand" } }
"""


@pytest.mark.parametrize(("enemy_action", "actions_left"), [("gag", ["mimic"]), ("cheer", ["punch"])])
def test_the_last_action_can_be_blocked_or_forced(arena, enemy_action, actions_left):
    battle = arena(RULES, [dummy("punch", "mimic")], [dummy(enemy_action)])
    choose(battle, "punch")
    choose(battle, enemy_action)
    assert offered_actions(battle) == actions_left


def test_the_last_action_is_copied_and_a_wound_paid_back(arena):
    battle = arena(RULES, [dummy("punch", "payback", "mimic")], [dummy("mimic")])
    assert refusal_in_menu(battle, "payback")  # nobody has attacked yet

    for action in ("punch", "mimic", "payback", "mimic"):
        choose(battle, action)
    assert health(battle) == [100 - 3 - 12, 100 - 3 - 6]

    (failure,) = events_of_kind(choose(battle, "mimic"), "unaffected")
    assert failure.reason == "failed"  # a mimic cannot be mimicked


def test_a_trait_ends_with_its_giver_and_acts_as_it_expires(arena):
    battle = arena(RULES, [dummy("grab", hp=3), dummy("curse")], [dummy("punch")])
    enemy = battle.fighters[2]
    choose(battle, "grab")
    assert enemy.stacks("held") > 0
    choose(battle, "punch", 0)
    assert enemy.stacks("held") == 0

    choose(battle, "curse")
    choose(battle, "punch")
    assert enemy.hp == 60


GRAPPLING = """
[traits.held]

[actions]
grab = { requires = "givings(user, 'held') < 1", effects = { apply = "held" } }
crush = { target = { where = "gave(user, 'held', target)" }, power = 9 }
"""


def test_a_grappler_knows_whom_it_holds(arena):
    battle = arena(GRAPPLING, [dummy("grab", "crush")], [dummy(), dummy(traits="held"), dummy()])
    choose(battle, "grab", 3)
    assert battle.request.options == (Option("crush", 3),)


@pytest.mark.parametrize(
    ("action", "own_gear", "user_ends_with", "target_ends_with"),
    [
        ("thieve", (), ["club"], []),
        ("thieve", "ring", ["ring"], ["club"]),
        ("trade", "ring", ["club"], ["ring"]),
        ("trace", "ring", ["club"], ["club"]),
    ],
)
def test_traits_change_hands(arena, action, own_gear, user_ends_with, target_ends_with):
    battle = arena(RULES, [dummy(action, gear=own_gear)], [dummy(gear="club")])
    choose(battle, action)
    user, target = battle.fighters
    assert list(user.derived.traits) == user_ends_with
    assert list(target.derived.traits) == target_ends_with
