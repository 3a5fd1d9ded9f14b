"""Small pieces of text that several layers write."""

import re
from collections.abc import Iterable, Mapping

BLANK = re.compile(r"\{(\w+)\}('s\b)?")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def possessive(name: str) -> str:
    pronouns = {"you": "Your", "us": "Our", "we": "Our", "me": "My", "i": "My", "them": "Their", "they": "Their"}
    return pronouns.get(name.lower(), f"{name}'s")


def fill(template: str, values: Mapping[str, object]) -> str:
    """Plain substitution: unlike `str.format`, a template can reach nothing but these values."""

    def filled(blank: re.Match[str]) -> str:
        if blank[1] not in values:
            return blank[0]
        return possessive(str(values[blank[1]])) if blank[2] else str(values[blank[1]])

    return BLANK.sub(filled, template)


def dressed(art: str, gear: Iterable[str]) -> str:
    """The name of a picture with the gear that it wears, which a rig may show."""
    return "+".join([art, *sorted(gear)])


def undressed(art: str) -> tuple[str, frozenset[str]]:
    name, *gear = art.split("+")
    return name, frozenset(gear)
