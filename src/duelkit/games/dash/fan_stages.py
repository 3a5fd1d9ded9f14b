"""Reads Fan stages: the stage files that players write, and keep in their user folder."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from duelkit.engine.base.errors import Problem, unknown_name_message
from duelkit.games.dash.catalogue import Catalogue
from duelkit.games.dash.checks import check_tracks
from duelkit.games.dash.definitions import Stage, Tile
from duelkit.packs.presentation import PACK_FORMAT, Manifest
from duelkit.packs.read.documents import Documents
from duelkit.packs.read.sources import Folder
from duelkit.packs.read.tables import TableReader
from duelkit.storage.files import user_folder
from duelkit.support.language import tr


class FanFile(NamedTuple):
    """What a stage file holds. A file with any problems has no stages and no tiles."""

    stages: list[Stage]
    tiles: Mapping[str, Tile]  # its own, which its stages may use beside the pack's
    problems: list[Problem]


def fan_folder() -> Path:
    """The folder in which the player puts stage files."""
    return user_folder() / "stages"


def fan_file_paths() -> list[Path]:
    """The player's stage files in order of name, whatever the case of their extension."""
    return sorted(fan_folder().glob("*.[tT][oO][mM][lL]"))


def read_fan_file(catalogue: Catalogue, path: Path) -> FanFile:
    """Read a stage file, and check it against the pack. Mistakes are returned with their lines, not raised."""
    documents = Documents(Folder(path.parent), path.stem)
    documents.read([path.name])
    reader = TableReader(documents.tables, documents.problems)
    manifest = reader.read_single("pack", Manifest)
    tiles = reader.read_keyed("tiles", Tile)
    stages = reader.read_keyed("stages", Stage)

    checker = catalogue.pack.rules.checker()
    check_tracks(catalogue, checker, tiles, stages)
    problems = documents.problems + checker.problems
    for table in documents.tables:
        if table not in reader.known_tables:
            problems.append(Problem((table,), unknown_name_message("table", table, reader.known_tables)))
    if getattr(manifest, "format", 0) > PACK_FORMAT:  # a faulty [pack] table leaves the manifest without one
        problems.append(Problem(("pack", "format"), "this stage is from a newer duelkit"))
    if not stages and not problems:
        problems.append(Problem(("stages",), "there is no [stages.some_id] in this file"))
    if problems:
        return FanFile(
            stages=[], tiles={}, problems=[documents.with_location(problem, path.name) for problem in problems]
        )

    fan_stages = [_as_fan_stage(stage_id, stage) for stage_id, stage in stages.items()]
    if documents.encoding_warnings:
        fan_stages = [_with_encoding_warning(stage) for stage in fan_stages]
    return FanFile(fan_stages, tiles, problems=[])


def _as_fan_stage(stage_id: str, stage: Stage) -> Stage:
    """Anyone can write a file, so its stage holds no red rings or eggs, and cannot pass for a bundled one."""
    return stage.replace(id=f"fan_file_{stage_id}", group="fan", red_rings=0, egg=None)


def _with_encoding_warning(stage: Stage) -> Stage:
    """A file whose encoding had to be guessed is played all the same, with a note of why its names may look wrong."""
    warning = tr("Its file is not UTF-8, so some letters may be wrong.")
    return stage.replace(description=f"{stage.description} {warning}".strip())
