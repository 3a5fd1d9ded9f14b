"""What all stored files share: atomic writes, a limit on size, and JSON that is labelled with its kind and format.

{"kind": "duelkit save", "format": 1, ...}
"""

import contextlib
import json
import os
import secrets
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError

from duelkit.engine.base import limits
from duelkit.engine.base.errors import DuelkitError, format_key_path
from duelkit.engine.base.schema import Definition, explain_validation_error

ModelT = TypeVar("ModelT", bound=Definition)

# The version that each kind of file is written in, which is also the newest that can be read.
FORMATS = {"replay": 1, "save": 1, "settings": 1, "records": 1, "unlocks": 1, "folders": 1, "bundle": 1, "site": 1}
_MAX_MEGABYTES = limits.MAX_FILE_BYTES // 1_000_000
TOO_LARGE = f"a file may be {_MAX_MEGABYTES} MB at most"


class StorageError(DuelkitError):
    """A file cannot be read or written. It has been left as it was."""


class NewerFormat(StorageError):
    """A file is sound, but only a later version of duelkit can read it."""


def user_folder() -> Path:
    """Return the folder for the user's own files: `$DUELKIT_HOME`, or else the platform's usual one."""
    if folder := os.environ.get("DUELKIT_HOME"):
        return Path(folder).expanduser()
    from platformdirs import user_data_path

    return user_data_path("duelkit", appauthor=False)


def make_folder(folder: Path) -> None:
    """Create a folder and its parents, unless they exist."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise StorageError(f"{folder}: cannot be created: {error.strerror}") from None


def read_bytes(path: Path) -> bytes:
    """Return the content of a file. One that is too large is refused without being read to its end."""
    try:
        with path.open("rb") as file:
            content = file.read(limits.MAX_FILE_BYTES + 1)
    except OSError as error:
        raise StorageError(f"{path}: cannot be read: {error.strerror}") from None
    if len(content) > limits.MAX_FILE_BYTES:
        raise StorageError(f"{path}: {TOO_LARGE}")
    return content


def write_bytes(path: Path, content: bytes) -> None:
    """Write a file atomically: whatever happens, it holds all of the old content or all of the new.

    The content goes to a draft beside it, which takes its place once it is safely on the disk.
    """
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}.tmp")
    try:
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        with contextlib.suppress(OSError):  # there may be no old file whose permissions to keep
            draft.chmod(path.stat().st_mode)
        draft.replace(path)
    except OSError as error:
        raise StorageError(f"{path}: cannot be written: {error.strerror}") from None
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def remove_abandoned_drafts(path: Path) -> None:
    """Delete the drafts of a file and of its backup that a killed process left. Only its one writer may call this."""
    for draft in path.parent.glob(f".{path.stem}.*.tmp"):
        with contextlib.suppress(OSError):
            draft.unlink()


def encode(kind: str, body: dict[str, Any]) -> bytes:
    """Return the content of a file of this kind: the body as compact JSON, with the label in front."""
    labelled = {"kind": f"duelkit {kind}", "format": FORMATS[kind], **body}
    return json.dumps(labelled, separators=(",", ":")).encode()


def encode_within_limit(path: Path, kind: str, body: dict[str, Any]) -> bytes:
    """Encode a file's content, but refuse one that would be too large to read back. `path` is only for messages."""
    content = encode(kind, body)
    if len(content) > limits.MAX_FILE_BYTES:
        raise StorageError(f"{path}: this {kind} would be over {_MAX_MEGABYTES} MB, and is not written")
    return content


def decode(path: Path, content: bytes, kind: str, model: type[ModelT]) -> ModelT:
    """Parse the content of a file of this kind, and validate its body as `model`. `path` is only for messages."""
    try:
        data = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise StorageError(f"{path}: this {kind} is cut short or damaged ({error})") from None
    body = _without_label(path, data, kind)
    try:
        return model.model_validate(body)
    except ValidationError as error:
        key, message = explain_validation_error(error)[0]
        raise StorageError(f"{path}: this {kind} is damaged at {format_key_path(key)}: {message}") from None


def _without_label(path: Path, data: object, kind: str) -> dict[str, Any]:
    """Check that parsed JSON is of this kind and in a format that can be read, and return the rest of it."""
    if not isinstance(data, dict) or data.get("kind") != f"duelkit {kind}":
        raise StorageError(f"{path}: this is not a duelkit {kind}")
    version = data.get("format")
    if not isinstance(version, int) or version < 1:
        raise StorageError(f"{path}: this {kind} has no format version")
    if version > FORMATS[kind]:
        raise NewerFormat(
            f"{path}: this {kind} is from a newer duelkit (format {version}; this one reads up to {FORMATS[kind]})"
        )
    return {key: value for key, value in data.items() if key not in ("kind", "format")}


def read(path: Path, kind: str, model: type[ModelT]) -> ModelT:
    """Read a file of this kind from the disk, and validate its body as `model`."""
    return decode(path, read_bytes(path), kind, model)


def write(path: Path, kind: str, body: dict[str, Any]) -> None:
    """Write a file of this kind to the disk, atomically."""
    write_bytes(path, encode_within_limit(path, kind, body))
