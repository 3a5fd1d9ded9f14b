"""Text Fighter's rules for one fight, and its Python classes."""

import copy

import pytest
from support import act, events_of_kind, offered_actions, stage_battle

import duelkit
from duelkit import DuelkitError
from duelkit.games.fighter import Armor, Player, Weapon
from duelkit.lab import calc

PACK = duelkit.load("fighter")
EXPERIENCE_BY_LEVEL = {1: 0, 2: 20, 3: 40, 4: 80, 5: 160, 6: 220, 7: 440, 8: 880, 9: 1760}


@pytest.mark.parametrize(("level", "experience"), EXPERIENCE_BY_LEVEL.items())
def test_experience_decides_the_level_and_the_level_the_stats(level, experience):
    player = Player()
    player.experience = experience
    assert player.level == level
    assert player.max_hp == 5 + 5 * level
    assert player.attack == level
    assert player.defense == level
    player.experience = max(0, experience - 1)
    assert player.level == max(1, level - 1)


@pytest.mark.parametrize(
    ("weapon_id", "roll", "power_bonus"),
    [("sword", (0, 10), 0), ("axe", (1, 10), 1), ("dagger_of_striking", (5, 15), 3)],
)
def test_a_weapon_has_its_roll_and_its_bonus(weapon_id, roll, power_bonus):
    assert Weapon(weapon_id).roll == roll
    assert Weapon(weapon_id).power_bonus == power_bonus


def test_armor_has_its_bonus():
    assert Armor("leather").defense_bonus == 1
    assert Armor("chainmail").defense_bonus == 3


def test_a_weapon_made_by_id_equals_the_packs():
    assert PACK.traits["axe"] == Weapon("axe")


def test_each_class_has_a_module_of_its_own():
    assert Player.__module__ == "duelkit.games.fighter.player"
    assert Weapon.__module__ == "duelkit.games.fighter.weapon"
    assert Armor.__module__ == "duelkit.games.fighter.armor"


@pytest.mark.parametrize(
    ("user", "target", "hit_chance", "damage"),
    [
        ("player@1+sword", "player@1+leather", 8 / 11, 1),
        ("player@3+axe+leather", "player@2+chainmail", 5 / 10, 4),
        ("player@9+dagger_of_striking", "player@9+chainmail", 3 / 11, 12),
        ("player@1", "player@1", 4 / 6, 1),
        ("player@9+sword", "player@9+leather", 0, 0),
    ],
)
def test_levels_and_gear_decide_the_odds_and_the_damage(user, target, hit_chance, damage):
    result = calc(PACK, user, "attack", target)
    assert result["hit_chance"] == pytest.approx(hit_chance)
    assert result["damage"] == {"min": damage, "max": damage}


@pytest.mark.parametrize(("roll", "hp_left"), [(0, 10), (2, 10), (3, 9), (10, 9)])
def test_a_roll_must_be_greater_than_defense_plus_armor(roll, hp_left):
    battle = stage_battle("fighter", ["player"], ["player"])
    check = events_of_kind(act(battle, "attack", hit=roll), "checked")[0]
    assert check.roll == roll
    assert check.needed == 2
    assert battle.fighters[1].hp == hp_left


def test_the_first_fight_starts_with_a_new_player_to_act():
    battle = PACK.battle("first_fight")
    player, enemy = battle.fighters
    assert battle.request.actor == player.index
    assert player.level == 1
    assert player.hp == 10
    assert battle.pools[0] == {"potion": 2}
    assert set(player.derived.traits) == {"sword", "leather"}
    act(battle, "attack", hit=10)
    assert battle.request.actor == enemy.index


def test_a_potion_heals_up_to_the_maximum_and_takes_the_turn():
    battle = stage_battle("fighter", {"team": [{"unit": "player", "hp": 8}], "pools": {"potion": 2}}, ["brawler"])
    player, enemy = battle.fighters
    act(battle, "potion")
    assert player.hp == 10
    assert battle.pools[0]["potion"] == 1
    assert battle.request.actor == enemy.index
    act(battle, "attack", hit=0)
    assert "potion" not in offered_actions(battle)


def test_running_can_fail():
    battle = PACK.battle()
    act(battle, "run", chance=False)
    act(battle, "attack", hit=5)
    act(battle, "run", chance=True)
    assert battle.fighters[0].hp == 9
    assert battle.outcome.winner is None
    assert battle.outcome.reason == "fled"


def test_a_blow_greater_than_the_health_left_kills():
    battle = stage_battle("fighter", [{"unit": "player", "level": 9}], ["brawler"])
    act(battle, "attack", hit=10)
    assert battle.fighters[1].hp == 0
    assert battle.outcome.winner == 0


@pytest.mark.parametrize(("answer", "rolls", "damage"), [("attack", {"hit": 0}, 12), ("guard", {}, 3)])
def test_guard_answers_a_wind_up(answer, rolls, damage):
    battle = stage_battle("fighter", [{"unit": "player", "level": 5}], ["ogre"], first="second")
    act(battle, "wind_up")
    act(battle, answer, **rolls)
    assert offered_actions(battle) == ["smash"]
    assert events_of_kind(act(battle, "smash", hit=10), "damaged")[0].amount == damage


def test_the_thief_takes_a_potion():
    battle = stage_battle("fighter", ["cutpurse"], {"team": ["player"], "pools": {"potion": 2}})
    act(battle, "steal")
    assert [pools["potion"] for pools in battle.pools] == [1, 1]


def test_the_skeleton_rises_once():
    battle = stage_battle("fighter", [{"unit": "player", "stats": {"attack": 99}}], ["skeleton"])
    assert events_of_kind(act(battle, "attack", hit=10), "revived")
    act(battle, "attack", hit=2)
    act(battle, "attack", hit=10)
    assert battle.outcome.winner == 0


def test_only_equipped_gear_counts():
    player = Player()
    player.inventory["chainmail"] = 1
    assert player.stats["armor"] == 1
    assert player.potions == 2
    assert player.weapon == Weapon("sword")
    player.equip("chainmail")
    assert player.stats["armor"] == 3
    assert player.inventory.gear == [Armor("leather")]


def test_gear_that_is_made_in_python_works_in_a_fight():
    player = Player()
    player.weapon = Weapon("stick", roll=(7, 7), power_bonus=2)
    player.armor = Armor("robe", defense_bonus=9)
    battle = copy.deepcopy(player).battle(Player(kind="brawler"))
    assert events_of_kind(act(battle, "attack", hit=7), "damaged")[0].amount == 3
    assert events_of_kind(act(battle, "attack", hit=5), "checked")[0].needed == 10


@pytest.mark.parametrize(
    ("attribute", "value"),
    [("level", 10), ("level", 0), ("hp", 11), ("potions", -1), ("weapon", "leather"), ("armor", "x")],
)
def test_bad_values_are_refused_and_change_nothing(attribute, value):
    player = Player()
    with pytest.raises(DuelkitError):
        setattr(player, attribute, value)
    assert player == Player()
