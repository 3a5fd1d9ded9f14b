from pathlib import Path
from typing import Annotated

import typer

from duelkit.cli import common
from duelkit.engine.base.errors import DuelkitError
from duelkit.packs import installed_games, load
from duelkit.packs.read.sources import BUNDLE_SUFFIX, MANIFEST, file_inside, user_packs
from duelkit.storage.replays import Replay, read_replay, recall_folder
from duelkit.ui.flows.replay import ReplayModel


def _find_pack(file: Path, replay: Replay) -> str | Path:
    if not replay.pack_key and replay.pack in installed_games():
        return replay.pack
    if (folder := recall_folder(replay.pack_key)) and folder.exists():
        return folder
    for name in (f"{replay.pack}/{MANIFEST}", f"{replay.pack}{BUNDLE_SUFFIX}"):
        if beside := file_inside(file.parent, name):
            return beside
    if own := user_packs().get(replay.pack):
        return own
    raise DuelkitError(f"{file}: this replay needs the pack {replay.pack!r}; say where it is with --pack")


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A file written by `battle --record`.")],
    text: common.TextOption = False,
    verify: Annotated[
        bool, typer.Option("--verify", help="Play the choices again; exit 1 if it goes differently.")
    ] = False,
    json: common.JsonOption = False,
    pack: Annotated[str | None, typer.Option(help="The pack, if it has moved since the recording.")] = None,
    allow_code: common.CodeOption = False,
) -> None:
    """Watch a recording, or check that it still plays out the same."""
    replay = read_replay(file)
    if json and not verify:
        for event in replay.events:
            common.print_json(event.to_json())
        return
    game = load(pack or _find_pack(file, replay), allow_code)
    if not verify:
        common.present(lambda session: ReplayModel(game, replay, session), text)
        return
    difference, changed = replay.first_difference(game.rules), game.digest != replay.pack_digest
    if json:
        common.print_json({"verified": difference is None, "difference": difference, "pack_changed": changed})
    elif difference is None:
        print(f"The battle plays out the same: {len(replay.choices)} choices, {len(replay.events)} events.")
    else:
        common.complain(f"{file}: {difference}" + (" (the pack has changed since the recording)" if changed else ""))
    if difference is not None:
        raise typer.Exit(1)
