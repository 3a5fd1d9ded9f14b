"""Notices: what a run has to tell the player, with all that a screen needs to show it."""

from typing import NamedTuple

from duelkit.campaign.definitions import Speech


class MemberView(NamedTuple):
    """A party member as a screen shows it."""

    name: str
    art: str
    hp: float
    max_hp: float
    pools: str = ""  # its lasting pools in words, such as "Mana 3/10"


class SceneSetting(NamedTuple):
    """Where the party was at some moment, and how it looked.

    A notice carries one, because the run has gone on by the time that the notice is shown.
    """

    place: str
    backdrop: str
    tune: str
    party: tuple[MemberView, ...]


class Notice(NamedTuple):
    """Something to tell the player. `ui/flows/adventure/notices.py` has a screen for each kind."""

    kind: str
    what: str = ""  # usually an id
    who: int = -1  # an index into the team, or -1 if it concerns the whole party
    amount: float = 0
    speech: Speech | None = None
    setting: SceneSetting | None = None  # None in a run that builds no events
