"""Helpers for testing one mechanic at a time, in a battle of dummies that the `arena` fixture starts."""

from support import offered_actions

from duelkit import Option

DUMMY = "[units.dummy]\nstats = { hp = 100 }\n"  # it knows no action, so it can only wait


def dummy(*actions, **keys):
    """A member of a team: a dummy that knows these actions, with any other keys of a member."""
    member = {"unit": "dummy", **keys}
    if actions:
        member["actions"] = actions
    return member


def choose(battle, action, target=None):
    """Choose an action, on its first target unless one is given, and return the events.

    Everyone after it who can only wait then does so, up to the next real choice.
    """
    options = [option for option in battle.request.options if option.action == action]
    if target is not None:
        options = [option for option in options if option.target == target]
    events = battle.choose(options[0])
    while battle.request is not None and offered_actions(battle) == ["wait"]:
        events += battle.choose(Option("wait"))
    return events


def health(battle):
    """Each fighter's health, by index."""
    return [fighter.hp for fighter in battle.fighters]
