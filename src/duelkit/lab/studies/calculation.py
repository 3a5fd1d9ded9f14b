"""`calc`: the exact odds and damage of one action, found by running the real rules for each way the dice can fall."""

import math
import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple, TypedDict

from duelkit.engine.base import events, limits
from duelkit.engine.base.errors import DuelkitError, unknown_name_message
from duelkit.engine.base.numbers import drop_float_noise
from duelkit.engine.base.requests import Option
from duelkit.engine.definitions.scenarios import Member, Scenario, Side, check_members
from duelkit.engine.mechanics.positions import lineup_mask
from duelkit.engine.mechanics.refreshing import refresh_all
from duelkit.engine.mechanics.state import Context, Fighter
from duelkit.engine.play.battle import Battle
from duelkit.engine.play.forecast import Branch, explore_branches, hit_chance
from duelkit.engine.play.roster import Roster
from duelkit.lab.report.schema import Report
from duelkit.packs import Pack
from duelkit.packs.loader import as_pack
from duelkit.packs.read.lookup import PackName

_FIGHTER_PATTERN = re.compile(r"(?P<unit>[^@+]+)(?:@(?P<level>\d{1,9}))?(?P<additions>(?:\+[^@+]+)*)")
_MAX_BRANCHES = 40_000  # past this many ways for the dice to fall, they are sampled
_CHANCE_DIGITS = 12
_ROLES = ("user", "target")

# The two fighters' indexes in the battle.
_USER = 0
_TARGET = 1


class _Participant(NamedTuple):
    """The user or the target of the action."""

    member: Member
    overrides: dict[str, float]  # final values by stat; `hp` is the current health, and `max_hp` the greatest


class _Range(TypedDict):
    """The least and the greatest that an amount can be."""

    min: float
    max: float


def calc(
    pack: Pack | PackName, user: str, action: str, target: str, settings: Mapping[str, float] | None = None
) -> Report:
    """Work out what one use of an action does, and return it as `duelkit calc --json` prints it.

    A fighter is written `id[@level][+gear..]`, such as `player@3+axe`. `settings` gives the final values of stats, by
    keys such as `user.attack`.
    """
    pack = as_pack(pack)
    if action not in pack.actions:
        raise DuelkitError(unknown_name_message("action", action, pack.actions))
    rule = pack.rules.actions[action]
    selector = rule.selector
    user_member = _parse_fighter(pack, user)
    target_member = _parse_fighter(pack, target)
    user_overrides, target_overrides = _split_settings(pack, settings or {})
    if selector.is_fixed and user_member == target_member:  # an action on oneself, with the one fighter named twice
        user_overrides = target_overrides | user_overrides
        target_overrides = user_overrides

    are_allies = pack.actions[action].target.is_friendly
    participants = [_Participant(user_member, user_overrides), _Participant(target_member, target_overrides)]
    battle = _set_up_battle(pack, participants, are_allies=are_allies)
    context = Context(battle, battle.fighters[_USER], battle.fighters[_TARGET], rule)
    has_conditions = selector.is_hostile and selector.is_filtered
    if has_conditions and battle.fighters[_TARGET].standing and not selector.candidates(context):
        raise DuelkitError(
            f"{action} cannot be used on {target}: it does not meet the conditions of the action's target"
        )

    option = Option(action, _TARGET if selector.is_chosen else None)
    branches, is_exact = explore_branches(battle, _USER, option, _MAX_BRANCHES, approximate=False)
    return {
        "action": action,
        **_summarise_branches(branches, battle.fighters[_TARGET].hp, healed=_TARGET if are_allies else _USER),
        **_rare_outcomes(branches),
        "exact": is_exact,
        "user": _describe_fighter(battle.fighters[_USER]),
        "target": _describe_fighter(battle.fighters[_TARGET]),
    }


