"""The team builder, in which the player fills the two grids and switches between saved teams."""

from collections.abc import Sequence
from dataclasses import replace

from duelkit.engine.base.errors import IllegalChoice
from duelkit.engine.play.sandbox import Passive, Sandbox
from duelkit.games.dash.profile import TEAM_SLOTS, GridPlace, Profile
from duelkit.games.dash.screens.cards import card_item
from duelkit.games.dash.screens.common import HIGHLIGHT_COLOR
from duelkit.games.dash.team import build_sandbox
from duelkit.packs import Pack
from duelkit.support.language import join_with_and, tr
from duelkit.ui.shell.screens import Flow, Item, Menu, Screen, back_item, index_of_value

_LEAVE_EMPTY = object()


def missing_types_warning(profile: Profile, needed_types: Sequence[str]) -> str:
    """A warning if a stage needs types that the Main Grid lacks; otherwise empty."""
    team_types = profile.catalogue.types_of(profile.main)
    missing = [profile.catalogue.type_name(type_id) for type_id in needed_types if type_id not in team_types]
    if not missing:
        return ""
    return tr("Warning: this stage needs {missing}, which your Main Grid lacks.", missing=join_with_and(missing))


def build_team(base_screen: Screen, profile: Profile, needed_types: Sequence[str] = ()) -> Flow[None]:
    """Let the player change the team until they go back. `needed_types` are those of the stage that comes next."""
    grid_headings = (tr("Main Grid: these play"), tr("Secondary Grid: passives only"))
    cursor = 0
    while True:
        team_items = [_saved_team_item(profile, slot) for slot in range(TEAM_SLOTS)]
        menu = Menu((*_grid_items(profile), *team_items, back_item()), "album", cursor, row_names=grid_headings)
        title = tr("Team {name}", name=profile.team_slot + 1)
        warning = missing_types_warning(profile, needed_types)
        picked: GridPlace | int | None = yield replace(base_screen, title=title, text=warning, menu=menu)
        if picked is None:
            return
        cursor = index_of_value(menu.items, picked)
        if isinstance(picked, GridPlace):
            yield from _choose_card_for(base_screen, profile, picked)
        else:
            profile.switch_team(picked)


def _choose_card_for(base_screen: Screen, profile: Profile, place: GridPlace) -> Flow[None]:
    """Ask which of the player's cards goes in a place, if any, and put it there."""
    grid_names = dict.fromkeys(profile.main, tr("Main")) | dict.fromkeys(profile.support, tr("Secondary"))
    cards = [replace(card_item(profile, card_id), note=grid_names.get(card_id, "")) for card_id in profile.cards]
    menu = Menu((*cards, Item(tr("Leave it empty"), _LEAVE_EMPTY), back_item()), "album")
    picked = yield replace(base_screen, title=tr("Which card?"), menu=menu)
    if picked is None:
        return
    try:
        profile.place_card(place, None if picked is _LEAVE_EMPTY else picked)
    except IllegalChoice:
        yield replace(base_screen, text=tr("The Main Grid needs at least one card."))


def _saved_team_item(profile: Profile, slot: int) -> Item:
    """A button that lists a saved team's cards, with the number of its slot as its value."""
    lines = [tr("A saved team.")]
    for grid in profile.grids_in(slot):
        if grid:
            lines.append(", ".join(profile.catalogue.cards[card_id].name for card_id in grid))
    color = HIGHLIGHT_COLOR if slot == profile.team_slot else ""
    return Item(tr("Team {name}", name=slot + 1), slot, detail=tuple(lines), color=color)


def _grid_items(profile: Profile) -> list[Item]:
    """One item for each place of the Main Grid and then of the Secondary, with its `GridPlace` as its value."""
    catalogue = profile.catalogue
    sandbox = build_sandbox(catalogue, profile.team())
    places = [GridPlace(is_main=True, position=position) for position in range(catalogue.main_grid_size)]
    places += [GridPlace(is_main=False, position=position) for position in range(catalogue.support_grid_size)]
    items = []
    for place in places:
        card_ids = profile.main if place.is_main else profile.support
        grid_name = tr("Main") if place.is_main else tr("Secondary")
        if place.position < len(card_ids):
            item = _placed_card_item(profile, sandbox, card_ids[place.position])
        else:
            item = Item(tr("Empty"), detail=(tr("Pick a card for this place."),), is_card=True)
        items.append(replace(item, value=place, note=f"{grid_name} {place.position + 1}"))
    return items


def _placed_card_item(profile: Profile, sandbox: Sandbox, card_id: str) -> Item:
    """A card of the team, whose passives say whether they are live where it stands, and whom they reach."""
    first_unit = profile.catalogue.cards[card_id].units[0]
    holder = next(fighter for fighter in sandbox.fighters if fighter.unit == first_unit)
    live_first = sorted(sandbox.passives_of(holder), key=lambda passive: not passive.is_live)
    passive_entries = [_describe_passive(profile.catalogue.pack, passive) for passive in live_first]

    item = card_item(profile, card_id)
    # The card's own sections end with the same passives.
    ability_entries = item.sections[: len(item.sections) - len(passive_entries)]
    detail = tuple(f"{heading} {line}".strip() for heading, line in passive_entries)
    return replace(item, detail=detail, sections=(*ability_entries, *passive_entries))


def _describe_passive(pack: Pack, passive: Passive) -> tuple[str, str]:
    """A heading and a line for a card's face. A passive that is off has only the heading."""
    trait = pack.traits[passive.trait_id]
    if not passive.is_live:
        return tr("Off: {name}.", name=trait.name), ""
    names = ", ".join(fighter.name for fighter in passive.reached) or tr("nobody")
    reach = tr("Reaches {whom}.", whom=names)
    return tr("Live: {name}.", name=trait.name), f"{trait.description} {reach}"
