"""Menu items for gear, which show how a piece would change the odds against the next foe."""

from dataclasses import replace
from typing import NamedTuple

from duelkit.campaign.matchups import Matchup
from duelkit.campaign.run import Run
from duelkit.campaign.state.character import Character
from duelkit.campaign.systems.gear_comparison import gear_with, matchup
from duelkit.campaign.systems.scouting import foes_ahead
from duelkit.campaign.tasks import Choice
from duelkit.engine.definitions.content import Trait
from duelkit.engine.definitions.scenarios import Member
from duelkit.packs import Pack
from duelkit.support.language import tr
from duelkit.ui.flows.adventure.menu_items import thing_item
from duelkit.ui.shell.screens import Item


class OddsText(NamedTuple):
    """How a member fares against a foe, formatted for the player."""

    chance_to_hit: str
    damage: str
    chance_to_be_hit: str


def format_odds(odds: Matchup) -> OddsText:
    """Round the numbers of a matchup for showing."""
    return OddsText(
        chance_to_hit=f"{odds.ours.hit_chance:.0%}",
        damage=f"{odds.ours.damage:.3g}",
        chance_to_be_hit=f"{odds.theirs.hit_chance:.0%}",
    )


def equip_item(pack: Pack, run: Run, choice: Choice) -> Item:
    """Return the item for a choice to put a piece of gear on a member, which names any piece that it replaces."""
    member = run.party.team[choice.who]
    piece = run.world.gear[choice.what]
    if len(run.party.team) > 1:
        label = tr("Equip {thing} on {name}", thing=piece.name, name=member.name)
    else:
        label = tr("Equip {thing}", thing=piece.name)
    replaced = member.worn(piece.slot)
    note = tr("for {thing}", thing=replaced.name) if replaced else ""
    return replace(gear_item(pack, run, member, piece, choice), label=label, note=note)


def gear_item(pack: Pack, run: Run, member: Character, piece: Trait, value: object) -> Item:
    """Return the item for a piece of gear, with the member's odds now and when wearing it, as in "Damage 4 > 6"."""
    item = thing_item(pack, piece.id, value)
    foe = _foe_to_compare_against(run)
    if foe is None:
        return item
    before = format_odds(matchup(member, foe))
    after = format_odds(matchup(member, foe, gear_with(member, piece)))
    if before == after and piece.triggers:  # a matchup does not measure triggers, so "no change" would mislead
        return item
    facts = (
        (tr("Chance to hit"), _change_text(before.chance_to_hit, after.chance_to_hit)),
        (tr("Damage"), _change_text(before.damage, after.damage)),
        (tr("Chance to be hit"), _change_text(before.chance_to_be_hit, after.chance_to_be_hit)),
    )
    foe_name = foe.name or pack.units[foe.unit or ""].name
    return replace(item, detail=(*item.detail, tr("Against {foe}:", foe=foe_name)), facts=facts)


def _foe_to_compare_against(run: Run) -> Member | None:
    """Return the first foe of the current battle, or else the next foe on the road."""
    if run.battle:
        return run.battle.roster.scenario.sides[1].team[0]
    foes = foes_ahead(run)
    return foes[0] if foes else None


def _change_text(before: str, after: str) -> str:
    """Word a change as "3 > 5", or as the one value if it stays the same."""
    return after if after == before else f"{before} > {after}"
