"""Decodes a file whose encoding is not known, and encodes its edited text so that no other byte changes."""

import codecs
import re
from collections import Counter, defaultdict, deque

from duelkit.engine.base.errors import Problem

_LINE_END = re.compile(r"(\r\r\n|\r\n|\r|\n)")
_BAD_BYTE = re.compile("[\ud800-\udfff]")  # a byte that cannot be decoded is kept as a lone surrogate
_MARKS = "\ufeff\x1a"  # a byte-order mark, and DOS's end-of-file mark
codecs.register_error("toml_escape", lambda error: (_escaped(error), error.end))


def encoding_of(raw: bytes) -> str:
    """Guess whether bytes are UTF-8, UTF-16 or Windows-1252. Bytes that fit none are taken for damaged UTF-8.

    Left to rank every encoding, the library takes a quarter of short UTF-8 texts for another. So it is asked about
    UTF-16 only where there is a zero byte, and a text that is sound UTF-8 is that.
    """
    from charset_normalizer import from_bytes

    candidates = ["utf_16", "utf_16_le", "utf_16_be"] if b"\0" in raw else ["utf_8", "cp1252"]
    fits = [match.encoding for match in from_bytes(raw, cp_isolation=candidates, threshold=100)]
    return "utf_8" if "utf_8" in fits or not fits else fits[0]


class FileText:
    """A decoded file that remembers how it was saved: its encoding, its line endings and its marks.

    `text` has plain line endings, no marks, and U+FFFD for each byte that could not be read. The encoding is guessed
    unless it is given.
    """

    def __init__(self, raw: bytes, encoding: str | None = None) -> None:
        self.raw, self.encoding = raw, encoding or encoding_of(raw)
        if self.encoding == "utf_16":  # by its byte order, so that the mark is kept as it is
            self.encoding = "utf_16_be" if raw.startswith(codecs.BOM_UTF16_BE) else "utf_16_le"
        self._errors = "surrogatepass" if self.encoding.startswith("utf_16") else "surrogateescape"
        self._whole = raw.decode(self.encoding, self._errors)
        self._body = self._whole.strip(_MARKS)
        self.text = _BAD_BYTE.sub("\ufffd", _LINE_END.sub("\n", self._body))

    def doubt(self, file: str) -> Problem | None:
        """Return a warning that the text may have been misread, or None if it is plainly Unicode.

        `file` is the name to show in the warning.
        """
        if self.encoding != "cp1252" and not _BAD_BYTE.search(self._body):
            return None
        lines, as_utf_8 = self.text.split("\n"), _LINE_END.split(self.raw.decode(errors="surrogateescape"))[::2]
        bad = next((number for number, line in enumerate(as_utf_8, start=1) if _BAD_BYTE.search(line)), 0)
        if not bad:
            return None
        shown = bad if self.encoding != "cp1252" else next(n for n, line in enumerate(lines, 1) if not line.isascii())
        fate = "the file was read as Windows-1252" if self.encoding == "cp1252" else "part of it cannot be read"
        message = (
            f"this line is not UTF-8, so {fate}. Line {shown} reads: {lines[shown - 1].strip()[:80]}\n"
            '  Save the file as UTF-8: in an editor, under "Save as"; in Excel, as "CSV UTF-8"'
        )
        return Problem((), message, file, bad)

    def rewritten(self, text: str) -> bytes:
        """Encode new TOML text in the way that this file was saved.

        Raises `ValueError` if an edit touched bytes that could not be read.
        """
        parts = _LINE_END.split(self._body)
        old_lines, endings, lines = self.text.split("\n"), parts[1::2], text.split("\n")
        # A file that did not end in a newline does not gain one.
        if old_lines[-1] and not lines[-1]:
            lines.pop()
        # If lines came or went, each old line is known by its text and keeps its ending. A new one gets the commonest.
        if len(lines) != len(old_lines):
            usual, by_line = Counter(endings or "\n").most_common(1)[0][0], defaultdict[str, deque[str]](deque)
            for line, ending in zip(old_lines, endings, strict=False):
                by_line[line].append(ending)
            endings = [by_line[line].popleft() if by_line[line] else usual for line in lines[:-1]]
        body = "".join(line + ending for line, ending in zip(lines, [*endings, ""], strict=True))
        # Each U+FFFD turns back into the byte that it stood for, which is only safe if all of them are still there.
        if _BAD_BYTE.search(self._body):
            originals = re.findall("[\ud800-\udfff\ufffd]", self._body)
            if len(originals) != body.count("\ufffd"):
                raise ValueError("a line that would change is not UTF-8; save the file as UTF-8 first")
            left = iter(originals)
            body = re.sub("\ufffd", lambda _: next(left), body)
        start = len(self._whole) - len(self._whole.lstrip(_MARKS))
        whole = self._whole[:start] + body + self._whole[start + len(self._body) :]
        return whole.encode(self.encoding, "toml_escape" if self.encoding == "cp1252" else self._errors)


def _escaped(error: UnicodeError) -> str:
    """Spell the characters that Windows-1252 cannot hold as TOML's own escapes."""
    assert isinstance(error, UnicodeEncodeError)
    codes = map(ord, error.object[error.start : error.end])
    return "".join(f"\\u{code:04X}" if code <= 0xFFFF else f"\\U{code:08X}" for code in codes)
