"""The same chase a row at a time, in words: it needs no reflexes and no sight."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

from duelkit.games.dash.running.chase import Chase, ChaseEvent
from duelkit.games.dash.running.solver import (
    BOMB,
    EGG,
    FLYER,
    HAZARDS,
    JUMP,
    MAGNET,
    PRIZES,
    RED,
    RING_VALUES,
    ROBOTS,
    SHIELD,
    SLIDE,
    SPRING,
    WALKER,
)
from duelkit.games.dash.screens.hud import gap_metres, section_advice
from duelkit.support.language import and_list, later, tr, trn
from duelkit.support.wording import fill
from duelkit.ui.shell.pause import pause_menu
from duelkit.ui.shell.screens import Figure, Flow, Item, Menu, Screen
from duelkit.ui.shell.session import Session

_LANES = (later("left"), later("middle"), later("right"))
_CELLS = {
    ".": later("clear"),
    "o": later("ring"),
    "^": later("SPIKES (jump)"),
    "=": later("BARRIER (slide)"),
    "#": later("BOULDER"),
    RED: later("RED RING"),
    EGG: later("EGG"),
    BOMB: later("BOMB"),
    WALKER: later("ROBOT (jump on it)"),
    FLYER: later("FLYING ROBOT (jump at it, or slide)"),
    SPRING: later("spring"),
    MAGNET: later("magnet"),
    SHIELD: later("shield"),
}
_NEWS = {
    "hit": later("Ouch! You lose {rings}."),
    "shield": later("Your shield breaks."),
    "smash": later("You smash through!"),
    "section": later("You are through!"),
    "red_ring": later("A red ring! It is yours to keep."),
    "checkpoint": later("Checkpoint: your rings are banked."),
    "form": later("You transform!"),
    "egg": later("An egg! It goes to the garden."),
    "robot": later("You burst a robot open!"),
    "spring": later("Boing! You sail over everything."),
    "magnet": later("A magnet draws in every ring."),
    "guard": later("A shield will take the next hit."),
    "throw": later("The enemy throws a bomb into your lane!"),
}


def _describe(chase: Chase, number: int) -> str:
    row = chase.row(number)
    if row.section or row.checkpoint:
        return chase.catalogue.sections[row.section].name.upper() if row.section else tr("checkpoint")
    cells = [tr(_CELLS[cell]) if cell in _CELLS else tr("{value}-ring", value=RING_VALUES[cell]) for cell in row.cells]
    return (
        cells[0]
        if len(set(cells)) == 1
        else ", ".join(f"{tr(lane)} {c}" for lane, c in zip(_LANES, cells, strict=True))
    )


def _needs_a_look(chase: Chase) -> bool:
    row = chase.row(chase.next_row)
    wanted = [cell in PRIZES or cell in ROBOTS for cell in row.cells]
    elsewhere = any(wanted) and not wanted[chase.lane]
    return bool(row.section) or row.cells[chase.lane] in HAZARDS or elsewhere


def _run(chase: Chase, move: str | None = None) -> None:
    """One row, and on until there is something to decide."""
    if move:
        chase.start_move(move)
    sign, was_full = chase.signposted(), chase.meter >= 1
    chase.run_row()
    while not (chase.finished or chase.crash or _needs_a_look(chase)):
        if chase.signposted() not in (sign, None) or (chase.meter >= 1 and not was_full):
            break
        chase.run_row()


def _home_in(chase: Chase) -> None:
    chase.start_move(JUMP)
    chase.jump()
    _run(chase)


def _types(chase: Chase, types: Iterable[str]) -> str:
    return and_list(chase.catalogue.pack.rules.book.types[kind].name.lower() for kind in types)


def _rings(count: int) -> str:
    return trn("{count} ring", "{count} rings", count)


def _controls(chase: Chase) -> list[Item]:
    """The first five keep their numbers."""
    items = [
        Item(tr("Run on"), partial(_run, chase)),
        Item(tr("Left"), partial(chase.steer, -1), refusal="" if chase.lane else tr("You are in the left lane.")),
        Item(tr("Right"), partial(chase.steer, 1), refusal="" if chase.lane < 2 else tr("You are in the right lane.")),
        Item(tr("Jump"), partial(_run, chase, JUMP)),
        Item(tr("Slide"), partial(_run, chase, SLIDE)),
    ]
    for card in (card for card in range(chase.cards) if card != chase.lead):
        fighter, ready = chase.fighter(card), chase.readiness(card)
        note = _types(chase, fighter.derived.types) or tr("no type")
        refusal = "" if ready >= 1 else tr("Its cooldown is {ready} full.", ready=f"{ready:.0%}")
        items.append(
            Item(tr("Lead with {name}", name=fighter.name), partial(chase.take_lead, card), note, refusal=refusal)
        )
    if partner := chase.partner():
        items.append(Item(tr("Swap to {name}", name=partner.name), chase.swap, _types(chase, partner.derived.types)))
    if (target := chase.homing_target()) and target != (chase.next_row, chase.lane):
        items.append(Item(tr("Home in"), partial(_home_in, chase), tr(_LANES[target[1]])))
    if chase.meter >= 1 and not chase.dashing:
        items.append(Item(tr("Dash"), chase.dash))
    if (form := chase.transformation()) and not form[1]:
        items.append(Item(form[0].definition.name, chase.transform))
    return items


def _news(happenings: list[ChaseEvent]) -> str:
    gained = sum(happening.amount for happening in happenings if happening.kind == "ring")
    told = [
        tr(_NEWS[happening.kind], rings=_rings(happening.amount)) for happening in happenings if happening.kind in _NEWS
    ]
    return " ".join(dict.fromkeys([f"+{_rings(gained)}.", *told] if gained else told))


def chase_by_rows(session: Session, place: Screen, chase: Chase) -> Flow[None]:
    """Until the end of the track, or a crash."""
    while not (chase.finished or chase.crash):
        meter = tr("dashing, Dash meter {share}") if chase.dashing else tr("Dash meter {share}")
        meter, lane = fill(meter, {"share": f"{chase.meter:.0%}"}), tr(_LANES[chase.lane])
        where = tr("{name}, {lane} lane, row {row}", name=chase.leader.name, lane=lane, row=chase.next_row + 1)
        gap = " " + tr("Gap {metres} m", metres=gap_metres(chase)) + "." if chase.pursuit else ""
        lines = [f"{where}: {_rings(chase.rings)}, {meter}.{gap}"]
        lines += [
            f"{label}: {_describe(chase, chase.next_row + n)}." for n, label in enumerate((tr("Next"), tr("Then")))
        ]
        if (tile := chase.row(chase.next_row).tile) and tile.landmark:
            lines.append(tile.description or tile.name)
        if (sign := chase.signposted()) is not None:
            away = trn("Sign, {count} row away.", "Sign, {count} rows away.", sign - chase.next_row + 1)
            lines.append(f"{away} {section_advice(chase, sign)[0]}")
        items = (*_controls(chase), Item(tr("Menu"), False))
        if session.text_only:
            screen = replace(place, page=tuple(lines), menu=Menu(items, "title"))
        else:
            figures = (Figure(chase.leader.derived.art, (chase.lane + 1) / 4),)
            screen = replace(place, figures=figures, text=lines[0], detail=" ".join(lines[1:]), menu=Menu(items))
        control: Callable[[], None] = yield screen
        seen = chase.happenings[-1].number if chase.happenings else -1
        if control:  # type: ignore[truthy-function]
            control()
        else:
            yield from pause_menu(session, place)
        if news := _news([happening for happening in chase.happenings if happening.number > seen]):
            yield replace(place, text=news, brief=True)
