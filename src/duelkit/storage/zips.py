"""Builds zip archives that are reproducible."""

import io
import zipfile
from collections.abc import Mapping

# Read and write for the owner, and read for others. A zip entry keeps its Unix permissions in the upper 16 bits.
_FILE_ATTRIBUTES = 0o644 << 16


def zip_bytes(files: Mapping[str, bytes], method: int = zipfile.ZIP_DEFLATED) -> bytes:
    """Return a zip archive of these files, by name. It holds no times, so the same files give the same bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = _FILE_ATTRIBUTES
            archive.writestr(entry, content, method)
    return buffer.getvalue()
