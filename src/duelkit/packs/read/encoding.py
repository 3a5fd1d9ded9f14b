"""Decodes a file whose encoding is not known, and encodes its edited text so that no other byte changes."""

import codecs
import re
from collections import Counter, defaultdict, deque

from duelkit.engine.base.errors import Problem

_LINE_END = re.compile(r"\r\r\n|\r\n|\r|\n")
_BAD_BYTE = re.compile("[\ud800-\udfff]")  # a byte that cannot be decoded is kept as a lone surrogate
_REPLACEMENT = "\ufffd"  # the character that is shown for such a byte
_BAD_BYTE_OR_REPLACEMENT = re.compile("[\ud800-\udfff\ufffd]")
_MARKS = "\ufeff\x1a"  # a byte-order mark, and DOS's end-of-file mark
_WINDOWS_1252 = "cp1252"
_MAX_QUOTED_LENGTH = 80


def encoding_of(raw: bytes) -> str:
    """Guess whether bytes are UTF-8, UTF-16 or Windows-1252. Bytes that fit none are taken for damaged UTF-8.

    If it may choose among all encodings, `charset_normalizer` mistakes a quarter of short UTF-8 texts for something
    else. So it is asked about UTF-16 only if there is a zero byte, and valid UTF-8 is always taken to be UTF-8.
    """
    from charset_normalizer import from_bytes

    candidates = ["utf_16", "utf_16_le", "utf_16_be"] if b"\0" in raw else ["utf_8", _WINDOWS_1252]
    fits = [match.encoding for match in from_bytes(raw, cp_isolation=candidates, threshold=100)]
    return "utf_8" if "utf_8" in fits or not fits else fits[0]


class FileText:
    """A decoded file that remembers how it was saved: its encoding, its line endings and its marks.

    `text` has plain line endings, no marks, and U+FFFD for each byte that could not be read. The encoding is guessed
    unless it is given.
    """

    def __init__(self, raw: bytes, encoding: str | None = None) -> None:
        self.raw = raw
        self.encoding = encoding or encoding_of(raw)
        if self.encoding == "utf_16":  # which would drop the byte-order mark, so the order is named instead
            self.encoding = "utf_16_be" if raw.startswith(codecs.BOM_UTF16_BE) else "utf_16_le"
        self._error_handler = "surrogatepass" if self.encoding.startswith("utf_16") else "surrogateescape"

        decoded = raw.decode(self.encoding, self._error_handler)
        self._body = decoded.strip(_MARKS)  # with its own line endings and bad bytes
        body_start = len(decoded) - len(decoded.lstrip(_MARKS))
        self._leading_marks = decoded[:body_start]
        self._trailing_marks = decoded[body_start + len(self._body) :]
        self.text = _BAD_BYTE.sub(_REPLACEMENT, _LINE_END.sub("\n", self._body))

    def encoding_warning(self, file: str) -> Problem | None:
        """Return a warning that the text may have been misread, or None if it is plainly Unicode.

        `file` is the name to show in the warning.
        """
        if self.encoding != _WINDOWS_1252 and not _BAD_BYTE.search(self._body):
            return None
        bad_line_number = _first_line_not_in_utf_8(self.raw)
        if bad_line_number is None:
            return None

        lines = self.text.split("\n")
        if self.encoding == _WINDOWS_1252:
            consequence = "the file was read as Windows-1252"
            quoted_number = next(number for number, line in enumerate(lines, start=1) if not line.isascii())
        else:
            consequence = "part of it cannot be read"
            quoted_number = bad_line_number
        quoted_line = lines[quoted_number - 1].strip()[:_MAX_QUOTED_LENGTH]
        message = (
            f"this line is not UTF-8, so {consequence}. Line {quoted_number} reads: {quoted_line}\n"
            '  Save the file as UTF-8: in an editor, under "Save as"; in Excel, as "CSV UTF-8"'
        )
        return Problem((), message, file, bad_line_number)

    def rewritten(self, text: str) -> bytes:
        """Encode new TOML text in the way that this file was saved.

        Raises `ValueError` if an edit touched bytes that could not be read.
        """
        body = self._restore_bad_bytes(self._restore_line_endings(text))
        error_handler = "toml_escape" if self.encoding == _WINDOWS_1252 else self._error_handler
        return (self._leading_marks + body + self._trailing_marks).encode(self.encoding, error_handler)

    def _restore_line_endings(self, text: str) -> str:
        """Give each line of a new text the ending that it had in this file."""
        old_lines = self.text.split("\n")
        new_lines = text.split("\n")
        # A file that did not end in a newline does not gain one.
        if old_lines[-1] and not new_lines[-1]:
            new_lines.pop()
        endings = _LINE_END.findall(self._body)
        if len(new_lines) != len(old_lines):
            endings = _endings_by_content(old_lines, endings, new_lines[:-1])
        return "".join(line + ending for line, ending in zip(new_lines, [*endings, ""], strict=True))

    def _restore_bad_bytes(self, text: str) -> str:
        """Turn each U+FFFD back into the byte that it stood for, which is only safe if all of them are still there."""
        if not _BAD_BYTE.search(self._body):
            return text
        originals = deque(_BAD_BYTE_OR_REPLACEMENT.findall(self._body))
        if len(originals) != text.count(_REPLACEMENT):
            raise ValueError("a line that would change is not UTF-8; save the file as UTF-8 first")
        return re.sub(_REPLACEMENT, lambda _: originals.popleft(), text)


def _first_line_not_in_utf_8(raw: bytes) -> int | None:
    """Return the number, from 1, of the first line that is not valid UTF-8, or None if they all are."""
    lines = _LINE_END.split(raw.decode(errors="surrogateescape"))
    for number, line in enumerate(lines, start=1):
        if _BAD_BYTE.search(line):
            return number
    return None


def _endings_by_content(old_lines: list[str], old_endings: list[str], new_lines: list[str]) -> list[str]:
    """Return an ending for each new line: that of an old line with the same text, or else the commonest."""
    commonest, _count = Counter(old_endings or ["\n"]).most_common(1)[0]
    endings_by_line: defaultdict[str, deque[str]] = defaultdict(deque)
    for line, ending in zip(old_lines, old_endings, strict=False):
        endings_by_line[line].append(ending)
    endings = []
    for line in new_lines:
        unclaimed = endings_by_line[line]
        endings.append(unclaimed.popleft() if unclaimed else commonest)
    return endings


def _escape_for_toml(error: UnicodeError) -> tuple[str, int]:
    """A codec's error handler, which spells the characters that Windows-1252 cannot hold as TOML's own escapes."""
    assert isinstance(error, UnicodeEncodeError)
    codes = map(ord, error.object[error.start : error.end])
    escapes = "".join(f"\\u{code:04X}" if code <= 0xFFFF else f"\\U{code:08X}" for code in codes)
    return escapes, error.end


codecs.register_error("toml_escape", _escape_for_toml)
