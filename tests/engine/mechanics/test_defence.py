"""Redirection, blocking, resistances, immunity, and advantage on rolls."""

import pytest
from arena import DUMMY, choose, dummy, health
from support import events_of_kind

from duelkit import Option
from duelkit.engine.play.forecast import forecast
from duelkit.lab import calc

DEFENCES = """
[types.fire]

[traits]
cover = { triggers = { on = "targeted", whose = "ally", effects = { redirect = true } } }
mirror = { triggers = { on = "targeted", effects = { redirect = true, to = "actor" } } }
ward = { triggers = { on = "targeted", effects = { cancel = true } } }
sturdy = { modifiers = { of = "health_lost", max = "holder.hp - 1" } }
damp = { resists = { fire = 0.5 } }
ember = { resists = { fire = -1 } }
pure = { immune = "ailment" }
burn = { tags = "ailment", triggers = { on = "turn_end", effects = { damage = 8, type = "fire" } } }

[actions]
blaze = { type = "fire", power = 200 }
singe = { type = "fire", power = 20, effects = { apply = "burn" } }
"""


@pytest.mark.parametrize(
    ("user_traits", "target_traits", "ally_traits", "action", "expected_health"),
    [
        ((), (), "cover", "punch", [100, 50, 47]),
        ((), "cover", "cover", "punch", [100, 50, 47]),
        ("mirror", "mirror", (), "punch", [97, 50, 50]),
        ((), "ward", (), "singe", [100, 50, 50]),
        ((), "sturdy", (), "blaze", [100, 1, 50]),
        ((), "damp", (), "singe", [100, 36, 50]),
        ((), "ember", (), "singe", [100, 78, 50]),
        ((), "pure", (), "singe", [100, 30, 50]),
    ],
)
def test_defences_change_an_attack_and_the_forecast_agrees(
    arena, user_traits, target_traits, ally_traits, action, expected_health
):
    user = dummy(action, traits=user_traits)
    defenders = [dummy(hp=50, traits=target_traits), dummy(hp=50, traits=ally_traits)]
    battle = arena(DEFENCES, [user], defenders)
    predicted = forecast(battle, 0, Option(action, 1)).changes

    damage_events = events_of_kind(choose(battle, action, 1), "damaged")
    strikes = [event for event in damage_events if not event.by_trait]
    assert health(battle) == expected_health
    assert [strike.target for strike in strikes] == [change.fighter for change in predicted]
    assert [strike.amount for strike in strikes] == [change.damage for change in predicted]


def test_calc_counts_a_units_defences(make_pack):
    pack = make_pack(f'{DEFENCES}\n{DUMMY}traits = "damp"')
    assert calc(pack, "hero", "singe", "dummy")["damage"] == {"min": 10, "max": 10}
    assert calc(pack, "hero", "punch", "dummy+mirror")["reflected_damage"] == 3


SAVE_WITH_EDGE = """
[traits.wary]
add = { save_edge = 1 }

[actions.hex]
effects = { save = 0, against = 11, halves = 8 }
"""


def test_an_edge_on_a_save_is_the_better_of_two_rolls(make_pack):
    pack = make_pack(SAVE_WITH_EDGE)
    assert calc(pack, "hero", "hex", "slime")["expected_damage"] == 6
    assert calc(pack, "hero", "hex", "slime+wary")["expected_damage"] == 5


ATTACK_WITH_EDGE = """
[attack]
roll = "dice(1, 20)"
at_least = 11

[traits]
keen = { add = { hit_edge = 1 } }
dim = { add = { hit_edge_taken = -1 } }
"""


@pytest.mark.parametrize(
    ("user", "target", "hit_chance"),
    [
        ("hero", "slime", 0.5),
        ("hero+keen", "slime", 0.75),
        ("hero", "slime+dim", 0.25),
        ("hero+keen", "slime+dim", 0.5),
    ],
)
def test_an_edge_on_an_attack_is_the_better_of_two_rolls(make_pack, user, target, hit_chance):
    assert calc(make_pack(ATTACK_WITH_EDGE), user, "punch", target)["hit_chance"] == hit_chance
