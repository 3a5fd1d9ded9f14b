"""A recording holds the events, so it can be watched after the rules change, and the choices, so it can be verified."""

import hashlib
from collections.abc import Iterator
from dataclasses import fields
from itertools import zip_longest
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import PlainSerializer, PlainValidator, model_validator

from duelkit.engine.base import events
from duelkit.engine.base.errors import DuelkitError, IllegalChoice, PackError, unknown
from duelkit.engine.base.requests import Option
from duelkit.engine.base.schema import Definition, Text
from duelkit.engine.compiler.rules import CompiledRules
from duelkit.engine.definitions.scenarios import Scenario
from duelkit.engine.play.battle import Battle
from duelkit.engine.play.roster import Roster
from duelkit.storage import files

StoredEvent = Annotated[Any, PlainValidator(events.event_from_json), PlainSerializer(lambda event: event.to_json())]
_FIGHTER_FIELDS = (
    "actor",
    "target",
    "targets",
    "fighter",
    "leaving",
    "entering",
    "plan_target",
    "spared",
    "order",
    "queue",
    "caught",
)


def _mentions(record: Any, names: tuple[str, ...]) -> Iterator[Any]:
    for name in (field.name for field in fields(record) if field.name in names):
        value = getattr(record, name)
        yield from (item for item in (value if isinstance(value, list | dict) else [value]) if item is not None)


class Replay(Definition):
    pack: Text
    pack_key: Text = ""  # set for a pack in a folder; see `remember_folder`
    pack_digest: Text
    setup: Scenario
    seed: int
    choices: list[tuple[str, int | None]]
    events: list[StoredEvent]

    @model_validator(mode="after")
    def _check_events(self) -> Self:
        if not self.events or not isinstance(began := self.events[0], events.Began):
            raise ValueError("its events do not start with `began`")
        if (
            len(began.sides) != 2
            or len(began.pools) != 2
            or len(began.piles) not in (0, 2)
            or any(isinstance(e, events.Began) for e in self.events[1:])
        ):
            raise ValueError("its events do not describe one battle of two sides")
        count = len(began.fighters)
        for record in self._records():
            if isinstance(record, events.Joined):
                count += record.target == count
            if not all(index in range(count) for index in _mentions(record, _FIGHTER_FIELDS)):
                raise ValueError("an event is about a fighter who is not in the battle")
            if not all(side in (0, 1) for side in _mentions(record, ("side", "winner"))):
                raise ValueError("an event is about a side that is not in the battle")
        return self

    def _records(self) -> Iterator[Any]:
        """Each event, and after it any fighters that it describes."""
        for event in self.events:
            yield event
            if isinstance(event, events.Began | events.Joined):
                yield from [*event.fighters, *event.places] if isinstance(event, events.Began) else [event.state]

    def check_ids(self, rules: CompiledRules) -> None:
        """Raise if the events use a definition that the pack no longer has."""
        wanted = [("pool", name) for pools in self.events[0].pools for name in pools]
        for record in self._records():
            if isinstance(record, events.FighterState):
                wanted += [("pool", name) for name in record.pools]
            for kind, keys in (
                ("unit", ("unit",)),
                ("action", ("action", "plan", "cards")),
                ("trait", ("trait", "traits")),
            ):
                wanted += [(kind, name) for name in _mentions(record, keys)]
            decks = record.piles if isinstance(record, events.Began) else [getattr(record, "piles", {})]
            wanted += [("action", card) for piles in decks for pile in piles.values() for card in pile]
            if isinstance(record, events.PoolChanged):
                wanted.append(("pool", record.pool))
            elif isinstance(record, events.Damaged):
                wanted.append(("trait" if record.by_trait else "action", record.cause))
            elif isinstance(record, events.Dropped) and record.by_trait:
                wanted.append(("trait", record.reason))
        for kind, name in wanted:
            if name not in rules.names[kind]:
                raise DuelkitError(
                    f"the replay uses what the pack no longer has: {unknown(kind, name, rules.names[kind])}"
                )

    def first_difference(self, rules: CompiledRules) -> str | None:
        """Play the choices again, and say where the battle first goes another way."""
        try:
            rules.check(self.setup)
        except PackError as error:
            return f"the set-up no longer fits the pack: {error}"
        if self.setup.is_random:
            return "the set-up has members that were never drawn"
        battle = Battle.start(Roster(rules, self.setup), self.seed)
        played, refusal = list(battle.opening), None
        for number, choice in enumerate(self.choices, start=1):
            try:
                played += battle.choose(Option(*choice))
            except IllegalChoice as error:
                refusal = f"choice {number} can no longer be made: {error}"
                break
        for number, (old, new) in enumerate(zip_longest(self.events, played), start=1):
            if old != new and (new is not None or not refusal):
                return f"event {number} differs: {_contrast(old, new)}"
        return refusal


def _contrast(old: events.Event | None, new: events.Event | None) -> str:
    if old is None or new is None or old.kind != new.kind:
        return f"recorded {old.to_json() if old else 'nothing'}, now {new.to_json() if new else 'nothing'}"
    key, before, after = old.kind, old.to_json(), new.to_json()
    while isinstance(before, dict | list) and type(before) is type(after):
        left, right = (dict(enumerate(value)) if isinstance(value, list) else value for value in (before, after))
        part = next(name for name in {**left, **right} if left.get(name) != right.get(name))
        key, before, after = f"{key}.{part}", left.get(part), right.get(part)  # type: ignore[assignment]
    return f"{key} was {before}, and is now {after}"


class Recorder:
    """Makes a battle's choices, and keeps them with their events."""

    def __init__(self, battle: Battle) -> None:
        self.battle = battle
        self.choices: list[Option] = []
        self.events = list(battle.opening)

    def choose(self, option: Option) -> list[events.Event]:
        happened = self.battle.choose(option)
        self.choices.append(option)
        self.events += happened
        return happened

    def save(self, path: Path, pack: str, digest: str, folder: Path | None = None) -> None:
        """`folder` is the pack's, unless it is a bundled one."""
        body = {
            "pack": pack,
            "pack_key": remember_folder(folder) if folder else "",
            "pack_digest": digest,
            "setup": self.battle.roster.scenario.to_json(),
            "seed": self.battle.seed,
            "choices": self.choices,
            "events": [event.to_json() for event in self.events],
        }
        files.write(path, "replay", body)


def read_replay(path: Path) -> Replay:
    return files.read(path, "replay", Replay)


class _Folder(Definition):
    folder: str


def folder_key(folder: Path) -> str:
    return hashlib.sha256(str(folder).encode(errors="replace")).hexdigest()[:12]


def remember_folder(folder: Path) -> str:
    """Note a pack's folder in the user's own files. A replay holds only the key, so it can lead nowhere else."""
    key, notes = folder_key(folder), files.home() / "folders"
    try:
        files.make_folder(notes)
        files.write(notes / f"{key}.json", "folders", {"folder": str(folder)})
    except files.StorageError:
        pass  # the replay is still whole, and `--pack` finds the folder
    return key


def recall_folder(key: str) -> Path | None:
    try:
        return (
            Path(files.read(files.home() / "folders" / f"{key}.json", "folders", _Folder).folder)
            if key.isalnum()
            else None
        )
    except files.StorageError:
        return None
