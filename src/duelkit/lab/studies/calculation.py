"""The exact odds and damage of one action, from the real attack pipeline."""

import math
import re
from collections.abc import Mapping
from typing import Any

from duelkit.engine.base import events, limits
from duelkit.engine.base.errors import DuelkitError, unknown
from duelkit.engine.base.numbers import tidy
from duelkit.engine.base.requests import Option
from duelkit.engine.definitions.scenarios import Member, Scenario, Side, check_members
from duelkit.engine.mechanics.positions import lineup_of
from duelkit.engine.mechanics.refreshing import refresh_all
from duelkit.engine.mechanics.state import Context, Fighter
from duelkit.engine.play.battle import Battle
from duelkit.engine.play.forecast import Branch, explore, hit_chance
from duelkit.engine.play.roster import Roster
from duelkit.packs import Pack
from duelkit.packs.loader import as_pack
from duelkit.packs.read.lookup import PackName

_FIGHTER = re.compile(r"([^@+]+)(?:@(\d{1,9}))?((?:\+[^@+]+)*)")
_MOST_BRANCHES = 40_000
ROLES = ("user", "target")


def _member(pack: Pack, text: str) -> Member:
    if not (match := _FIGHTER.fullmatch(text.strip())):
        raise DuelkitError(f"cannot read the fighter {text!r}; write id[@level][+gear..], such as player@3+axe")
    level = int(match[2]) if match[2] else None
    added, rules = match[3].split("+")[1:], pack.rules.traits
    traits = [name for name in added if name in rules and not rules[name].definition.slot]
    gear = tuple(name for name in added if name not in traits)
    # Of its unit's own traits only its defences count, so that the figures are those of the action.
    own = getattr(pack.units.get(match[1]), "traits", ()) if pack.rules.ruleset.passives else ()
    traits += [name for name in own if rules[name].defends]
    member = Member.model_construct(unit=match[1], level=level, gear=gear, traits=tuple(traits), passives=False)
    check = pack.rules.checker()
    check_members((member,), check, "team")
    if check.problems:
        raise DuelkitError("\n".join(f"{text}: {problem.message}" for problem in check.problems))
    return member


def _settings(pack: Pack, settings: Mapping[str, float]) -> dict[str, dict[str, float]]:
    valid = [f"{role}.{stat}" for role in ROLES for stat in ("hp", *pack.rules.stat_names)]
    by_role: dict[str, dict[str, float]] = {role: {} for role in ROLES}
    for key, value in settings.items():
        if key not in valid:
            raise DuelkitError(unknown("stat", key, valid))
        role, _, stat = key.partition(".")
        if not abs(value) < limits.NUMBER or (stat == "hp" and value < 0) or (stat == "max_hp" and value <= 0):
            raise DuelkitError(f"{key} cannot be {value}")
        by_role[role][stat] = value
    return by_role


def _stage(pack: Pack, members: list[Member], settings: list[dict[str, float]], allies: bool) -> Battle:
    teams = (members, members[:1]) if allies else (members[:1], members[1:])
    scenario = Scenario(id="calc", sides=tuple(Side(team=tuple(team)) for team in teams))
    pinned = {index: {k: v for k, v in values.items() if k != "hp"} for index, values in enumerate(settings)}
    for values in pinned.values():
        if "max_hp" in values:
            values["hp"] = values.pop("max_hp")
    battle = Battle.unstarted(Roster(pack.rules, scenario, pinned))
    for fighter, values in zip(battle.fighters, settings, strict=False):
        if values.get("hp", 0) > fighter.max_hp:
            if "max_hp" in values:
                raise DuelkitError(f"hp cannot be {values['hp']:g} when max_hp is {fighter.max_hp:g}")
            values["max_hp"] = values["hp"]
            return _stage(pack, members, settings, allies)
        fighter.hp = float(values.get("hp", fighter.hp))
        fighter.standing = fighter.hp > 0
    battle.lineup = lineup_of(battle)
    refresh_all(battle)
    return battle


def _span(values: list[float]) -> dict[str, float]:
    return {"min": tidy(min(values, default=0)), "max": tidy(max(values, default=0))}


