"""Sets of files in memory, and the archives that they travel in. The same files always give the same bytes."""

import hashlib
import json
import zlib
from pathlib import Path

Files = dict[str, bytes]  # contents by path, with `/` between folders


def read_folder(folder: Path) -> Files:
    """Read every file under a folder, in order of path, apart from Python's caches."""
    files = {}
    for path in sorted(folder.rglob("*")):
        if path.is_file() and "__pycache__" not in path.parts:
            files[path.relative_to(folder).as_posix()] = path.read_bytes()
    return files


def hash_files(files: Files) -> str:
    """Return the SHA-256 of the files' names and contents, in their order, as hexadecimal digits."""
    digest = hashlib.sha256()
    for name, content in files.items():
        digest.update(name.encode())
        digest.update(content)
    return digest.hexdigest()


def compress(content: bytes) -> bytes:
    """Compress a file that the page inflates itself, so that the download is small on any server.

    The format is zlib and not gzip. itch.io recognises gzip by its first bytes and declares it as the content
    encoding, so the browser would inflate the file before the page does.
    """
    return zlib.compress(content, level=7)


def pack_archive(files: Files) -> bytes:
    """Make a compressed archive that `page/loading.js` can unpack without any library.

    It is a line of JSON that lists each path and size, followed by the files' contents, end to end.
    """
    listing = json.dumps([[name, len(content)] for name, content in files.items()])
    return compress(b"".join([listing.encode(), b"\n", *files.values()]))
