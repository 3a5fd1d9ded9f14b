"""A team of cards, and how it is presented to the battle engine.

A team has two grids. The cards of the Main Grid run and fight. Those of the Secondary Grid, which the engine calls
support, only give their passives.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from duelkit.engine.definitions.content import Unit
from duelkit.engine.definitions.scenarios import Member, Side
from duelkit.engine.play.sandbox import Sandbox
from duelkit.games.dash.catalogue import Catalogue
from duelkit.games.dash.definitions import Stage

# The lab reports each stage under its id, with one of these endings if it was not played with the starting team.
CAREER_SUFFIX = "+career"  # played with all that the earlier stages of Story paid for
REFERENCE_SUFFIX = "+reference"  # played with the team that the stage names


class Team(NamedTuple):
    """All that the player takes into a stage, by id. A save stores the fields in this order."""

    main: tuple[str, ...]
    support: tuple[str, ...] = ()
    goods: tuple[str, ...] = ()
    bonus_traits: tuple[str, ...] = ()  # for every card, from the garden and the Zoo
    upgrades: tuple[str, ...] = ()  # names a card once for each upgrade that it has had


class CarryOver(NamedTuple):
    """The state in which a unit goes from a chase into a duel."""

    traits: tuple[str, ...]
    hp: float | None = None  # None for full health


class LineUp(NamedTuple):
    """A stage, and a team for the lab to play it with."""

    stage: Stage
    team: Team


def main_members(catalogue: Catalogue, team: Team, carried: Mapping[str, CarryOver] | None = None) -> list[Member]:
    """One member for each card of the Main Grid. A card's other units are its first unit's partners.

    A unit starts afresh, unless `carried` has a state under its id.
    """
    carried = carried or {}

    def member_for(card_id: str, unit_id: str, partners: Sequence[Member] = ()) -> Member:
        state = carried.get(unit_id) or CarryOver(_starting_traits(catalogue, team, card_id))
        return Member(unit=unit_id, partners=tuple(partners), traits=state.traits, hp=state.hp)

    members = []
    for card_id in team.main:
        first_unit, *other_units = catalogue.cards[card_id].units
        partners = [member_for(card_id, unit_id) for unit_id in other_units]
        members.append(member_for(card_id, first_unit, partners))
    return members


def _starting_traits(catalogue: Catalogue, team: Team, card_id: str) -> tuple[str, ...]:
    """What a card's units get from the team's goods and bonuses, and from the card's own upgrades."""
    goods = [catalogue.goods[good_id] for good_id in team.goods]
    good_traits = [good.trait for good in goods if good.trait]
    upgrades = list(catalogue.upgrades.values())[: team.upgrades.count(card_id)]
    upgrade_traits = [upgrade.trait for upgrade in upgrades]
    return (*good_traits, *team.bonus_traits, *upgrade_traits)


def support_members(catalogue: Catalogue, team: Team) -> tuple[Member, ...]:
    """One member for each card of the Secondary Grid, where only a card's first unit counts."""
    return tuple(Member(unit=catalogue.cards[card_id].units[0]) for card_id in team.support)


def build_sandbox(
    catalogue: Catalogue, team: Team, pools: Mapping[str, float] | None = None, *, with_passives: bool = True
) -> Sandbox:
    """The team outside a duel, with its passives, forms and ring pools working as they would in one."""
    members = main_members(catalogue, team)
    if not with_passives:
        members = [member.replace(passives=False) for member in members]
    side = Side(team=tuple(members), support=support_members(catalogue, team), pools=dict(pools or {}))
    stand_in = members[0]  # there is no real foe yet
    return Sandbox(catalogue.pack.rules, side, foes=[stand_in])


def quarry_among(catalogue: Catalogue, enemies: Sequence[Member]) -> Unit:
    """The unit that stands for a team of enemies in the chase and on menus, which is the largest."""
    units = [catalogue.pack.units[enemy.unit or ""] for enemy in enemies]
    return max(units, key=lambda unit: unit.size)


def stage_line_ups(catalogue: Catalogue) -> dict[str, LineUp]:
    """The stages and teams that the lab measures, by the id under which it reports them.

    Every stage is played with the starting team. One that names a reference team is also played with that team, fully
    upgraded.
    """
    starting_team = Team(tuple(catalogue.starting_cards))
    found = {stage.id: LineUp(stage, starting_team) for stage in catalogue.stages.values()}
    for stage in catalogue.stages.values():
        if stage.reference:
            every_upgrade = stage.reference * len(catalogue.upgrades)
            team = Team(main=stage.reference, support=stage.reference_support, upgrades=every_upgrade)
            found[stage.id + REFERENCE_SUFFIX] = LineUp(stage, team)
    return found
