"""The events that a seat has not yet answered, without the other side's secrets."""

from __future__ import annotations

from copy import deepcopy

from duelkit.engine.base import events

_HIDDEN_PILES = ("hand", "kept", "draw")


class Told:
    """The events between two requests. Copies of a battle share those that came before."""

    def __init__(self, happened: tuple[events.Event, ...], earlier: Told | None) -> None:
        self.happened, self.earlier = happened, earlier


class Secrets:
    """What the other side is hiding from a seat right now. Whatever has been revealed since an event may be told."""

    def __init__(self) -> None:
        self.unseen_fighters: set[int] = set()
        self.hidden_hands: set[int] = set()  # by the index of a fighter who plays from one
        self.shown_actions: dict[int, tuple[str, ...]] = {}  # of each foe whose other actions are secret
        self.secret_traits: set[str] = set()  # held only by unseen fighters


def face_down(piles: dict[str, list[str]]) -> dict[str, list[str]]:
    return {name: [""] * len(cards) if name in _HIDDEN_PILES else cards for name, cards in piles.items()}


def _hide_cards(event: events.CardsMoved) -> None:
    event.piles = face_down(event.piles)
    if event.into in _HIDDEN_PILES:
        event.cards = [""] * len(event.cards)


def _hide_arrival(event: events.Joined, secrets: Secrets) -> None:
    state = event.state
    state.traits = {name: stacks for name, stacks in state.traits.items() if name not in state.secret}
    state.secret = []
    if event.target in secrets.hidden_hands:
        state.piles = face_down(state.piles)


def _hide_initiative(event: events.InitiativeRolled, secrets: Secrets) -> None:
    for position, index in enumerate(event.order):
        if index in secrets.unseen_fighters:
            event.rolls[position] = 0


def _hide(event: events.Event, foes: list[int], secrets: Secrets) -> None:
    """Blank the secret parts of an event that the seat may otherwise know of."""
    if isinstance(event, events.CardsMoved) and event.target in secrets.hidden_hands:
        _hide_cards(event)
    elif isinstance(event, events.Joined) and event.target in foes:
        _hide_arrival(event, secrets)
    elif isinstance(event, events.InitiativeRolled):
        _hide_initiative(event, secrets)
    elif isinstance(event, events.Dropped) and event.actor in secrets.shown_actions:
        if event.action not in secrets.shown_actions[event.actor]:
            event.action = ""
    elif isinstance(event, events.Damaged) and event.actor in secrets.unseen_fighters:
        event.cause = ""
        event.sums = {}
    elif isinstance(event, events.Absorbed) and event.actor in secrets.unseen_fighters:
        event.cause = ""
    elif isinstance(event, events.Revived) and event.target in secrets.unseen_fighters:
        event.hp = 0
    elif isinstance(event, events.ChainStopped):
        event.traits = [trait for trait in event.traits if trait not in secrets.secret_traits]


def told_since(last: Told | None, before: Told | None, foes: list[int], secrets: Secrets) -> list[events.Event]:
    """Copies, in order. `Began` is left out: it holds every secret, and the observation holds the rest of it."""
    batches = []
    while last is not None and last is not before:
        batches.append(last.happened)
        last = last.earlier
    visible = []
    for batch in reversed(batches):
        for event in batch:
            if isinstance(event, events.Began) or events.private_to(event) in secrets.unseen_fighters:
                continue
            copied = deepcopy(event)
            _hide(copied, foes, secrets)
            visible.append(copied)
    return visible
