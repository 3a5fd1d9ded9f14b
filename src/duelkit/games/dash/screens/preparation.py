"""The menu before a stage or an endless run, in which the player chooses a team, goods and a way to play."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from enum import Enum, auto
from typing import NamedTuple

from duelkit.games.dash.profile import Profile
from duelkit.games.dash.screens.cards import card_item
from duelkit.games.dash.screens.team_builder import build_team, missing_types_warning
from duelkit.support.language import tr
from duelkit.ui.shell.screens import Adjustment, Flow, Item, Menu, Screen, back_item, index_of_value
from duelkit.ui.shell.session import Session

_CHANGE_TEAM = object()


class PlayMode(Enum):
    """How a stage or an endless run is played. In the terminal, even a `NORMAL` chase goes a row at a time."""

    NORMAL = auto()
    BY_ROWS = auto()
    AUTOPILOT = auto()  # a demonstration, which earns nothing


class Preparation(NamedTuple):
    """What the player chose before setting off."""

    mode: PlayMode
    goods: tuple[str, ...]


def prepare(
    session: Session,
    base_screen: Screen,
    profile: Profile,
    *,
    title: str,
    needed_types: Sequence[str] = (),
    offers_autopilot: bool,
) -> Flow[Preparation | None]:
    """Let the player get ready, and return their choices; None if they go back."""
    goods_brought: set[str] = set()
    cursor = 0
    while True:
        items = _preparation_items(session, profile, goods_brought, offers_autopilot=offers_autopilot)
        menu = Menu((*items, back_item()), "list", cursor)
        picked = yield replace(base_screen, title=title, text=missing_types_warning(profile, needed_types), menu=menu)
        if picked is None:
            return None
        if picked is PlayMode.AUTOPILOT:
            return Preparation(picked, goods=())
        if isinstance(picked, PlayMode):
            return Preparation(picked, goods=tuple(sorted(goods_brought)))
        if picked is _CHANGE_TEAM:
            yield from build_team(base_screen, profile, needed_types)
        else:
            adjustment: Adjustment = picked  # a step in either direction toggles the good
            goods_brought ^= {adjustment.value}
            cursor = index_of_value(menu.items, adjustment.value)


def _preparation_items(
    session: Session, profile: Profile, goods_brought: Collection[str], *, offers_autopilot: bool
) -> list[Item]:
    """The ways to start, each with a `PlayMode` as its value, round the team and the goods in stock."""
    art = card_item(profile, profile.main[0]).art
    card_names = ", ".join(profile.catalogue.cards[card_id].name for card_id in profile.main)
    items = [
        Item(tr("Start"), PlayMode.NORMAL, detail=(_controls_text(session),), art=art),
        Item(tr("Team"), _CHANGE_TEAM, note=card_names, detail=(tr("Change either grid."),), art=art),
    ]
    items += [_good_item(profile, good_id, is_brought=good_id in goods_brought) for good_id in profile.goods_in_stock]
    if session.device.is_browser:
        about = tr("The same chase with no clock, in words: it needs no reflexes and no sight.")
        items.append(Item(tr("Start, a row at a time"), PlayMode.BY_ROWS, detail=(about,), art=art))
    if offers_autopilot:
        about = tr("It earns you nothing.")
        items.append(Item(tr("Watch the autopilot"), PlayMode.AUTOPILOT, detail=(about,), art=art))
    return items


def _good_item(profile: Profile, good_id: str, *, is_brought: bool) -> Item:
    """A switch between bringing one of these goods and leaving it."""
    good = profile.catalogue.goods[good_id]
    return Item(
        f"{good.name} x{profile.goods[good_id]}",
        good_id,
        note=tr("bring") if is_brought else tr("leave"),
        detail=(good.description,),
        art=good_id,
        adjustable=True,
    )


def _controls_text(session: Session) -> str:
    """How a chase is controlled on this device. The terminal needs no explanation, as it lists the controls."""
    if session.text_only:
        return ""
    if session.device.is_touch:
        return tr("Swipe to steer, jump and slide. Tap a card to change the lead.")
    return tr(
        "Arrows steer, jump and slide; Up in the air homes in on a robot. Enter dashes. 1, 2 and 3 change the lead."
    )
