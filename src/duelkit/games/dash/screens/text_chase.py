"""A chase played a row at a time, in words. It needs no reflexes and no sight."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from duelkit.engine.mechanics.state import Fighter
from duelkit.games.dash.running import cells
from duelkit.games.dash.running.advice import describe_gap, read_signpost
from duelkit.games.dash.running.cells import Move
from duelkit.games.dash.running.chase import Chase, HomingTarget
from duelkit.games.dash.running.events import ChaseEvent, ChaseEventKind
from duelkit.support.language import join_with_and, tr, tr_noop, trn
from duelkit.ui.shell.pause import pause_menu
from duelkit.ui.shell.screens import Figure, Flow, Item, Menu, Screen
from duelkit.ui.shell.session import Session

_LANE_NAMES = (tr_noop("left"), tr_noop("middle"), tr_noop("right"))
_CELL_NAMES = {
    cells.CLEAR: tr_noop("clear"),
    cells.RING: tr_noop("ring"),
    cells.SPIKES: tr_noop("SPIKES (jump)"),
    cells.BARRIER: tr_noop("BARRIER (slide)"),
    cells.BOULDER: tr_noop("BOULDER"),
    cells.RED_RING: tr_noop("RED RING"),
    cells.EGG: tr_noop("EGG"),
    cells.BOMB: tr_noop("BOMB"),
    cells.WALKER: tr_noop("ROBOT (jump on it)"),
    cells.FLYER: tr_noop("FLYING ROBOT (jump at it, or slide)"),
    cells.SPRING: tr_noop("spring"),
    cells.MAGNET: tr_noop("magnet"),
    cells.SHIELD: tr_noop("shield"),
}
_EVENT_MESSAGES = {
    ChaseEventKind.HIT: tr_noop("Ouch! You lose {rings}."),
    ChaseEventKind.SHIELD_BROKEN: tr_noop("Your shield breaks."),
    ChaseEventKind.SMASH: tr_noop("You smash through!"),
    ChaseEventKind.SECTION_PASSED: tr_noop("You are through!"),
    ChaseEventKind.RED_RING: tr_noop("A red ring! It is yours to keep."),
    ChaseEventKind.CHECKPOINT: tr_noop("Checkpoint: your rings are banked."),
    ChaseEventKind.TRANSFORMED: tr_noop("You transform!"),
    ChaseEventKind.EGG: tr_noop("An egg! It goes to the garden."),
    ChaseEventKind.ROBOT_BEATEN: tr_noop("You burst a robot open!"),
    ChaseEventKind.SPRING: tr_noop("Boing! You sail over everything."),
    ChaseEventKind.MAGNET: tr_noop("A magnet draws in every ring."),
    ChaseEventKind.SHIELD_GAINED: tr_noop("A shield will take the next hit."),
    ChaseEventKind.BOMB_THROWN: tr_noop("The enemy throws a bomb into your lane!"),
}
_OPEN_PAUSE_MENU = object()


def play_chase_by_rows(session: Session, base_screen: Screen, chase: Chase) -> Flow[None]:
    """Describe the road and ask what to do, over and over, until the chase finishes or crashes."""
    while chase.is_running:
        control = yield _decision_screen(session, base_screen, chase)
        first_new_event = chase.events.total
        if control is _OPEN_PAUSE_MENU:
            yield from pause_menu(session, base_screen)
        else:
            control()
        new_events = [event for event in chase.events.recent if event.number >= first_new_event]
        if news := _describe_events(new_events):
            yield replace(base_screen, text=news, auto_advances=True)


def _decision_screen(session: Session, base_screen: Screen, chase: Chase) -> Screen:
    """The state of the chase with a menu of controls: as a page in the terminal, and under a picture elsewhere."""
    status = _describe_runner(chase)
    road_ahead = _describe_road_ahead(chase)
    items = (*_basic_controls(chase), *_occasional_controls(chase), Item(tr("Menu"), _OPEN_PAUSE_MENU))
    if session.text_only:
        return replace(base_screen, page=(status, *road_ahead), menu=Menu(items, "title"))
    runner = Figure(chase.leader.derived.art, x=(chase.lane + 1) / (len(cells.LANES) + 1))
    return replace(base_screen, figures=(runner,), text=status, detail=" ".join(road_ahead), menu=Menu(items))


# Descriptions


def _describe_runner(chase: Chase) -> str:
    """One line on who leads and where, the rings, the Dash meter and the gap."""
    lane = tr(_LANE_NAMES[chase.lane])
    where = tr("{name}, {lane} lane, row {row}", name=chase.leader.name, lane=lane, row=chase.next_row + 1)
    share = f"{chase.dash_meter:.0%}"
    meter = (
        tr("dashing, Dash meter {share}", share=share) if chase.is_dashing else tr("Dash meter {share}", share=share)
    )
    line = f"{where}: {_describe_rings(chase.rings)}, {meter}."
    if chase.pursuit:
        line += f" {describe_gap(chase)}."
    return line


def _describe_road_ahead(chase: Chase) -> list[str]:
    """A line for each of the next two rows, and one each for any set piece and any signpost."""
    lines = [
        f"{tr('Next')}: {_describe_row(chase, chase.next_row)}.",
        f"{tr('Then')}: {_describe_row(chase, chase.next_row + 1)}.",
    ]
    if set_piece := chase.row(chase.next_row).set_piece:
        lines.append(set_piece.description or set_piece.name)
    if signpost := read_signpost(chase):
        distance = trn("Sign, {count} row away.", "Sign, {count} rows away.", signpost.rows_away)
        lines.append(f"{distance} {signpost.text}")
    return lines


def _describe_row(chase: Chase, number: int) -> str:
    """What is on a row: one name if it is the same all the way across, and otherwise lane by lane."""
    if section := chase.section_at(number):
        return section.name.upper()
    row = chase.row(number)
    if row.is_checkpoint:
        return tr("checkpoint")
    names = [_describe_cell(cell) for cell in row.cells]
    if len(set(names)) == 1:
        return names[0]
    return ", ".join(f"{tr(lane)} {name}" for lane, name in zip(_LANE_NAMES, names, strict=True))


def _describe_cell(cell: str) -> str:
    """A cell's name. A big ring is named by its value."""
    if cell in _CELL_NAMES:
        return tr(_CELL_NAMES[cell])
    return tr("{value}-ring", value=cells.RING_VALUES[cell])


