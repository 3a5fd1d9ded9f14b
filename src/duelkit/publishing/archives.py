"""Files in memory, and the archives that they travel in. The same files always give the same bytes."""

import json
import zlib
from pathlib import Path

Files = dict[str, bytes]  # by path, with `/`


def files_under(folder: Path) -> Files:
    paths = sorted(path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def squeezed(content: bytes) -> bytes:
    """Compress a file that the page inflates itself, so that the download is small on any server.

    The format is zlib and not gzip. itch.io recognises gzip by its first bytes and declares it as the content
    encoding, so the browser would inflate the file before the page does.
    """
    return zlib.compress(content, level=7)


def heap(files: Files) -> bytes:
    """A line of JSON that lists paths and sizes, then the files end to end: `loading.js` needs no library for that."""
    listing = json.dumps([[name, len(content)] for name, content in files.items()])
    return squeezed(b"".join([listing.encode(), b"\n", *files.values()]))
