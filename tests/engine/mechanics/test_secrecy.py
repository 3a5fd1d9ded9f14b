"""No secret reaches the other side: not through an observation, its events, or a screen."""

import pytest
from arena import DUMMY, choose, dummy
from support import events_of_kind

import duelkit
from duelkit.engine.play.snapshot import snapshot
from duelkit.ui.narration.narrator import Narrator

ALL_SECRETS = """
[rules]
secrets = ["bench", "actions", "gear", "hand"]
cards = { hand = 1, discards = false }

[traits]
mail = { slot = "coat", multiply = { damage_taken = 0.3 } }
rags = { slot = "coat" }

[actions]
blast = { power = 50 }
whack = { power = 4 }
"""
HIDDEN_BENCH = """
[rules]
secrets = ["bench", "actions"]

[traits]
grudge = { name = "Grudge", max_stacks = 9, text = { gained = "{target} bears a Grudge." } }
asleep = { triggers = { on = "before_action", effects = { cancel = true } } }

[actions]
rally = { target = "reserve", effects = [{ apply = "grudge" }, { damage = 7 }] }
blast = { power = 50 }
"""


def first_seats_view(battle):
    """Everything that seat 0 can learn from its observation, for comparing two battles."""
    observation = battle.observe(0)
    fighters = observation.fighters
    samples = [observation.sample(seed) for seed in range(6)]
    return {
        "units": [fighter.unit for fighter in fighters],
        "stats": [fighter.stats for fighter in fighters],
        "traits": [fighter.traits for fighter in fighters],
        "actions": [fighter.actions for fighter in fighters],
        "piles": [fighter.piles for fighter in fighters],
        "forecasts": [observation.forecast(0, option) for option in observation.request.options],
        "sampled states": [snapshot(sample) for sample in samples],
        "sampled scenarios": [sample.roster.scenario for sample in samples],
        "choices": [duelkit.make_agent(name, 1).choose(observation) for name in ("greedy", "search:40")],
    }


@pytest.mark.parametrize(
    ("one_team", "another_team"),
    [
        pytest.param([dummy("punch"), "slime"], [dummy("punch"), {"unit": "hero", "level": 9}], id="bench"),
        pytest.param([dummy("punch")], [dummy("punch", "blast")], id="actions"),
        pytest.param([dummy("punch", gear="mail")], [dummy("punch", gear="rags")], id="gear"),
    ],
)
def test_two_battles_that_differ_in_a_secret_look_alike(arena, one_team, another_team):
    def after_enemy_punches(enemies):
        battle = arena(ALL_SECRETS, [dummy("punch", "whack")], enemies, slots=1, first="second")
        choose(battle, "punch")
        return battle

    one = after_enemy_punches(one_team)
    another = after_enemy_punches(another_team)
    assert first_seats_view(one) == first_seats_view(another)
    assert [action.id for action in one.observe(0).fighters[1].actions] == ["punch"]


def test_a_hand_is_secret_and_a_sample_guesses_it(arena):
    battle = arena(ALL_SECRETS, [dummy("punch", "whack")], [dummy(deck={"punch": 1, "blast": 1})], first="second")
    choose(battle, "wait")

    other_deal = battle.copy()
    enemy = other_deal.fighters[1]
    piles = enemy.extras.piles
    enemy.extras = enemy.extras._replace(piles=piles._replace(hand=piles.draw, draw=piles.hand))
    assert first_seats_view(battle) == first_seats_view(other_deal)

    samples = [battle.observe(0).sample(seed) for seed in range(20)]
    guessed_hands = {sample.fighters[1].extras.piles.hand for sample in samples}
    assert guessed_hands == {("punch",), ("blast",)}


@pytest.fixture
def battle_with_unseen_foe(arena):
    """The enemy is about to use `rally`, which gives a trait and damage to a reserve that has not been seen."""
    return arena(HIDDEN_BENCH, [dummy("punch")], [dummy("rally"), "slime"], slots=1, first="second")


def test_events_tell_nothing_of_a_foe_that_has_not_been_seen(battle_with_unseen_foe):
    battle = battle_with_unseen_foe
    events = choose(battle, "rally")
    assert {event.target for event in events_of_kind(events, "trait_changed") + events_of_kind(events, "damaged")} == {
        2
    }
    assert {event.kind for event in battle.observe(0).events} <= {"round_began", "used"}
    assert "trait_changed" in [event.kind for event in battle.observe(1).events]


def test_a_screen_tells_nothing_of_a_foe_that_has_not_been_seen(battle_with_unseen_foe, make_pack):
    battle = battle_with_unseen_foe
    events = choose(battle, "rally")
    pack = make_pack(f"{HIDDEN_BENCH}\n{DUMMY}")

    def narration(hidden_sides):
        lines = []
        for beat in Narrator(pack, battle.opening[0], hidden_sides=hidden_sides).narrate(events):
            lines += [beat.text, *beat.details]
        return " ".join(lines)

    assert "Grudge" in narration(hidden_sides=())
    assert "Grudge" not in narration(hidden_sides=(1,))
    assert "7" not in narration(hidden_sides=(1,))


def test_an_action_that_never_happened_stays_secret(arena):
    battle = arena(HIDDEN_BENCH, [dummy("punch")], [dummy("blast", traits="asleep")], first="second")
    assert events_of_kind(choose(battle, "blast"), "dropped")[0].action == "blast"
    assert events_of_kind(battle.observe(0).events, "dropped")[0].action == ""
