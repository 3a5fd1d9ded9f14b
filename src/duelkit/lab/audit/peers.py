"""Peers: units that can take each other's place, and so should be about as strong. A boss is nobody's peer."""

from duelkit.engine.definitions.scenarios import Member, Scenario, Side
from duelkit.lab.measures.outcomes import FIRST_SIDE, SECOND_SIDE
from duelkit.packs import Pack


def scenario_sides(pack: Pack) -> list[Side]:
    """Both sides of each of a pack's scenarios."""
    sides: list[Side] = []
    for scenario in pack.scenarios.values():
        sides += scenario.sides
    return sides


def scenario_members(pack: Pack) -> list[Member]:
    """Every member of every team in a pack's scenarios. One that is drawn at random has a tag, and no unit."""
    members: list[Member] = []
    for side in scenario_sides(pack):
        members += side.team
    return members


def peer_groups(pack: Pack) -> list[list[str]]:
    """The groups of two or more peers: those that the pack lists under `[balance]`, or else those that it implies."""
    listed = pack.balance_settings.peers
    groups = _implied_groups(pack) if listed is None else [list(group) for group in listed]
    return [group for group in groups if len(group) > 1]


def _implied_groups(pack: Pack) -> list[list[str]]:
    """Units that are drawn at random for the same place, the campaign's starters, and each reward's recruits.

    In a one-on-one game with no campaign, the units of each level are a group too.
    """
    tags = dict.fromkeys(member.tag for member in scenario_members(pack) if member.unit is None)
    groups = [pack.rules.book.units_by_tag[tag] for tag in tags]
    groups.append(list(pack.world.campaign.starters))
    groups += [list(reward.recruit) for reward in pack.world.rewards.values()]

    is_one_on_one = all(side.slot_count == 1 for side in scenario_sides(pack))
    if is_one_on_one and not pack.has_campaign:
        for level in dict.fromkeys(unit.level for unit in pack.units.values()):
            groups.append([unit_id for unit_id, unit in pack.units.items() if unit.level == level])
    return groups


def eligible_units(pack: Pack, scenario: Scenario) -> list[str]:
    """The units that a player might field in a scenario. It is empty if the scenario's own team is the only one."""
    player_side, foe_side = scenario.sides
    leader = player_side.team[0]
    if leader.unit is None:
        return pack.rules.book.units_by_tag[leader.tag]
    for group in peer_groups(pack):
        if leader.unit in group:
            return group

    # With no peers to go by, a symmetric battle at one level is taken to be open to every unit of that level.
    levels = {pack.units[member.unit].level for member in (*player_side.team, *foe_side.team) if member.unit}
    is_symmetric = len(levels) == 1 and len(player_side.team) == len(foe_side.team) and not scenario.rotation
    has_fixed_roles = pack.has_campaign or pack.balance_settings.peers is not None or _has_heroes_and_foes(pack)
    if has_fixed_roles or not is_symmetric:
        return []
    return [unit_id for unit_id, unit in pack.units.items() if unit.level in levels]


def _has_heroes_and_foes(pack: Pack) -> bool:
    """Whether a pack has several scenarios, and no unit plays for the first side in one and the second in any."""
    heroes: set[str | None] = set()
    foes: set[str | None] = set()
    for scenario in pack.scenarios.values():
        heroes.update(member.unit for member in scenario.sides[FIRST_SIDE].team)
        foes.update(member.unit for member in scenario.sides[SECOND_SIDE].team)
    return len(pack.scenarios) > 1 and heroes.isdisjoint(foes)


def is_among_peers(pack: Pack, scenario: Scenario, eligible: list[str]) -> bool:
    """Whether a scenario's sides should be even: of one size and level, with foes that the player could field too."""
    player_side, foe_side = scenario.sides
    if len(player_side.team) != len(foe_side.team) or player_side.level != foe_side.level:
        return False
    for member in foe_side.team:
        unit = pack.rules.book.units_by_tag[member.tag][0] if member.unit is None else member.unit
        if unit not in eligible:
            return False
    return True


def kit_of(pack: Pack, unit_id: str) -> frozenset[str]:
    """A unit's kit: the ids of its actions, cards, traits and gear, and of the actions that those grant."""
    unit = pack.units[unit_id]
    kit = {*unit.actions, *unit.learns, *unit.deck}
    for trait in (*unit.traits, *unit.gear):
        kit.add(trait)
        kit.update(pack.traits[trait].grants)
    return frozenset(kit)