def _parse_fighter(pack: Pack, text: str) -> Member:
    """Read a fighter written as `id[@level][+gear..]`. An addition that is a trait with no slot is held as a trait."""
    match = _FIGHTER_PATTERN.fullmatch(text.strip())
    if match is None:
        raise DuelkitError(f"cannot read the fighter {text!r}; write id[@level][+gear..], such as player@3+axe")
    traits = []
    gear = []
    for addition in filter(None, match["additions"].split("+")):
        if addition in pack.rules.traits and not pack.rules.traits[addition].definition.slot:
            traits.append(addition)
        else:
            gear.append(addition)
    member = Member.model_construct(
        unit=match["unit"],
        level=int(match["level"]) if match["level"] else None,
        gear=tuple(gear),
        traits=(*traits, *_defensive_passives(pack, match["unit"])),
        passives=False,
    )
    checker = pack.rules.checker()
    check_members((member,), checker, "team")
    if checker.problems:
        raise DuelkitError("\n".join(f"{text}: {problem.message}" for problem in checker.problems))
    return member


def _defensive_passives(pack: Pack, unit: str) -> list[str]:
    """A unit's own traits that defend it. Its others are left out, so that the figures are those of the action."""
    if unit not in pack.units or not pack.rules.ruleset.passives:
        return []
    return [trait for trait in pack.units[unit].traits if pack.rules.traits[trait].is_defensive]


def _split_settings(pack: Pack, settings: Mapping[str, float]) -> tuple[dict[str, float], dict[str, float]]:
    """Check settings such as `user.attack`, and return the user's and the target's by stat."""
    valid_keys = []
    for role in _ROLES:
        valid_keys += [f"{role}.{stat}" for stat in ("hp", *pack.rules.stat_names)]
    by_role: dict[str, dict[str, float]] = {role: {} for role in _ROLES}
    for key, value in settings.items():
        if key not in valid_keys:
            raise DuelkitError(unknown_name_message("stat", key, valid_keys))
        role, _, stat = key.partition(".")
        if not _is_possible_value(stat, value):
            raise DuelkitError(f"{key} cannot be {value}")
        by_role[role][stat] = value
    return by_role["user"], by_role["target"]


def _is_possible_value(stat: str, value: float) -> bool:
    """Whether a fighter could have this value, where `hp` is its current health."""
    if stat == "hp":
        return 0 <= value < limits.MAX_NUMBER
    if stat == "max_hp":
        return 0 < value < limits.MAX_NUMBER
    return abs(value) < limits.MAX_NUMBER


def _set_up_battle(pack: Pack, participants: list[_Participant], *, are_allies: bool) -> Battle:
    """A battle that has not begun, with the user and the target as its first two fighters."""
    battle = _new_battle(pack, participants, are_allies=are_allies)
    for index, (_, overrides) in enumerate(participants):
        max_hp = battle.fighters[index].max_hp
        if overrides.get("hp", 0) <= max_hp:
            continue
        if "max_hp" in overrides:
            raise DuelkitError(f"hp cannot be {overrides['hp']:g} when max_hp is {max_hp:g}")
        # More health than the maximum raises the maximum, which takes a new battle.
        overrides["max_hp"] = overrides["hp"]
        return _set_up_battle(pack, participants, are_allies=are_allies)

    for index, (_, overrides) in enumerate(participants):
        fighter = battle.fighters[index]
        fighter.hp = float(overrides.get("hp", fighter.hp))
        fighter.standing = fighter.hp > 0
    battle.lineup = lineup_mask(battle)
    refresh_all(battle)
    return battle


def _new_battle(pack: Pack, participants: list[_Participant], *, are_allies: bool) -> Battle:
    """A battle with the participants' stats fixed, and both at full health."""
    user, target = participants
    if are_allies:
        # A battle needs a second side, so a copy of the user stands there.
        sides = (Side(team=(user.member, target.member)), Side(team=(user.member,)))
    else:
        sides = (Side(team=(user.member,)), Side(team=(target.member,)))
    pinned_stats = {_USER: _stats_to_pin(user.overrides), _TARGET: _stats_to_pin(target.overrides)}
    return Battle.unstarted(Roster(pack.rules, Scenario(id="calc", sides=sides), pinned_stats))


def _stats_to_pin(overrides: dict[str, float]) -> dict[str, float]:
    """Return the stats that a user's overrides fix, by stat id.

    In an override `hp` is the current health, which is no stat. The stat of that name is the override `max_hp`.
    """
    pinned = {stat: value for stat, value in overrides.items() if stat not in ("hp", "max_hp")}
    if "max_hp" in overrides:
        pinned["hp"] = overrides["max_hp"]
    return pinned


