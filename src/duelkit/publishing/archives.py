"""Files in memory, and the archives that they travel in. The same files always give the same bytes."""

import gzip
import json
from pathlib import Path

Files = dict[str, bytes]  # by path, with `/`


def files_under(folder: Path) -> Files:
    paths = sorted(path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def squeezed(content: bytes) -> bytes:
    """The page unpacks these itself, so the download is small whether or not the server compresses."""
    return gzip.compress(content, compresslevel=7, mtime=0)


def heap(files: Files) -> bytes:
    """A line of JSON that lists paths and sizes, then the files end to end: `loading.js` needs no library for that."""
    listing = json.dumps([[name, len(content)] for name, content in files.items()])
    return squeezed(b"".join([listing.encode(), b"\n", *files.values()]))
