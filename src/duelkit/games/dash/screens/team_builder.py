"""The two grids, and the teams that are saved."""

from dataclasses import replace

from duelkit.engine.base.errors import IllegalChoice
from duelkit.engine.play.battle import Battle
from duelkit.games.dash.profile import SAVED_TEAMS, Profile
from duelkit.games.dash.screens.cards import card_item
from duelkit.games.dash.team import assembled, passives
from duelkit.support.language import and_list, tr
from duelkit.ui.shell.screens import Flow, Item, Menu, Screen, back


def missing_types(profile: Profile, needs: tuple[str, ...]) -> str:
    types, have = profile.catalogue.pack.rules.book.types, profile.catalogue.types_of(profile.main)
    missing = [types[kind].name for kind in needs if kind not in have]
    return (
        tr("Warning: this stage needs {missing}, which your Main Grid lacks.", missing=and_list(missing))
        if missing
        else ""
    )


def _placed(profile: Profile, battle: Battle, name: str) -> Item:
    """Its passives say whether they are live where it stands, and whom they reach."""
    card, traits = card_item(profile, name), profile.catalogue.pack.traits
    holder = next(fighter for fighter in battle.fighters if fighter.unit == profile.catalogue.cards[name].units[0])
    lines = []
    for trait, is_live, reached in sorted(passives(battle, holder), key=lambda passive: not passive[1]):
        whom = tr("Reaches {whom}.", whom=", ".join(fighter.name for fighter in reached) or tr("nobody"))
        heading = (
            tr("Live: {name}.", name=traits[trait].name) if is_live else tr("Off: {name}.", name=traits[trait].name)
        )
        lines.append((heading, f"{traits[trait].description} {whom}" if is_live else ""))
    abilities = card.face[: -len(lines) or None]
    return replace(card, detail=tuple(" ".join(line).strip() for line in lines), face=(*abilities, *lines))


def _grids(profile: Profile) -> list[Item]:
    battle, rules, items = assembled(profile.catalogue, profile.team()), profile.catalogue.pack.rules.ruleset, []
    for grid, cards, room in (
        (tr("Main"), profile.main, rules.max_team),
        (tr("Secondary"), profile.support, rules.max_support),
    ):
        for position in range(room):
            where, note = (cards is profile.main, position), f"{grid} {position + 1}"
            empty = Item(tr("Empty"), detail=(tr("Pick a card for this place."),), is_card=True)
            item = _placed(profile, battle, cards[position]) if position < len(cards) else empty
            items.append(replace(item, value=where, note=note))
    return items


def _saved(profile: Profile, slot: int) -> Item:
    main, support = (profile.main, profile.support) if slot == profile.slot else profile.teams[slot]
    grids = tuple(", ".join(profile.catalogue.cards[card].name for card in grid) for grid in (main, support) if grid)
    color = "#1f7a48" if slot == profile.slot else ""
    return Item(tr("Team {name}", name=slot + 1), slot, detail=(tr("A saved team."), *grids), color=color)


def build_team(place: Screen, profile: Profile, needs: tuple[str, ...] = ()) -> Flow[None]:
    cursor, shelves = 0, (tr("Main Grid: these play"), tr("Secondary Grid: passives only"))
    while True:
        items = (*_grids(profile), *(_saved(profile, slot) for slot in range(SAVED_TEAMS)), back())
        title, menu = tr("Team {name}", name=profile.slot + 1), Menu(items, "album", cursor, shelves=shelves)
        if (where := (yield replace(place, title=title, text=missing_types(profile, needs), menu=menu))) is None:
            return
        cursor = [item.value for item in items].index(where)
        if isinstance(where, int):
            profile.use_team(where)
            continue
        placed = {name: tr("Main") for name in profile.main} | {name: tr("Secondary") for name in profile.support}
        cards = [replace(card_item(profile, name), note=placed.get(name, "")) for name in profile.cards]
        menu = Menu((*cards, Item(tr("Leave it empty"), ""), back()), "album")
        try:
            if (card := (yield replace(place, title=tr("Which card?"), menu=menu))) is not None:
                profile.place(where[0], where[1], card or None)
        except IllegalChoice:
            yield replace(place, text=tr("The Main Grid needs at least one card."))
