"""Seeded dice are repeatable and fair, and scripted dice refuse draws that their script does not expect."""

from collections import Counter

import pytest

from duelkit.engine.base.dice import Dice, ScriptedDice, derive_seed

ROLL_COUNT = 20_000
SIDES = 20
CHI_SQUARED_LIMIT = 43.8  # a fair die stays under it 99.9% of the time, with 19 degrees of freedom


def assert_fair(rolls):
    """Assert that rolls of a die show every side, each about as often as the others."""
    counts = Counter(rolls)
    assert sorted(counts) == list(range(1, SIDES + 1))
    expected = len(rolls) / SIDES
    chi_squared = sum((count - expected) ** 2 / expected for count in counts.values())
    assert chi_squared < CHI_SQUARED_LIMIT


def test_a_seed_gives_the_same_rolls_everywhere():
    dice = Dice(7)
    assert [dice.roll("", 1, 100) for _ in range(6)] == [82, 7, 30, 77, 3, 1]


def test_a_derived_seed_matches_the_published_first_output_of_splitmix64():
    assert derive_seed(0) == 0xE220A8397B1DCDAF


def test_the_rolls_of_one_seed_are_fair():
    dice = Dice(1)
    assert_fair([dice.roll("", 1, SIDES) for _ in range(ROLL_COUNT)])


def test_the_first_rolls_of_neighbouring_seeds_are_fair():
    assert_fair([Dice(seed).roll("", 1, SIDES) for seed in range(ROLL_COUNT)])


@pytest.mark.parametrize("script", [[], [("crit", 1)], [("hit", 21)]], ids=["empty", "other label", "out of range"])
def test_scripted_dice_fail_on_a_missing_or_wrong_roll(script):
    with pytest.raises(AssertionError):
        ScriptedDice(script).roll("hit", 1, 20)
