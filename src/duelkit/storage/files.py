"""What every stored file shares: a kind, a format version, and writes that are all or nothing."""

import contextlib
import json
import os
import secrets
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError

from duelkit.engine.base import limits
from duelkit.engine.base.errors import DuelkitError, dotted
from duelkit.engine.base.schema import Definition, explain

D = TypeVar("D", bound=Definition)
FORMATS = {"replay": 1, "save": 1, "settings": 1, "records": 1, "unlocks": 1, "folders": 1, "bundle": 1, "site": 1}
TOO_LARGE = f"a file may be {limits.FILE_BYTES // 1_000_000} MB at most"


class StorageError(DuelkitError):
    """A file cannot be read or written. It has been left as it was."""


class NewerFormat(StorageError):
    """The file is sound, but only a later duelkit can read it."""


def home() -> Path:
    if folder := os.environ.get("DUELKIT_HOME"):
        return Path(folder).expanduser()
    from platformdirs import user_data_path

    return user_data_path("duelkit", appauthor=False)


def write_bytes(path: Path, content: bytes) -> None:
    """Whatever happens, `path` holds all of the old content or all of the new."""
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}.tmp")
    try:
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        with contextlib.suppress(OSError):
            draft.chmod(path.stat().st_mode)
        draft.replace(path)
    except OSError as error:
        raise StorageError(f"{path}: cannot be written: {error.strerror}") from None
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def encode(kind: str, body: dict[str, Any]) -> bytes:
    return json.dumps({"kind": f"duelkit {kind}", "format": FORMATS[kind], **body}, separators=(",", ":")).encode()


def checked(path: Path, kind: str, body: dict[str, Any]) -> bytes:
    content = encode(kind, body)
    if len(content) > limits.FILE_BYTES:
        raise StorageError(f"{path}: this {kind} would be over {limits.FILE_BYTES // 1_000_000} MB, and is not written")
    return content


def write(path: Path, kind: str, body: dict[str, Any]) -> None:
    write_bytes(path, checked(path, kind, body))


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise StorageError(f"{folder}: cannot be created: {error.strerror}") from None


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(limits.FILE_BYTES + 1)
    except OSError as error:
        raise StorageError(f"{path}: cannot be read: {error.strerror}") from None
    if len(content) > limits.FILE_BYTES:
        raise StorageError(f"{path}: {TOO_LARGE}")
    return content


def read(path: Path, kind: str, model: type[D]) -> D:
    return decode(path, read_bytes(path), kind, model)


def decode(path: Path, content: bytes, kind: str, model: type[D]) -> D:
    """`path` is only for messages."""
    try:
        data = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise StorageError(f"{path}: this {kind} is cut short or damaged ({error})") from None
    if not isinstance(data, dict) or data.pop("kind", None) != f"duelkit {kind}":
        raise StorageError(f"{path}: this is not a duelkit {kind}")
    version = data.pop("format", None)
    if not isinstance(version, int) or version < 1:
        raise StorageError(f"{path}: this {kind} has no format version")
    if version > FORMATS[kind]:
        raise NewerFormat(
            f"{path}: this {kind} is from a newer duelkit (format {version}; this one reads up to {FORMATS[kind]})"
        )
    try:
        return model.model_validate(data)
    except ValidationError as error:
        key, message = explain(error)[0]
        raise StorageError(f"{path}: this {kind} is damaged at {dotted(key)}: {message}") from None
