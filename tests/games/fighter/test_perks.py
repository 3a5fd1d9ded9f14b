"""Each perk and trinket does what its description says.

The hero is level 4 here, with 25 health, and a plain blow does 4. The hero and the foe act in turn, the hero first.
"""

import pytest
from support import act, events_of_kind, offered_actions, stage_battle

import duelkit

PACK = duelkit.load("fighter")
DUMMY = {"unit": "brawler", "level": 4, "stats": {"hp": 100, "highest_roll": 10}}


def duel(*perks, hp=None, foe=DUMMY, foe_hp=None, trinket=None, **pools):
    """A fight in which the hero has these perks, and carries these pools."""
    hero = {"unit": "player", "level": 4, "traits": perks, "hp": hp}
    own_side = {"team": [hero], "pools": pools, "traits": [trinket] if trinket else []}
    return stage_battle(PACK, own_side, [{**foe, "hp": foe_hp}])


def total_damage(events):
    """All the damage among some events, to whomever."""
    return sum(event.amount for event in events_of_kind(events, "damaged"))


def test_a_fighter_with_no_perk_has_no_skill():
    assert set(offered_actions(duel())) == {"attack", "run", "guard"}


@pytest.mark.parametrize(
    ("perk", "skill", "rolls", "damage"),
    [
        ("reaver", "cleave", {"hit": 5}, 8),
        ("headsman", "finish", {"hit": 2}, 8),
        ("quick_wrist", "twin_cut", {"hit": 5, "hit_2": 5}, 8),
        ("warden", "bash", {"hit": 2}, 5),
        ("vitriol", "acid", {}, 4),
    ],
)
def test_a_skill_strikes_and_then_rests(perk, skill, rolls, damage):
    battle = duel(perk, foe_hp=40)
    _, foe = battle.fighters
    act(battle, skill, **rolls)
    assert foe.hp == 40 - damage
    foes_rolls = {} if skill == "bash" else {"hit": 0}  # a bashed foe never rolls
    act(battle, "attack", **foes_rolls)
    assert skill not in offered_actions(battle)


@pytest.mark.parametrize(
    ("perk", "hp", "roll", "damage"),
    [("bloodlust", 13, 5, 4), ("bloodlust", 12, 5, 6), ("keen_eye", 25, 7, 4), ("keen_eye", 25, 8, 6)],
)
def test_a_harder_blow_has_its_condition(perk, hp, roll, damage):
    assert total_damage(act(duel(perk, hp=hp), "attack", hit=roll)) == damage


@pytest.mark.parametrize("roll", [0, 10])
def test_cleave_leaves_you_open_hit_or_miss(roll):
    battle = duel("reaver")
    act(battle, "cleave", hit=roll)
    assert total_damage(act(battle, "attack", hit=10)) == 8


def test_blood_oath_costs_health_and_no_turn():
    battle = duel("oathbound")
    hero, _ = battle.fighters
    act(battle, "blood_oath")
    assert hero.hp == 23
    assert total_damage(act(battle, "attack", hit=0)) == 5


def test_red_thirst_heals_on_a_hit_and_ox_heart_raises_the_maximum():
    battle = duel("red_thirst", "ox_heart", hp=10)
    hero, _ = battle.fighters
    act(battle, "attack", hit=10)
    assert hero.hp == 11
    assert hero.max_hp == 34


def test_sidestep_avoids_a_blow_and_doubles_the_answer():
    battle = duel("duelist")
    hero, _ = battle.fighters
    act(battle, "sidestep")
    act(battle, "attack")
    assert hero.hp == 25
    assert total_damage(act(battle, "attack", hit=2)) == 8


def test_wounds_add_up_and_salt_stings():
    battle = duel("barbed_edge", "salt")
    for blow, bleeding in ((4, 1), (5, 2)):
        assert total_damage(act(battle, "attack", hit=10)) == blow
        assert total_damage(act(battle, "attack", hit=0)) == bleeding  # the foe misses, and bleeds


def test_a_feint_rolls_twice_and_footwork_punishes_a_miss():
    battle = duel("trickster", "footwork")
    hero, foe = battle.fighters
    act(battle, "feint")
    act(battle, "attack", hit=0, hit_2=10)
    act(battle, "attack", hit=6)
    assert hero.hp == 25
    assert foe.hp == 100 - 4 - 2


def test_a_warden_makes_a_weapon_of_guard():
    battle = duel("retaliation", "patience", "second_wind", hp=10)
    hero, foe = battle.fighters
    act(battle, "guard")
    act(battle, "attack", hit=10)
    assert hero.hp == 10 + 5 - 1
    assert foe.hp == 97
    assert total_damage(act(battle, "attack", hit=2)) == 7


def test_iron_skin_softens_each_blow_and_a_last_stand_survives_only_one():
    battle = duel("iron_skin", "last_stand", hp=5)
    hero, _ = battle.fighters
    for hp_left in (2, 1, 0):
        act(battle, "attack", hit=0)
        act(battle, "attack", hit=10)
        assert hero.hp == hp_left


def test_a_firepot_burns_three_times_with_no_roll():
    battle = duel("alchemist")
    _, foe = battle.fighters
    act(battle, "firepot")
    for _ in range(8):
        act(battle, "attack", hit=0)
    assert foe.hp == 100 - 3 * 4


def test_smoke_and_a_quick_drink_take_no_turn():
    battle = duel("smokemaker", "quick_hands", hp=5, potion=1)
    hero, _ = battle.fighters
    act(battle, "smoke")
    act(battle, "potion")
    act(battle, "attack", hit=0)
    act(battle, "attack", hit=10, hit_2=0)
    assert hero.hp == 18


@pytest.mark.parametrize(
    ("trinket", "dealt", "taken"), [("whetstone", 6, 4), ("buckler", 4, 2), ("misers_ring", 6, 4), ("hourglass", 4, 4)]
)
def test_a_trinket_decides_the_first_blows(trinket, dealt, taken):
    battle = duel(trinket=trinket, gold=80)
    assert total_damage(act(battle, "attack", hit=10)) == dealt
    assert total_damage(act(battle, "attack", hit=10)) == taken


@pytest.mark.parametrize(
    ("foe_id", "move", "rolls", "curse"),
    [
        ("goblin", "throw_sand", {}, "blinded"),
        ("hedge_witch", "hex", {}, "withered"),
        ("viper_cultist", "venom_strike", {"hit": 18}, "venom"),
    ],
)
def test_a_guard_or_the_toadstone_stops_a_curse(foe_id, move, rolls, curse):
    def is_cursed_after(own_action, trinket=None, **own_rolls):
        battle = duel(foe={"unit": foe_id}, trinket=trinket)
        act(battle, own_action, **own_rolls)
        act(battle, move, **rolls)
        return curse in battle.fighters[0].derived.traits

    assert is_cursed_after("attack", hit=0)
    assert not is_cursed_after("guard")
    assert not is_cursed_after("attack", trinket="toadstone", hit=0)