def _describe_rings(count: int) -> str:
    return trn("{count} ring", "{count} rings", count)


def _describe_types(chase: Chase, fighter: Fighter) -> str:
    """A unit's types within a sentence, as in "fly and power"."""
    return join_with_and(chase.catalogue.type_name(type_id).lower() for type_id in fighter.derived.types)


def _describe_events(events: Iterable[ChaseEvent]) -> str:
    """The rings gained in all, and then whatever else happened, with nothing said twice."""
    rings_gained = 0
    messages = []
    for event in events:
        if event.kind is ChaseEventKind.RINGS:
            rings_gained += event.rings
        elif event.kind in _EVENT_MESSAGES:
            message = tr(_EVENT_MESSAGES[event.kind], rings=_describe_rings(event.rings))
            if message not in messages:
                messages.append(message)
    if rings_gained:
        messages.insert(0, f"+{_describe_rings(rings_gained)}.")
    return " ".join(messages)


# Controls. The value of each item is a function that carries it out.


def _basic_controls(chase: Chase) -> list[Item]:
    """The controls that are always listed, and listed first, so that their numbers in the terminal never change."""
    left_refusal = tr("You are in the left lane.") if chase.lane == cells.LEFT_LANE else ""
    right_refusal = tr("You are in the right lane.") if chase.lane == cells.RIGHT_LANE else ""
    return [
        Item(tr("Run on"), partial(_run_to_next_decision, chase)),
        Item(tr("Left"), partial(chase.steer, -1), refusal=left_refusal),
        Item(tr("Right"), partial(chase.steer, 1), refusal=right_refusal),
        Item(tr("Jump"), partial(_move_and_run, chase, Move.JUMP)),
        Item(tr("Slide"), partial(_move_and_run, chase, Move.SLIDE)),
    ]


def _occasional_controls(chase: Chase) -> list[Item]:
    """The controls that depend on the team and on the moment."""
    items = [_lead_control(chase, card) for card in range(chase.card_count) if card != chase.lead_card]
    if partner := chase.next_partner():
        label = tr("Swap to {name}", name=partner.name)
        items.append(Item(label, chase.swap_partner, note=_describe_types(chase, partner)))
    target = chase.homing_target()
    straight_ahead = HomingTarget(chase.next_row, chase.lane)  # a plain jump beats a robot there
    if target and target != straight_ahead:
        items.append(Item(tr("Home in"), partial(_home_in_and_run, chase), note=tr(_LANE_NAMES[target.lane])))
    if chase.can_dash:
        items.append(Item(tr("Dash"), chase.dash))
    if transformation := chase.available_transformation():
        items.append(Item(transformation.definition.name, chase.transform))
    return items


def _lead_control(chase: Chase, card: int) -> Item:
    """The item that gives a card the lead, which is refused while the card is cooling down."""
    fighter = chase.fighter(card)
    readiness = chase.readiness(card)
    return Item(
        tr("Lead with {name}", name=fighter.name),
        partial(chase.give_lead_to, card),
        note=_describe_types(chase, fighter) or tr("no type"),
        refusal="" if readiness >= 1 else tr("Its cooldown is {ready} full.", ready=f"{readiness:.0%}"),
    )


def _move_and_run(chase: Chase, move: Move) -> None:
    chase.start_move(move)
    _run_to_next_decision(chase)


def _home_in_and_run(chase: Chase) -> None:
    chase.start_move(Move.JUMP)
    chase.jump()  # a second jump in the air is a homing attack
    _run_to_next_decision(chase)


def _run_to_next_decision(chase: Chase) -> None:
    """Run one row, and then on until the next row needs a decision, a new sign goes up, or the Dash meter fills."""
    known_signpost = chase.signposted_row()
    was_meter_full = chase.dash_meter >= 1
    chase.run_row()
    while chase.is_running and not _next_row_needs_decision(chase):
        is_signpost_new = chase.signposted_row() not in (known_signpost, None)
        has_meter_filled = chase.dash_meter >= 1 and not was_meter_full
        if is_signpost_new or has_meter_filled:
            return
        chase.run_row()


def _next_row_needs_decision(chase: Chase) -> bool:
    """Whether running straight on would meet a section or a hazard, or would pass up all that the row has to offer."""
    row = chase.row(chase.next_row)
    own_cell = row.cells[chase.lane]
    if row.section or own_cell in cells.HAZARDS:
        return True
    return not _is_worth_taking(own_cell) and any(_is_worth_taking(cell) for cell in row.cells)


def _is_worth_taking(cell: str) -> bool:
    """Whether a cell holds a pickup, or a robot to beat."""
    return cell in cells.PICKUPS or cell in cells.ROBOTS
