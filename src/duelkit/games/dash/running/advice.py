"""What the player is told about the road ahead, whether the chase is drawn or put in words."""

import math
from typing import NamedTuple

from duelkit.engine.mechanics.state import SUPPORT
from duelkit.games.dash.running.chase import Chase
from duelkit.support.language import tr

_GAP_STEP_METRES = 5  # the gap is shown in steps, so that its figure holds still long enough to be read


class Signpost(NamedTuple):
    """The warning of a section that is coming up."""

    text: str
    can_leader_pass: bool  # by its type, without a Dash
    rows_away: int


def describe_gap(chase: Chase) -> str:
    """The distance to the quarry in words, rounded up, as in "Gap 35 m"; empty if there is no quarry."""
    if chase.pursuit is None:
        return ""
    steps = math.ceil(chase.pursuit.gap * chase.rules.row_metres / _GAP_STEP_METRES)
    return tr("Gap {metres} m", metres=steps * _GAP_STEP_METRES)


def read_signpost(chase: Chase) -> Signpost | None:
    """What the sign for the next section says about who can pass it; None while no sign is up."""
    section_row = chase.signposted_row()
    if section_row is None:
        return None
    section = chase.catalogue.sections[chase.row(section_row).section]
    can_leader_pass = section.needs in chase.leader.derived.types
    if can_leader_pass:
        text = tr("{name} ahead: {other} can pass", name=section.name, other=chase.leader.name)
    else:
        type_name = chase.catalogue.type_name(section.needs)
        remedy = _suggest_remedy(chase, section.needs)
        text = tr("{name} ahead needs {kind}: {who}!", name=section.name, kind=type_name, who=remedy)
    return Signpost(text, can_leader_pass, rows_away=section_row - chase.next_row + 1)


def _suggest_remedy(chase: Chase, type_id: str) -> str:
    """Name a unit of the Main Grid that has this type, or say that there is none."""
    for fighter in chase.fighters:
        if fighter.zone != SUPPORT and type_id in fighter.derived.types:
            return tr("switch to {name}", name=fighter.name)
    return tr("only a Dash will do")
