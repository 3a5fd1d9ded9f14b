"""Keeps a battle's past events, and gives a seat those since its last choice, without the other side's secrets."""

from __future__ import annotations

from copy import deepcopy
from typing import TYPE_CHECKING, Final

from duelkit.engine.base import events
from duelkit.engine.mechanics.secrecy import is_unseen

if TYPE_CHECKING:
    from duelkit.engine.play.battle import Battle

_HIDDEN_PILES: Final = ("hand", "kept", "draw")
_HIDDEN_ID: Final = ""  # in place of the id of a card, an action or a trait


class EventBatch:
    """The events between two requests. Batches form a linked list, so copies of a battle share their common past."""

    def __init__(self, happened: tuple[events.Event, ...], previous: EventBatch | None) -> None:
        self.happened = happened
        self.previous = previous


class Secrets:
    """What one side is hiding right now. An old event is shown in full once its secret has been revealed."""

    def __init__(self) -> None:
        self.unseen_fighters: set[int] = set()  # by index
        self.hidden_hands: set[int] = set()  # by the index of each fighter that would play from one
        self.shown_actions: dict[int, tuple[str, ...]] = {}  # by the index of each fighter whose others are secret
        self.secret_traits: set[str] = set()  # the ids of those that only unseen fighters have


NO_SECRETS: Final = Secrets()


def secrets_of(battle: Battle, side: int) -> Secrets:
    """Gather what a side is hiding from the other."""
    secrets = Secrets()
    visible_traits: set[str] = set()
    for fighter in battle.fighters:
        if fighter.side != side:
            visible_traits.update(fighter.derived.traits)
            continue
        if is_unseen(battle, fighter):
            secrets.unseen_fighters.add(fighter.index)
            secrets.secret_traits.update(fighter.derived.traits)
        else:
            visible_traits.update(fighter.derived.traits)
        if "hand" in battle.roster.secrets:
            secrets.hidden_hands.add(fighter.index)
        if "actions" in battle.roster.secrets:
            secrets.shown_actions[fighter.index] = fighter.extras.shown
    secrets.secret_traits -= visible_traits
    return secrets


def visible_events(
    latest: EventBatch, *, since: EventBatch | None, enemies: list[int], secrets: Secrets
) -> list[events.Event]:
    """Copies of the events after the batch `since`, oldest first, with the enemies' secrets left out.

    `Began` is left out too: it holds every secret, and an observation already has the rest of it.
    """
    visible: list[events.Event] = []
    for event in _events_between(since, latest):
        if isinstance(event, events.Began) or events.private_to(event) in secrets.unseen_fighters:
            continue
        copied = deepcopy(event)
        _redact(copied, enemies, secrets)
        visible.append(copied)
    return visible


def _events_between(since: EventBatch | None, latest: EventBatch) -> list[events.Event]:
    """The events of the batches after `since`, up to and including `latest`, the oldest first."""
    newest_first: list[EventBatch] = []
    batch: EventBatch | None = latest
    while batch is not None and batch is not since:
        newest_first.append(batch)
        batch = batch.previous
    happened: list[events.Event] = []
    for earlier in reversed(newest_first):
        happened += earlier.happened
    return happened


def _redact(event: events.Event, enemies: list[int], secrets: Secrets) -> None:
    """Blank the secret parts of an event that the seat may otherwise know of."""
    if isinstance(event, events.CardsMoved) and event.target in secrets.hidden_hands:
        _redact_cards(event)
    elif isinstance(event, events.Joined) and event.target in enemies:
        _redact_summon(event, secrets)
    elif isinstance(event, events.InitiativeRolled):
        _redact_initiative(event, secrets)
    elif isinstance(event, events.Dropped) and event.actor in secrets.shown_actions:
        if event.action not in secrets.shown_actions[event.actor]:
            event.action = _HIDDEN_ID
    elif isinstance(event, events.Damaged) and event.actor in secrets.unseen_fighters:
        event.cause = _HIDDEN_ID
        event.sums = {}
    elif isinstance(event, events.Absorbed) and event.actor in secrets.unseen_fighters:
        event.cause = _HIDDEN_ID
    elif isinstance(event, events.Revived) and event.target in secrets.unseen_fighters:
        event.hp = 0
    elif isinstance(event, events.ChainStopped):
        event.traits = [trait for trait in event.traits if trait not in secrets.secret_traits]


def _redact_cards(event: events.CardsMoved) -> None:
    event.piles = face_down(event.piles)
    if event.into in _HIDDEN_PILES:
        event.cards = [_HIDDEN_ID] * len(event.cards)


def _redact_summon(event: events.Joined, secrets: Secrets) -> None:
    state = event.state
    state.traits = {trait: stacks for trait, stacks in state.traits.items() if trait not in state.secret}
    state.secret = []
    if event.target in secrets.hidden_hands:
        state.piles = face_down(state.piles)


def _redact_initiative(event: events.InitiativeRolled, secrets: Secrets) -> None:
    for position, index in enumerate(event.order):
        if index in secrets.unseen_fighters:
            event.rolls[position] = 0


def face_down(piles: dict[str, list[str]]) -> dict[str, list[str]]:
    """A deck as the other side sees it: the hand, the kept cards and the draw pile have only their sizes."""
    return {name: [_HIDDEN_ID] * len(cards) if name in _HIDDEN_PILES else cards for name, cards in piles.items()}
