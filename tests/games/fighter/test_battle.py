import copy

import pytest
from support import act, of_kind, offered, stage

import duelkit
from duelkit import DuelkitError
from duelkit.games.fighter import Armor, Player, Weapon
from duelkit.lab import calc

PACK = duelkit.load("fighter")


@pytest.mark.parametrize(("level", "needed"), list(enumerate([0, 20, 40, 80, 160, 220, 440, 880, 1760], start=1)))
def test_the_level_table(level, needed):
    player = Player()
    player.experience = needed
    assert (player.level, player.max_hp, player.attack, player.defense) == (level, 5 + 5 * level, level, level)
    player.experience = max(0, needed - 1)
    assert player.level == max(1, level - 1)


def test_the_gear_table():
    weapons = {name: (Weapon(name).roll, Weapon(name).power_bonus) for name in ("sword", "axe", "dagger_of_striking")}
    assert weapons == {"sword": ((0, 10), 0), "axe": ((1, 10), 1), "dagger_of_striking": ((5, 15), 3)}
    assert (Armor("leather").defense_bonus, Armor("chainmail").defense_bonus) == (1, 3)
    assert PACK.traits["axe"] == Weapon("axe")
    assert (Player.__module__, Weapon.__module__, Armor.__module__) == tuple(
        f"duelkit.games.fighter.{name}" for name in ("player", "weapon", "armor")
    )


@pytest.mark.parametrize(
    ("user", "target", "chance", "damage"),
    [
        ("player@1+sword", "player@1+leather", 8 / 11, 1),
        ("player@3+axe+leather", "player@2+chainmail", 5 / 10, 4),
        ("player@9+dagger_of_striking", "player@9+chainmail", 3 / 11, 12),
        ("player@1", "player@1", 4 / 6, 1),
        ("player@9+sword", "player@9+leather", 0, 0),
    ],
)
def test_odds(user, target, chance, damage):
    result = calc(PACK, user, "attack", target)
    assert result["hit_chance"] == pytest.approx(chance)
    assert result["damage"] == {"min": damage, "max": damage}


@pytest.mark.parametrize(("roll", "left"), [(0, 10), (2, 10), (3, 9), (10, 9)])
def test_a_roll_must_be_greater(roll, left):
    battle = stage("fighter", ["player"], ["player"])
    check = of_kind(act(battle, "attack", hit=roll), "checked")[0]
    assert (check.roll, check.needed, battle.fighters[1].hp) == (roll, 2, left)


def test_the_first_fight():
    battle = PACK.battle("first_fight")
    player = battle.fighters[0]
    assert (battle.request.actor, player.level, player.hp, battle.pools[0]) == (0, 1, 10, {"potion": 2})
    assert set(player.derived.traits) == {"sword", "leather"}
    act(battle, "attack", hit=10)
    assert battle.request.actor == 1


def test_a_potion_heals_up_to_the_maximum_and_takes_the_turn():
    battle = stage("fighter", {"team": [{"unit": "player", "hp": 8}], "pools": {"potion": 2}}, ["brawler"])
    act(battle, "potion")
    assert (battle.fighters[0].hp, battle.pools[0]["potion"], battle.request.actor) == (10, 1, 1)
    act(battle, "attack", hit=0)
    assert "potion" not in offered(battle)


def test_running_can_fail():
    battle = PACK.battle()
    act(battle, "run", chance=False)
    act(battle, "attack", hit=5)
    act(battle, "run", chance=True)
    assert (battle.fighters[0].hp, battle.outcome.winner, battle.outcome.reason) == (9, None, "fled")


def test_death_at_zero_or_less():
    battle = stage("fighter", [{"unit": "player", "level": 9}], ["brawler"])
    act(battle, "attack", hit=10)
    assert (battle.fighters[1].hp, battle.outcome.winner) == (0, 0)


def test_guard_answers_a_wind_up():
    lost = []
    for answer, rolls in (("attack", {"hit": 0}), ("guard", {})):
        battle = stage("fighter", [{"unit": "player", "level": 5}], ["ogre"], first="second")
        act(battle, "wind_up")
        act(battle, answer, **rolls)
        assert offered(battle) == ["smash"]
        lost.append(of_kind(act(battle, "smash", hit=10), "damaged")[0].amount)
    assert lost == [12, 3]


def test_the_thief_takes_a_potion_and_the_skeleton_rises_once():
    battle = stage("fighter", ["cutpurse"], {"team": ["player"], "pools": {"potion": 2}})
    act(battle, "steal")
    assert [pools["potion"] for pools in battle.pools] == [1, 1]
    battle = stage("fighter", [{"unit": "player", "stats": {"attack": 99}}], ["skeleton"])
    assert of_kind(act(battle, "attack", hit=10), "revived")
    act(battle, "attack", hit=2)
    act(battle, "attack", hit=10)
    assert battle.outcome.winner == 0


def test_only_equipped_gear_counts():
    player = Player()
    player.inventory["chainmail"] = 1
    assert (player.stats["armor"], player.potions, player.weapon) == (1, 2, Weapon("sword"))
    player.equip("chainmail")
    assert (player.stats["armor"], player.inventory.gear) == (3, [Armor("leather")])


def test_new_gear_fights():
    player = Player()
    player.weapon = Weapon("stick", roll=(7, 7), power_bonus=2)
    player.armor = Armor("robe", defense_bonus=9)
    battle = copy.deepcopy(player).battle(Player(kind="brawler"))
    assert of_kind(act(battle, "attack", hit=7), "damaged")[0].amount == 3
    assert of_kind(act(battle, "attack", hit=5), "checked")[0].needed == 10


@pytest.mark.parametrize(
    ("name", "value"), [("level", 10), ("level", 0), ("hp", 11), ("potions", -1), ("weapon", "leather"), ("armor", "x")]
)
def test_bad_values_are_refused_and_change_nothing(name, value):
    player = Player()
    with pytest.raises(DuelkitError):
        setattr(player, name, value)
    assert player == Player()
