"""Small pieces of text that several layers build: counts, filled-in templates and the names of pictures."""

import re
from collections.abc import Iterable, Mapping

# A blank in a template, such as `{user}` or `{user}'s`. The groups are its name and the possessive ending, if any.
BLANK_PATTERN = re.compile(r"\{(\w+)\}('s\b)?")

_POSSESSIVE_PRONOUNS = {
    "you": "Your",
    "us": "Our",
    "we": "Our",
    "me": "My",
    "i": "My",
    "them": "Their",
    "they": "Their",
}
_GEAR_SEPARATOR = "+"


def format_count(count: int, noun: str) -> str:
    """A number with a regular English noun after it, as in "1 battle" or "2,000 battles"."""
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def possessive(name: str) -> str:
    """The possessive form of a name or a pronoun: "Ada's", but "Your" for a side that is called "You"."""
    return _POSSESSIVE_PRONOUNS.get(name.lower(), f"{name}'s")


def fill_blanks(template: str, values: Mapping[str, object]) -> str:
    """Replace a template's blanks with their values. A blank that has no value is left as it is written.

    Unlike with `str.format`, a template can reach nothing but these values, so it is safe to take one from a pack.
    """

    def fill_blank(blank: re.Match[str]) -> str:
        name, possessive_ending = blank.groups()
        if name not in values:
            return blank.group()
        text = str(values[name])
        return possessive(text) if possessive_ending else text

    return BLANK_PATTERN.sub(fill_blank, template)


def art_with_gear(art: str, gear: Iterable[str]) -> str:
    """The name of a picture together with the gear that it wears, as in "knight+axe+helmet". A rig may show it."""
    return _GEAR_SEPARATOR.join([art, *sorted(gear)])


def split_art_and_gear(art: str) -> tuple[str, frozenset[str]]:
    """Split a name such as "knight+axe+helmet" into the picture's own name and its gear."""
    name, *gear = art.split(_GEAR_SEPARATOR)
    return name, frozenset(gear)
