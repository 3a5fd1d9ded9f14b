"""Lists and replaces the texts of a pack that a player sees.

Both are done by the same walk over the pack's definitions, so a catalogue holds exactly what gets translated.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import fields, replace
from typing import Any, NamedTuple

from duelkit.campaign.definitions import Storybook
from duelkit.campaign.world import World
from duelkit.engine.base.errors import KeyPath
from duelkit.engine.base.schema import Definition, FrozenTable
from duelkit.engine.compiler.rules import CompiledRules
from duelkit.engine.definitions.rulebook import Pool, Rulebook
from duelkit.packs.pack import Pack
from duelkit.packs.presentation import Wording
from duelkit.packs.scene_steps import scene_texts

_Translator = Callable[[str, KeyPath], str]  # is given a text and where it is, and returns the text to put there

# The fields that a player reads, in any definition that has them. A definition lists others in `also_shown`.
_SHOWN_FIELDS = frozenset(
    {"name", "description", "refusal", "badge", "singular", "opening", "hero", "announce", "book", "text", "say"}
)
_TABLES_WITH_UNSHOWN_NAMES = ("scenes", "variables")
_NON_TABLE_FIELDS = ("cast", "name", "verbs")  # of a `Rulebook` or a `Storybook`


class _TranslatedParts(NamedTuple):
    """The parts of a pack that hold texts, after translation and before the rules are compiled again."""

    name: str
    description: str
    storybook: Storybook
    rulebook: Rulebook
    plugin_tables: Mapping[str, Mapping[str, Any]]
    wording: Wording


def translated_pack(pack: Pack, translate: Callable[[str], str]) -> Pack:
    """Return a pack with the same rules, in which every text that a player sees has been through `translate`.

    Scenes' scripts are left as they are, since their lines are translated as they are spoken.
    """
    parts = _translate_parts(pack, lambda text, _path: translate(text))
    rules = CompiledRules(replace(parts.rulebook, is_translated=True))
    # The scripts still call their speakers by the original names.
    storybook = replace(parts.storybook, cast=pack.world.cast)
    return replace(
        pack,
        name=parts.name,
        description=parts.description,
        world=World(rules, storybook),
        plugin_tables=parts.plugin_tables,
        text=parts.wording,
        original=pack,
    )


def translatable_texts(pack: Pack) -> dict[str, KeyPath]:
    """Return every text that a player sees, with the path of the first key that holds it.

    The scenes come first, in the order that they are read.
    """
    paths: dict[str, KeyPath] = {}

    def record(text: str, path: KeyPath) -> str:
        paths.setdefault(text, path)
        return text

    for scene_text in scene_texts(pack.world):
        record(scene_text.text, scene_text.path)
    _translate_parts(pack, record)
    for label, path in _field_choice_labels(pack):
        record(label, path)
    return paths


def _field_choice_labels(pack: Pack) -> Iterator[tuple[str, KeyPath]]:
    """Yield the label and the path of each choice of a pack's own fields, as in `category = ["physical", "status"]`."""
    ruleset = pack.rules.ruleset
    for key, declared_fields in (("unit_fields", ruleset.unit_fields), ("action_fields", ruleset.action_fields)):
        for field_name, declaration in declared_fields.items():
            if isinstance(declaration, tuple):
                for choice in declaration:
                    yield choice.title(), ("rules", key, field_name)


def _translate_parts(pack: Pack, translate: _Translator) -> _TranslatedParts:
    """Pass each shown text outside the scenes through `translate`, in the order that a catalogue lists them."""
    storybook = pack.world.storybook
    rulebook = pack.rules.book
    return _TranslatedParts(
        name=_translate_value(pack.name, ("pack", "name"), translate, is_shown=True),
        description=_translate_value(pack.description, ("pack", "description"), translate, is_shown=True),
        storybook=replace(storybook, **_translate_tables(storybook, translate)),
        rulebook=replace(rulebook, **_translate_tables(rulebook, translate)),
        plugin_tables=_translate_value(pack.plugin_tables, (), translate),
        wording=_translate_value(pack.text, ("text",), translate),
    )


def _translate_tables(book: Rulebook | Storybook, translate: _Translator) -> dict[str, Any]:
    """Translate each of a book's tables, and return them by the names of their fields."""
    names = [field.name for field in fields(book) if field.name not in _NON_TABLE_FIELDS]
    return {name: _translate_value(getattr(book, name), (name,), translate) for name in names}


def _translate_value(value: Any, path: KeyPath, translate: _Translator, *, is_shown: bool = False) -> Any:
    """Return a value of any shape with its shown texts translated. `is_shown` says whether a player reads its field."""
    if isinstance(value, str):
        return translate(value, path) if is_shown and value else value
    if isinstance(value, Definition):
        return _translate_definition(value, path, translate)
    if isinstance(value, Mapping):
        table = {key: _translate_value(item, (*path, key), translate, is_shown=is_shown) for key, item in value.items()}
        return FrozenTable(table) if isinstance(value, FrozenTable) else table
    if isinstance(value, tuple):
        return tuple(
            _translate_value(item, (*path, index), translate, is_shown=is_shown) for index, item in enumerate(value)
        )
    return value


def _translate_definition(definition: Definition, path: KeyPath, translate: _Translator) -> Definition:
    """Return a translated copy of a definition, or the very same object if nothing in it changes."""
    shown_fields = _shown_fields(definition, table=path[0])
    changes: dict[str, object] = {}
    for field_name in type(definition).model_fields:
        old = getattr(definition, field_name)
        new = _translate_value(old, (*path, field_name), translate, is_shown=field_name in shown_fields)
        if new is not old and new != old:
            changes[field_name] = new
    if isinstance(definition, Pool) and _has_derived_singular(definition):
        # The rule that derives "Ring" from "Rings" is English, so a translation has to state its singular.
        singular = definition.name_for(1)
        translated_singular = translate(singular, (*path, "singular"))
        if translated_singular != singular:
            changes["singular"] = translated_singular
    return _copy_with(definition, changes) if changes else definition


def _shown_fields(definition: Definition, table: str | int) -> set[str]:
    """Return the names of the fields that a player reads, in a definition from this table."""
    field_names = type(definition).model_fields
    if isinstance(definition, Wording):
        return set(field_names)
    shown = {*_SHOWN_FIELDS, *definition.also_shown}
    if table in _TABLES_WITH_UNSHOWN_NAMES:
        shown -= {"name", "description"}
    if "say" in field_names:  # beside `say`, `who` is a speaker's name; in a selector it is one of a few fixed words
        shown.add("who")
    return shown


def _has_derived_singular(pool: Pool) -> bool:
    """Whether a pool has a name for one of it that is not written, and differs from its plural name."""
    return not pool.singular and pool.name_for(1) != pool.name


def _copy_with(definition: Definition, changes: Mapping[str, object]) -> Definition:
    """Copy a frozen definition with some of its fields changed, and without validating it again."""
    changed = definition.model_copy()
    vars(changed).update(changes)
    changed.model_fields_set.update(changes)
    return changed
