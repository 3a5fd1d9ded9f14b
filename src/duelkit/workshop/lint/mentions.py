"""Finds the ids that a piece of a pack may refer to.

It goes by the raw data and not by a schema, since formulas, scripts and a plugin's tables name things too. So it may
take a word for a reference that is none, which at worst hides a warning.
"""

import re
from collections.abc import Iterator

from duelkit.packs.read.key_paths import TomlValue

_WORD = re.compile(r"[a-z][a-z0-9_]*")
# The keys that hold prose, or the name of a picture or a tune, and so refer to no definition.
_PROSE_KEYS = frozenset(
    {
        "after",
        "art",
        "backdrop",
        "badge",
        "before",
        "defeat",
        "description",
        "intro",
        "name",
        "opening",
        "refusal",
        "say",
        "style",
        "text",
        "tune",
        "victory",
    }
)


def mentioned_words(data: TomlValue, *, include_keys: bool = True) -> Iterator[str]:
    """Yield every word in raw data that could be an id. A key can be one too, as in `cost = { mana = 2 }`."""
    if isinstance(data, str):
        yield from _WORD.findall(data)
    elif isinstance(data, list):
        for item in data:
            yield from mentioned_words(item, include_keys=include_keys)
    elif isinstance(data, dict):
        for key, value in data.items():
            if key in _PROSE_KEYS:
                continue
            if include_keys:
                yield key
            yield from mentioned_words(value, include_keys=include_keys)