def _summarise_branches(branches: list[Branch], target_hp: float, *, healed: int) -> Report:
    """The odds and amounts over all the ways that an action can go. `healed` is the fighter whose healing counts."""
    hits = [branch for branch in branches if _is_hit(branch)]
    ordinary_hits = [branch for branch in hits if not _has_critical(branch)]
    critical_hits = [branch for branch in hits if _has_critical(branch)]
    knockouts = [branch for branch in hits if 0 < target_hp <= _damage_to_target(branch)]
    return {
        "hit_chance": round(hit_chance(branches), _CHANCE_DIGITS),
        "crit_chance": round(_critical_chance(hits), _CHANCE_DIGITS),
        "damage": _range_of([_damage_to_target(branch) for branch in ordinary_hits]),
        "crit_damage": _range_of([_damage_to_target(branch) for branch in critical_hits]),
        "healing": _range_of([_health_restored(branch, healed) for branch in ordinary_hits]),
        "expected_damage": drop_float_noise(math.fsum(branch.odds * _damage_to_target(branch) for branch in branches)),
        "knockout_chance": round(_total_odds(knockouts), _CHANCE_DIGITS),
    }


def _rare_outcomes(branches: list[Branch]) -> dict[str, float]:
    """The mean damage that is reflected on the user, and the chance of a catch. Each is left out if it is zero."""
    weighted_reflections = []
    for branch in filter(_is_reflected, branches):
        weighted_reflections += [branch.odds * blow.amount for blow in _blows_on(branch, _USER)]
    outcomes = {
        "reflected_damage": drop_float_noise(math.fsum(weighted_reflections)),
        "catch_chance": round(_total_odds(filter(_is_catch, branches)), _CHANCE_DIGITS),
    }
    return {name: value for name, value in outcomes.items() if value}


def _critical_chance(hits: list[Branch]) -> float:
    """The chance that the first blow on the target is critical, given that there is one."""
    with_a_blow = [branch for branch in hits if _blows_on(branch, _TARGET)]
    critical = [branch for branch in with_a_blow if _blows_on(branch, _TARGET)[0].critical]
    return _total_odds(critical) / (_total_odds(with_a_blow) or 1)


def _total_odds(branches: Iterable[Branch]) -> float:
    return math.fsum(branch.odds for branch in branches)


def _is_hit(branch: Branch) -> bool:
    """Whether any hit check passed, or there was none to pass."""
    checks = [event.hit for event in branch.events if isinstance(event, events.Checked)]
    return any(checks) or not checks


def _has_critical(branch: Branch) -> bool:
    return any(blow.critical for blow in _blows_on(branch, _TARGET))


def _is_reflected(branch: Branch) -> bool:
    return any(isinstance(event, events.Redirected) and event.target == _USER for event in branch.events)


def _is_catch(branch: Branch) -> bool:
    return any(isinstance(event, events.Left) and event.how == "caught" for event in branch.events)


def _blows_on(branch: Branch, fighter_index: int) -> list[events.Damaged]:
    return [event for event in branch.events if isinstance(event, events.Damaged) and event.target == fighter_index]


def _damage_to_target(branch: Branch) -> float:
    return sum(blow.amount for blow in _blows_on(branch, _TARGET))


def _health_restored(branch: Branch, fighter_index: int) -> float:
    """The health that a fighter regains, by being healed or revived."""
    amounts = []
    for event in branch.events:
        if isinstance(event, events.Healed) and event.target == fighter_index:
            amounts.append(event.amount)
        elif isinstance(event, events.Revived) and event.target == fighter_index:
            amounts.append(event.hp)
    return sum(amounts)


def _range_of(amounts: list[float]) -> _Range:
    return _Range(min=drop_float_noise(min(amounts, default=0)), max=drop_float_noise(max(amounts, default=0)))


def _describe_fighter(fighter: Fighter) -> dict[str, str | float]:
    """A fighter's unit, level, health and stats, as the figures were worked out with."""
    stats = {name: drop_float_noise(value) for name, value in fighter.stats.items()}
    return {"id": fighter.unit, "level": fighter.level, "hp": drop_float_noise(fighter.hp), **stats}
