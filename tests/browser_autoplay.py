"""Plays on by itself through a `browser.Phone`: it answers menus, and steers Dash's runner by swipes."""

import re

# A player who wants to get on picks these only if there is nothing else.
_DETOURS = (
    "Title screen",
    "Back",
    "RUN",
    "Menu",
    "Run",
    "Inventory",
    "Team",
    "Help",
    "Piles",
    "End turn",
    "Go on, endlessly",
    "Deck",
)
_SWIPES = {"left": (-60, 0), "right": (60, 0), "jump": (0, -60), "slide": (0, 60)}
_CHASE_FRAME_MS = 30

# This runs in the page. It sees the track through the solver, as a player would see it through the picture.
_DEFINE_PILOT = """
from duelkit.games.dash.running.solver import Route

chase = host.snapshot.screen.live.chase
route = Route(chase.rows)
steered_row = -1
is_landing = False

def leader_changes():
    '''Return the label of the button, if any, that gives the lead to one who can pass the signposted section.'''
    row = chase.signposted_row()
    if row is None:
        return []
    needs = chase.catalogue.sections[chase.row(row).section].needs
    if needs in chase.leader.derived.types:
        return []
    able = [chase.fighter(card) for card in range(chase.card_count) if needs in chase.fighter(card).derived.types]
    return [f"Lead with {able[0].name}"] if able else []

def next_moves():
    '''Return the swipes and buttons for the coming row, with commas between, or "over" once the chase has ended.'''
    global steered_row, is_landing
    if not host.snapshot.screen.live:
        return "over"
    if steered_row == chase.next_row or chase.is_finished or chase.crash_reason or not chase.time:
        return ""
    steered_row = chase.next_row
    lane, move = route.step(steered_row, chase.lane, is_landing)
    is_landing = move is not None
    sidestep = {-1: "left", 0: "", 1: "right"}[lane - chase.lane]
    return ",".join([sidestep, move or "", *leader_changes()])
"""


def play_on(phone, *, max_choices=1000, hit_hard=True):
    """Play until an ending, and return whether one came within so many choices.

    In battle it takes the move that does the most damage, or without `hit_hard` the least, so as to lose.
    """
    for _ in range(max_choices):
        state = phone.until_asked(stop_at_ending=True)
        if state.has_ended:
            return True
        if state.kind == "live":
            _run_chase(phone)
        else:
            items = [button for button in state.buttons if not button.turns_page]
            favourite = max(items, key=lambda item: _appeal(item, hit_hard=hit_hard))
            phone.pick(favourite.label)
    return False


def _appeal(item, *, hit_hard):
    """Return a sort key for a menu's item: first that it is allowed, then that it leads on, and then its damage."""
    damage_score = 0
    if (estimate := re.search(r"about (\d+)", item.description)) is not None:
        damage = int(estimate[1])
        damage_score = damage if hit_hard else 1 / (1 + damage)
    return not item.is_refused, item.label not in _DETOURS, damage_score


def _run_chase(phone):
    """Steer one of Dash's chases to its end, by swipes and taps alone."""
    phone.python(_DEFINE_PILOT)
    while (moves := phone.python("next_moves()")) != "over":
        for move in filter(None, moves.split(",")):
            if move in _SWIPES:
                phone.swipe(*_SWIPES[move])
            else:
                phone.tap(next(button for button in phone.read().buttons if button.label == move))
        phone.run_frames(_CHASE_FRAME_MS)
    phone.wait(0.5)  # the next screen ignores a finger that has not let go
