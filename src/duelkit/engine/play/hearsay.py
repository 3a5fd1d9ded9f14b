"""The events that a seat has not yet answered, without the other side's secrets."""

from __future__ import annotations

from copy import deepcopy

from duelkit.engine.base import events

_HIDDEN_PILES = ("hand", "kept", "draw")


class Told:
    """The events between two requests. Copies of a battle share those that came before."""

    def __init__(self, happened: tuple[events.Event, ...], earlier: Told | None) -> None:
        self.happened, self.earlier = happened, earlier


def face_down(piles: dict[str, list[str]]) -> dict[str, list[str]]:
    return {name: [""] * len(cards) if name in _HIDDEN_PILES else cards for name, cards in piles.items()}


def _veil(event: events.Event, foes: list[int], hides_hand: bool) -> None:
    if isinstance(event, events.CardsMoved) and event.target in foes and hides_hand:
        event.piles = face_down(event.piles)
        if event.into in _HIDDEN_PILES:
            event.cards = [""] * len(event.cards)
    elif isinstance(event, events.Joined) and event.target in foes:
        state = event.state
        state.traits = {name: stacks for name, stacks in state.traits.items() if name not in state.secret}
        state.secret, state.piles = [], face_down(state.piles) if hides_hand else state.piles


def told_since(last: Told | None, before: Told | None, foes: list[int], hides_hand: bool) -> list[events.Event]:
    """Copies, in order. `Began` is left out: it holds every secret, and the observation holds the rest of it."""
    batches = []
    while last is not None and last is not before:
        batches.append(last.happened)
        last = last.earlier
    found = [deepcopy(event) for batch in batches[::-1] for event in batch if not isinstance(event, events.Began)]
    for event in found:
        _veil(event, foes, hides_hand)
    return found
