"""The menu item for a place that the party can go to, with what is known of the foes there."""

from dataclasses import replace

from duelkit.campaign.places import Place
from duelkit.campaign.run import Run
from duelkit.campaign.systems.gear_comparison import matchup
from duelkit.campaign.systems.scouting import known_foes
from duelkit.campaign.systems.shops import why_unaffordable
from duelkit.campaign.systems.travel import is_used_up
from duelkit.engine.definitions.scenarios import Member
from duelkit.packs import Pack
from duelkit.support.language import tr
from duelkit.ui.flows.adventure.gear_items import format_odds
from duelkit.ui.flows.adventure.menu_items import drawn_art, money_text, unit_art
from duelkit.ui.narration.badges import Badge, unit_badges
from duelkit.ui.shell.screens import Item


def place_item(pack: Pack, run: Run, place_id: str, value: object) -> Item:
    """Return the card for a place, with its price if it has one. `value` is the flow's answer if it is picked."""
    place = run.world.places[place_id]
    is_cleared = is_used_up(run, place)
    item = Item(
        place.name,
        value,
        detail=(tr("Cleared.") if is_cleared and place.fight else place.description,),
        art=drawn_art(pack, place) or _icon_for(place, is_cleared=is_cleared),
        backdrop=place.backdrop,
    )
    if place.price:
        item = replace(item, note=money_text(run, place.price), refusal=why_unaffordable(run, place.price))
    foes = [] if is_cleared else known_foes(run, place_id)
    return _with_foes(item, pack, run, place, foes) if foes else item


def _icon_for(place: Place, *, is_cleared: bool) -> str:
    """Return the icon for a place's kind, or that of a road if nothing happens there."""
    is_uneventful = place.icon == "event" and not place.has_own_icon and not place.has_scene
    if is_uneventful or is_cleared:
        return "icon:road"
    return f"icon:{place.icon}"


def _with_foes(item: Item, pack: Pack, run: Run, place: Place, foes: list[Member]) -> Item:
    """Add to a place's card the picture, types and level of its foes, and either their names or the odds."""
    units = [pack.units[foe.unit or ""] for foe in foes]
    visible_units = units[: _visible_foe_count(pack, run, place, len(units))]
    badges: list[Badge] = []
    for unit in visible_units:
        badges.extend(unit_badges(pack, unit.id))

    is_duel = len(foes) == 1 and len(run.party.team) == 1
    if is_duel and run.world.gear:
        summary = _duel_odds_text(run, foes[0])
    else:
        summary = ", ".join(unit.name for unit in visible_units)
        if len(visible_units) < len(units):
            summary += ", ?"

    note = item.note
    if not note and pack.look.show_levels:
        note = tr("Level {level}", level=max(_level_of(pack, foe) for foe in foes))
    return replace(
        item,
        note=note,
        detail=(place.description or units[0].description, summary),
        art=place.art or unit_art(units[0]),
        badges=tuple(dict.fromkeys(badges)),
    )


def _visible_foe_count(pack: Pack, run: Run, place: Place, foe_count: int) -> int:
    """Return how many of a place's foes may be shown. If benches are secret, that is those who start on the field."""
    is_bench_secret = "bench" in pack.rules.ruleset.secrets or "bench" in run.world.campaign.secrets
    slots = place.fight.slots if place.fight else None
    return slots if is_bench_secret and slots else foe_count


def _level_of(pack: Pack, foe: Member) -> int:
    return foe.level or pack.units[foe.unit or ""].level or pack.rules.ruleset.default_level


def _duel_odds_text(run: Run, foe: Member) -> str:
    odds = format_odds(matchup(run.party.team[0], foe))
    return tr(
        "You hit {ours} of the time, for {damage}. It hits you {theirs} of the time.",
        ours=odds.chance_to_hit,
        damage=odds.damage,
        theirs=odds.chance_to_be_hit,
    )
