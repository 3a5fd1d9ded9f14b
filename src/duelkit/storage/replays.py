"""Records battles, and reads the recordings back.

A replay holds the battle's events, so that it can be watched after the rules have changed. It also holds the choices,
so that it can be played again to verify that the rules have not.
"""

import contextlib
import hashlib
from itertools import zip_longest
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import PlainSerializer, PlainValidator, model_validator

from duelkit.engine.base import events
from duelkit.engine.base.errors import DuelkitError, IllegalChoice, PackError, unknown_name_message
from duelkit.engine.base.requests import Option
from duelkit.engine.base.schema import Definition, Text
from duelkit.engine.compiler.rules import CompiledRules
from duelkit.engine.definitions.scenarios import Scenario
from duelkit.engine.play.battle import Battle
from duelkit.engine.play.roster import Roster
from duelkit.storage import files
from duelkit.storage.event_checks import check_one_battle, definitions_used

StoredEvent = Annotated[Any, PlainValidator(events.event_from_json), PlainSerializer(lambda event: event.to_json())]
_FOLDER_KEY_LENGTH = 12


class Replay(Definition):
    """The contents of a replay file."""

    pack: Text
    pack_key: Text = ""  # set for a pack in a folder; see `remember_folder`
    pack_digest: Text  # of the rules that it was recorded under
    setup: Scenario
    seed: int
    choices: list[tuple[str, int | None]]  # the fields of each `Option`
    events: list[StoredEvent]

    @model_validator(mode="after")
    def _check_events(self) -> Self:
        check_one_battle(self.events)
        return self

    def check_ids(self, rules: CompiledRules) -> None:
        """Raise `DuelkitError` if the events use a definition that the pack no longer has."""
        for kind, name in definitions_used(self.events):
            if name not in rules.names[kind]:
                missing = unknown_name_message(kind, name, rules.names[kind])
                raise DuelkitError(f"the replay uses what the pack no longer has: {missing}")

    def first_difference(self, rules: CompiledRules) -> str | None:
        """Play the choices again under these rules, and say where the battle first goes another way, if it does."""
        try:
            rules.check(self.setup)
        except PackError as error:
            return f"the set-up no longer fits the pack: {error}"
        if self.setup.is_random:
            return "the set-up has members that were never drawn"

        recorder = Recorder(Battle.start(Roster(rules, self.setup), self.seed))
        refusal = self._repeat_choices(recorder)
        for number, (recorded, replayed) in enumerate(zip_longest(self.events, recorder.events), start=1):
            if replayed is None and refusal:
                break  # the events run out only because of the refused choice
            if recorded != replayed:
                return f"event {number} differs: {_describe_difference(recorded, replayed)}"
        return refusal

    def _repeat_choices(self, recorder: "Recorder") -> str | None:
        """Make the recorded choices in turn. If one is refused, stop there and say why."""
        for number, (action, target) in enumerate(self.choices, start=1):
            try:
                recorder.choose(Option(action, target))
            except IllegalChoice as error:
                return f"choice {number} can no longer be made: {error}"
        return None


def _describe_difference(recorded: events.Event | None, replayed: events.Event | None) -> str:
    """Say how two events differ: by the first field that does if they are of one kind, and otherwise in full."""
    if recorded is None or replayed is None or recorded.kind != replayed.kind:
        before = recorded.to_json() if recorded else "nothing"
        after = replayed.to_json() if replayed else "nothing"
        return f"recorded {before}, now {after}"
    return _describe_changed_value(recorded.kind, recorded.to_json(), replayed.to_json())


def _describe_changed_value(path: str, before: object, after: object) -> str:
    """Descend into two unequal JSON values to the first part that differs, and describe that."""
    if isinstance(before, list) and isinstance(after, list):
        return _describe_changed_value(path, dict(enumerate(before)), dict(enumerate(after)))
    if isinstance(before, dict) and isinstance(after, dict):
        key = next(key for key in (*before, *after) if before.get(key) != after.get(key))
        return _describe_changed_value(f"{path}.{key}", before.get(key), after.get(key))
    return f"{path} was {before}, and is now {after}"


class Recorder:
    """Makes a battle's choices, and keeps them and their events for a replay."""

    def __init__(self, battle: Battle) -> None:
        self.battle = battle
        self.choices: list[Option] = []
        self.events = list(battle.opening)

    def choose(self, option: Option) -> list[events.Event]:
        """Make and record a choice, and return the events that it brought about."""
        new_events = self.battle.choose(option)
        self.choices.append(option)
        self.events += new_events
        return new_events

    def save(self, path: Path, pack: str, digest: str, folder: Path | None = None) -> None:
        """Write the replay file. `digest` is the pack's, and so is `folder`, which a bundled pack goes without."""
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
    """Read a replay file. Raises `StorageError` if it is missing, damaged or from a newer version."""
    return files.read(path, "replay", Replay)


class _FolderNote(Definition):
    """The body of a file that says where a pack's folder is."""

    folder: str


def _folder_note_path(key: str) -> Path:
    return files.user_folder() / "folders" / f"{key}.json"


def remember_folder(folder: Path) -> str:
    """Note a pack's folder among the user's own files, and return the key to find it by.

    A replay holds only the key and not the path, so one that comes from someone else cannot lead to just any folder.
    """
    key = hashlib.sha256(str(folder).encode(errors="replace")).hexdigest()[:_FOLDER_KEY_LENGTH]
    note_path = _folder_note_path(key)
    with contextlib.suppress(files.StorageError):  # the replay is still whole, and `--pack` can name the folder
        files.make_folder(note_path.parent)
        files.write(note_path, "folders", {"folder": str(folder)})
    return key


def recall_folder(key: str) -> Path | None:
    """Return the folder that was remembered under a key, if one was."""
    if not key.isalnum():  # the key comes from a replay, and must not reach outside the notes
        return None
    try:
        note = files.read(_folder_note_path(key), "folders", _FolderNote)
    except files.StorageError:
        return None
    return Path(note.folder)