def _card(fighter: Fighter) -> dict[str, Any]:
    stats = {name: tidy(value) for name, value in fighter.stats.items()}
    return {"id": fighter.unit, "level": fighter.level, "hp": tidy(fighter.hp), **stats}


def _blows(branch: Branch, target: int) -> list[events.Damaged]:
    return [event for event in branch.events if isinstance(event, events.Damaged) and event.target == target]


def _restored(branch: Branch, patient: int) -> float:
    mended = (e for e in branch.events if isinstance(e, events.Healed | events.Revived) and e.target == patient)
    return sum(event.amount if isinstance(event, events.Healed) else event.hp for event in mended)


def _rarities(branches: list[Branch]) -> dict[str, float]:
    """Each is left out unless it can happen."""
    turned = [b for b in branches if any(isinstance(e, events.Redirected) and e.target == 0 for e in b.events)]
    caught = [b for b in branches if any(isinstance(e, events.Left) and e.how == "caught" for e in b.events)]
    found = {
        "reflected_damage": tidy(math.fsum(b.odds * blow.amount for b in turned for blow in _blows(b, 0))),
        "catch_chance": round(math.fsum(branch.odds for branch in caught), 12),
    }
    return {name: value for name, value in found.items() if value}


def calc(
    pack: Pack | PackName, user: str, action: str, target: str, settings: Mapping[str, float] | None = None
) -> dict[str, Any]:
    """Fighters are written `id[@level][+gear..]`, and `settings` maps keys such as `user.attack` to final values."""
    pack = as_pack(pack)
    if action not in pack.actions:
        raise DuelkitError(unknown("action", action, pack.actions))
    members, by_role = [_member(pack, user), _member(pack, target)], _settings(pack, settings or {})
    finder = pack.rules.actions[action].finder
    if finder.fixed and members[0] == members[1]:  # one fighter, named twice
        by_role = dict.fromkeys(ROLES, by_role["target"] | by_role["user"])
    allies = pack.actions[action].target.friendly
    battle = _stage(pack, members, [by_role[role] for role in ROLES], allies)
    context = Context(battle, battle.fighters[0], battle.fighters[1], pack.rules.actions[action])
    if finder.hostile and finder.filtered and battle.fighters[1].standing and not finder.candidates(context):
        raise DuelkitError(
            f"{action} cannot be used on {target}: it does not meet the conditions of the action's target"
        )
    branches, exact = explore(battle, 0, Option(action, 1 if finder.chosen else None), _MOST_BRANCHES, rough=False)

    def landed(branch: Branch) -> bool:
        checks = [event.hit for event in branch.events if isinstance(event, events.Checked)]
        return any(checks) or not checks

    def damage(branch: Branch) -> float:
        return sum(blow.amount for blow in _blows(branch, 1))

    hits = [branch for branch in branches if landed(branch)]
    plain = [branch for branch in hits if not any(blow.critical for blow in _blows(branch, 1))]
    critical = [branch for branch in hits if any(blow.critical for blow in _blows(branch, 1))]
    first_blows = [(branch.odds, blows[0]) for branch in hits if (blows := _blows(branch, 1))]
    blow_odds = math.fsum(odds for odds, _ in first_blows)
    return {
        "action": action,
        "hit_chance": round(hit_chance(branches), 12),
        "crit_chance": round(math.fsum(o for o, blow in first_blows if blow.critical) / (blow_odds or 1), 12),
        "damage": _span([damage(branch) for branch in plain]),
        "crit_damage": _span([damage(branch) for branch in critical]),
        "healing": _span([_restored(branch, 1 if allies else 0) for branch in plain]),
        "expected_damage": tidy(math.fsum(branch.odds * damage(branch) for branch in branches)),
        "knockout_chance": round(math.fsum(b.odds for b in hits if damage(b) >= battle.fighters[1].hp > 0), 12),
        **_rarities(branches),
        "exact": exact,
        "user": _card(battle.fighters[0]),
        "target": _card(battle.fighters[1]),
    }
