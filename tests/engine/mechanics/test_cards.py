"""Decks and hands."""

from arena import choose, dummy, health
from support import offered_actions

CARDS = """
[rules.cards]
hand = 3
plays = 2

[actions]
sift = { target = "self", effects = { discard = 1, pick = "chosen" } }
boom = { power = 9, as_card = "exhaust" }
"""
ONE_BOOM_IN_TWELVE = """
[scenarios.deal]
sides = [{ team = "hero", deck = { boom = 1, sift = 11 } }, { team = "slime" }]
"""


def test_a_hand_is_played_chosen_from_exhausted_and_reshuffled(arena):
    battle = arena(CARDS, [dummy(deck={"sift": 1, "boom": 1, "punch": 1})], [dummy()])
    assert sorted(offered_actions(battle)) == ["boom", "punch", "sift", "wait"]

    choose(battle, "sift")
    assert battle.request.kind == "card"
    assert sorted(offered_actions(battle)) == ["boom", "punch"]

    choose(battle, "punch")  # discards it, and does not use it
    assert battle.round == 1
    assert offered_actions(battle) == ["boom", "wait"]
    assert health(battle) == [100, 100]

    choose(battle, "boom")
    piles = battle.fighters[0].extras.piles
    assert battle.round == 2
    assert sorted(piles.hand) == ["punch", "sift"]
    assert piles.exhaust == ("boom",)


def test_each_card_is_as_likely_to_be_drawn(make_pack):
    pack = make_pack(CARDS + ONE_BOOM_IN_TWELVE)
    hands = [offered_actions(pack.battle("deal", seed)) for seed in range(600)]
    hands_with_boom = [hand for hand in hands if "boom" in hand]
    assert 120 < len(hands_with_boom) < 180  # a quarter, with hands of three
