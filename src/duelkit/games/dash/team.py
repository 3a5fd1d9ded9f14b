"""A team of cards as the battle engine sees it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from duelkit.campaign.state.character import line_up
from duelkit.engine.definitions.scenarios import Member
from duelkit.engine.mechanics.state import Context, Fighter
from duelkit.engine.play.battle import Battle
from duelkit.games.dash.catalogue import Catalogue
from duelkit.games.dash.definitions import Stage

CAREER = "+career"  # after a stage's id, where the lab plays it with all that was earned before


class Team(NamedTuple):
    """`boons` are traits for every card, and `upgrades` names a card once for each that it has had."""

    main: tuple[str, ...]
    support: tuple[str, ...] = ()
    goods: tuple[str, ...] = ()
    boons: tuple[str, ...] = ()
    upgrades: tuple[str, ...] = ()


def members(
    catalogue: Catalogue, team: Team, changes: Mapping[str, Mapping[str, object]] | None = None
) -> list[Member]:
    """The Main Grid. `changes` gives more of a member's keys, by unit."""
    boosts = (*(trait for good in team.goods if (trait := catalogue.goods[good].trait)), *team.boons)

    def member(card: str, unit: str, partners: Sequence[str] = ()) -> Member:
        earned = [upgrade.trait for upgrade in catalogue.upgrades.values()][: team.upgrades.count(card)]
        keys = {"traits": (*boosts, *earned), **(changes or {}).get(unit, {})}
        return Member.model_validate({"unit": unit, "partners": [member(card, other) for other in partners], **keys})

    return [member(card, (units := catalogue.cards[card].units)[0], units[1:]) for card in team.main]


def supporters(catalogue: Catalogue, team: Team) -> tuple[Member, ...]:
    return tuple(Member(unit=catalogue.cards[card].units[0]) for card in team.support)


def assembled(
    catalogue: Catalogue, team: Team, pools: Mapping[str, float] | None = None, passives: bool = True
) -> Battle:
    """The team with its passives, forms and ring pools at work, and no battle begun."""
    main = [member if passives else member.replace(passives=False) for member in members(catalogue, team)]
    return line_up(catalogue.pack.world, main, main[:1], support=supporters(catalogue, team), pools=dict(pools or {}))


def passives(battle: Battle, holder: Fighter) -> Iterator[tuple[str, bool, list[Fighter]]]:
    """Each of a fighter's passives, whether it is live where the fighter stands, and whom it reaches."""
    for name in holder.spec.baseline.unit.traits:
        rule = battle.rules.traits[name]
        reached = rule.reach.candidates(Context(battle, holder, holder, battle.rules.wait)) if rule.reach else [holder]
        yield name, holder.zone in rule.zones, reached


def line_ups(catalogue: Catalogue) -> dict[str, tuple[Stage, Team]]:
    """Each stage with the first team, and as `STAGE+reference` with the team that it names, fully upgraded."""
    stages, steps = catalogue.stages.values(), len(catalogue.upgrades)
    first = {stage.id: (stage, Team(tuple(catalogue.first_team))) for stage in stages}
    named = ((s, Team(s.reference, s.reference_support, upgrades=s.reference * steps)) for s in stages if s.reference)
    return first | {f"{stage.id}+reference": (stage, team) for stage, team in named}
