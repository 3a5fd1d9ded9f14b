"""What a run asks, what it is told, and what it reports."""

from typing import NamedTuple

from duelkit.campaign.definitions import Speech


class Task(NamedTuple):
    """Something still to happen in a run. The first task is either carried out or is the pending decision."""

    kind: str
    what: str = ""
    who: int = -1
    amount: int = 0
    options: tuple[str, ...] = ()


class Choice(NamedTuple):
    """`what` is an id, and `who` a place in the party."""

    verb: str
    what: str = ""
    who: int = -1


class Notice(NamedTuple):
    """`kind` is speech, experience, level, learned, forgot, found, joined, rested, equipped or used."""

    kind: str
    what: str = ""
    who: int = -1
    amount: float = 0
    speech: Speech | None = None


SKIP = Choice("skip")
CONCLUDE = Choice("conclude")
