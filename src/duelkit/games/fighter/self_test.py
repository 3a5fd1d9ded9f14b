"""Text Fighter's hidden self-test, which builds real objects, reads them, changes them and fights with them.

It runs inside the game, so it cannot rely on `assert`, which `python -O` removes.
"""

from collections.abc import Callable

from duelkit.engine.base.dice import ScriptedDice
from duelkit.engine.base.errors import BadValue
from duelkit.engine.base.requests import Option
from duelkit.games.fighter import Armor, Player, Weapon
from duelkit.support.language import tr, tr_noop


class _CheckFailed(Exception):
    """A check found something other than what it expected."""


def _expect(condition: bool) -> None:
    """Fail the current check unless the condition holds."""
    if not condition:
        raise _CheckFailed


def _check_new_player() -> None:
    player = Player()
    _expect(player.level == 1)
    _expect(player.hp == 10)
    _expect(player.attack == 1)
    _expect(player.defense == 1)
    _expect(player.potions == 2)


def _check_changing_a_player() -> None:
    player = Player("Tester")
    player.experience = 220
    player.hp = 12
    _expect(player.name == "Tester")
    _expect(player.level == 6)
    _expect(player.hp == 12)
    _expect(player.max_hp == 35)
    _expect(player.attack == 6)


def _check_arming_an_enemy() -> None:
    enemy = Player(kind="brawler")
    _expect(enemy.weapon is None)
    enemy.level = 3
    enemy.weapon = "axe"
    _expect(enemy.defense == 3)
    _expect(enemy.stats["power_bonus"] == 1)


def _check_weapons() -> None:
    for weapon_id, roll, power_bonus in (
        ("sword", (0, 10), 0),
        ("axe", (1, 10), 1),
        ("dagger_of_striking", (5, 15), 3),
    ):
        weapon = Weapon(weapon_id)
        _expect(weapon.roll == roll)
        _expect(weapon.power_bonus == power_bonus)
    _expect(Weapon("axe", power_bonus=4).power_bonus == 4)


def _check_only_worn_armor_counts() -> None:
    player = Player()
    player.inventory["chainmail"] = 1
    _expect(player.stats["armor"] == 1)
    player.equip("chainmail")
    _expect(player.stats["armor"] == 3)
    _expect(player.inventory.gear == [Armor("leather")])


def _check_drinking_a_potion() -> None:
    player = Player()
    player.hp = 9
    player.potions = 3
    battle = player.battle(Player(kind="brawler"))
    battle.choose(Option("potion"))
    _expect(battle.fighters[0].hp == 10)
    _expect(battle.pools[0]["potion"] == 2)


def _check_rolling_to_hit() -> None:
    battle = Player().battle(Player())
    first, second = battle.fighters
    battle.dice = ScriptedDice([("hit", 3), ("hit", 2)])  # each has a defense of 1, and 1 of armour
    battle.choose(Option("attack", second.index))
    battle.choose(Option("attack", first.index))
    _expect(second.hp == 9)
    _expect(first.hp == 10)


def _check_level_cap() -> None:
    player = Player()
    try:
        player.level = 10
    except BadValue:
        _expect(player.level == 1)
    else:
        raise _CheckFailed


_CHECKS: dict[str, Callable[[], None]] = {
    tr_noop("a new player has level 1, 10 health and two potions"): _check_new_player,
    tr_noop("a player's name, experience and health can be changed"): _check_changing_a_player,
    tr_noop("an enemy can be created, levelled and armed"): _check_arming_an_enemy,
    tr_noop("weapons have their rolls and power bonuses"): _check_weapons,
    tr_noop("armor counts only when it is worn"): _check_only_worn_armor_counts,
    tr_noop("a potion heals up to the maximum, and is used up"): _check_drinking_a_potion,
    tr_noop("an attack hits only on a roll above defense plus armor"): _check_rolling_to_hit,
    tr_noop("a level past 9 is refused"): _check_level_cap,
}


def run_self_test() -> list[str]:
    """Run every check, and return a line for each that says whether it passed."""
    return [_run_check(tr(claim), check) for claim, check in _CHECKS.items()]


def _run_check(claim: str, check: Callable[[], None]) -> str:
    """Run one check, and return a line that says whether its claim held."""
    try:
        check()
    except _CheckFailed:
        return tr("FAIL {claim}", claim=claim)
    except Exception as error:  # a check that breaks has failed too, and the rest must still run
        return tr("FAIL {claim}: {error}", claim=claim, error=error)
    return tr("PASS {claim}", claim=claim)
