"""Badges: the short coloured labels that show traits and types beside a fighter or a menu item."""

from collections.abc import Mapping
from typing import NamedTuple

from duelkit.engine.definitions.content import Trait
from duelkit.packs import Pack
from duelkit.support.language import tr

NEUTRAL_COLOR = "#565d91"
GOOD_COLOR = "#2c8a57"
_BAD_COLOR = "#b8453c"


class Badge(NamedTuple):
    """A short coloured label beside a fighter or a menu item, such as a type or a status."""

    text: str
    color: str = NEUTRAL_COLOR


def trait_badges(pack: Pack, stacks_by_trait: Mapping[str, float]) -> tuple[Badge, ...]:
    """Return a badge for each of these traits, except those whose badge the pack has set to be empty."""
    badges = []
    for trait_id, stacks in stacks_by_trait.items():
        trait = pack.traits[trait_id]
        text = trait.name if trait.badge is None else trait.badge
        if text:
            badges.append(_trait_badge(trait, text, stacks))
    return tuple(badges)


def _trait_badge(trait: Trait, text: str, stacks: float) -> Badge:
    if is_stage(trait):
        usual_color = GOOD_COLOR if stacks > 0 else _BAD_COLOR
        return Badge(f"{text} {stacks:+g}", trait.color or usual_color)
    if stacks > 1:
        text = f"{text} x{stacks:g}"
    return Badge(text, trait.color or NEUTRAL_COLOR)


def is_stage(trait: Trait) -> bool:
    """Whether a trait can be raised and lowered past zero, like "Attack +2", instead of being gained and lost."""
    return trait.min_stacks < 0


def charted_fields(pack: Pack, unit_id: str) -> list[str]:
    """Return those values of a unit's own fields, such as a star sign, that the pack's matchup chart has a row for."""
    values = pack.rules.unit_fields[unit_id].values()
    return [value for value in values if isinstance(value, str) and value in pack.rules.book.chart]


def unit_badges(pack: Pack, unit_id: str) -> tuple[Badge, ...]:
    """Return badges for what decides a unit's matchups: its fields that are in the chart, or else its types."""
    if charted_values := charted_fields(pack, unit_id):
        return tuple(Badge(tr(value.title())) for value in charted_values)
    rulebook = pack.rules.book
    unit_types = [rulebook.types[type_id] for type_id in rulebook.units[unit_id].types]
    return tuple(Badge(unit_type.name, unit_type.color or NEUTRAL_COLOR) for unit_type in unit_types)
