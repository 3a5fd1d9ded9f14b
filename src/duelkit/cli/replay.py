"""`duelkit replay`: shows a recorded battle, or checks it against the pack's present rules."""

from pathlib import Path
from typing import Annotated

import typer

from duelkit.cli import options
from duelkit.cli.front_end import run_interactively
from duelkit.cli.output import ExitStatus, print_error, print_json
from duelkit.engine.base.errors import DuelkitError
from duelkit.packs import Pack, installed_games, load
from duelkit.packs.read.lookup import user_packs
from duelkit.packs.read.sources import BUNDLE_SUFFIX, MANIFEST_FILE, file_inside
from duelkit.storage.replays import Replay, read_replay, recall_folder
from duelkit.ui.flows.replay import ReplayModel


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A file written by `battle --record`.")],
    text_only: options.TextOption = False,
    verify: Annotated[
        bool, typer.Option("--verify", help="Play the choices again; exit 1 if it goes differently.")
    ] = False,
    as_json: options.JsonOption = False,
    pack_name: Annotated[
        str | None, typer.Option("--pack", help="The pack, if it has moved since the recording.")
    ] = None,
    allow_code: options.CodeOption = False,
) -> None:
    """Watch a recording, or check that it still plays out the same."""
    replay = read_replay(file)
    if as_json and not verify:  # a replay holds its events, so this needs no pack
        for event in replay.events:
            print_json(event.to_json())
        return
    pack = load(pack_name or _find_pack(file, replay), allow_code=allow_code)
    if verify:
        _verify(file, replay, pack, as_json=as_json)
    else:
        run_interactively(lambda session: ReplayModel(pack, replay, session), text_only=text_only)


def _find_pack(file: Path, replay: Replay) -> str | Path:
    """Find the pack that a replay was recorded with. Raises `DuelkitError` if it is nowhere to be found.

    It may be a bundled game, where it was at the time, beside the replay's file, or among the user's packs.
    """
    is_of_a_bundled_game = not replay.pack_key and replay.pack in installed_games()
    if is_of_a_bundled_game:
        return replay.pack
    recorded_location = recall_folder(replay.pack_key)
    if recorded_location and recorded_location.exists():
        return recorded_location
    for name in (f"{replay.pack}/{MANIFEST_FILE}", f"{replay.pack}{BUNDLE_SUFFIX}"):
        if beside_replay := file_inside(file.parent, name):
            return beside_replay
    if user_pack := user_packs().get(replay.pack):
        return user_pack
    raise DuelkitError(f"{file}: this replay needs the pack {replay.pack!r}; say where it is with --pack")


def _verify(file: Path, replay: Replay, pack: Pack, *, as_json: bool) -> None:
    """Make a replay's choices again, say whether the events are the same, and exit with a failure if they are not."""
    difference = replay.first_difference(pack.rules)
    has_pack_changed = pack.digest != replay.pack_digest
    if as_json:
        print_json({"verified": difference is None, "difference": difference, "pack_changed": has_pack_changed})
    elif difference is None:
        print(f"The battle plays out the same: {len(replay.choices)} choices, {len(replay.events)} events.")
    elif has_pack_changed:
        print_error(f"{file}: {difference} (the pack has changed since the recording)")
    else:
        print_error(f"{file}: {difference}")
    if difference is not None:
        raise typer.Exit(ExitStatus.CHECK_FAILED)
