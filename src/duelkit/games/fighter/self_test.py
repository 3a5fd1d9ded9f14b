"""The hidden self-test: it builds real objects, reads them, changes them and fights with them."""

from collections.abc import Callable

from duelkit.engine.base.dice import ScriptedDice
from duelkit.engine.base.errors import BadValue
from duelkit.engine.base.requests import Option
from duelkit.games.fighter import Armor, Player, Weapon
from duelkit.support.language import later, tr


def _new_player() -> bool:
    player = Player()
    return (player.level, player.hp, player.attack, player.defense, player.potions) == (1, 10, 1, 1, 2)


def _changed_player() -> bool:
    player = Player("Tester")
    player.experience, player.hp = 220, 12
    return (player.name, player.level, player.hp, player.max_hp, player.attack) == ("Tester", 6, 12, 35, 6)


def _enemy() -> bool:
    enemy = Player(kind="brawler")
    was_unarmed = enemy.weapon is None
    enemy.level, enemy.weapon = 3, "axe"
    return was_unarmed and (enemy.defense, enemy.stats["power_bonus"]) == (3, 1)


def _weapons() -> bool:
    found = [(weapon.roll, weapon.power_bonus) for weapon in map(Weapon, ("sword", "axe", "dagger_of_striking"))]
    return found == [((0, 10), 0), ((1, 10), 1), ((5, 15), 3)] and Weapon("axe", power_bonus=4).power_bonus == 4


def _armor() -> bool:
    player = Player()
    player.inventory["chainmail"] = 1
    carried = player.stats["armor"]
    player.equip("chainmail")
    return (carried, player.stats["armor"], player.inventory.gear) == (1, 3, [Armor("leather")])


def _potions() -> bool:
    player = Player()
    player.hp, player.potions = 9, 3
    battle = player.battle(Player(kind="brawler"))
    battle.choose(Option("potion"))
    return (battle.fighters[0].hp, battle.pools[0]["potion"]) == (10, 2)


def _attack() -> bool:
    battle = Player().battle(Player())
    battle.dice = ScriptedDice([("hit", 3), ("hit", 2)])
    battle.choose(Option("attack", 1))
    battle.choose(Option("attack", 0))
    return [fighter.hp for fighter in battle.fighters] == [10, 9]


def _refusal() -> bool:
    player = Player()
    try:
        player.level = 10
    except BadValue:
        return player.level == 1
    return False


CHECKS: dict[str, Callable[[], bool]] = {
    later("a new player has level 1, 10 health and two potions"): _new_player,
    later("a player's name, experience and health can be changed"): _changed_player,
    later("an enemy can be created, levelled and armed"): _enemy,
    later("weapons have their rolls and power bonuses"): _weapons,
    later("armor counts only when it is worn"): _armor,
    later("a potion heals up to the maximum, and is used up"): _potions,
    later("an attack hits only on a roll above defense plus armor"): _attack,
    later("a level past 9 is refused"): _refusal,
}


def run_self_test() -> list[str]:
    lines = []
    for claim, check in CHECKS.items():
        try:
            lines.append(tr("PASS {claim}", claim=tr(claim)) if check() else tr("FAIL {claim}", claim=tr(claim)))
        except Exception as error:  # a check that breaks has failed, and the rest must still run
            lines.append(tr("FAIL {claim}: {error}", claim=tr(claim), error=error))
    return lines
