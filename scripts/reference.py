"""Writes the reference in docs/, from the pack's schema and the explanations in `workshop/glossary.toml`.

With --gaps it writes nothing, and lists the entries that the glossary lacks or has no use for.
"""

import dataclasses
import json
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, get_args

import duelkit
from duelkit.campaign.definitions import Endless, Loot, Partner, Speech
from duelkit.campaign.story.scope import RUN_FUNCTIONS, RUN_NAMES
from duelkit.engine.base import events
from duelkit.engine.base.formulas import BUILT_IN_FUNCTIONS, Term
from duelkit.engine.base.schema import Definition, Named, keys_of
from duelkit.engine.base.selectors import SHORT_FORMS, Selector
from duelkit.engine.compiler.attributes import built_in_attributes
from duelkit.engine.compiler.scopes import battle_scopes
from duelkit.engine.definitions.content import Evolution, Form, Modifier, Moment, Occasion, Trigger
from duelkit.engine.definitions.rulebook import CardRules
from duelkit.engine.definitions.scenarios import Member, Side
from duelkit.engine.effects import EFFECTS_BY_VERB, Effect
from duelkit.engine.mechanics.modifiers import QUANTITIES
from duelkit.packs.loader import KEYED_TABLES, SINGLE_TABLES
from duelkit.packs.music import Voice
from duelkit.workshop.schema import glossary, pack_schema

DOCS = Path(__file__).parent.parent / "docs"
INTRODUCTION_KEY = "_"  # in a section of the glossary, the entry that introduces it

JsonSchema = Mapping[str, Any]
# A top-level table of a pack, by its name, or a table that is written inside another, by its model.
PackTable = str | type[Definition]

NESTED_TABLE_TITLES: dict[type[Definition], str] = {
    Side: "A side",
    Member: "A member",
    Modifier: "A modifier",
    Trigger: "A trigger",
    Occasion: "An occasion",
    Form: "A form",
    Evolution: "An evolution",
    CardRules: "Cards",
    Speech: "Speech: a plain line",
    Loot: "Loot",
    Endless: "Endless play",
    Partner: "A partner",
    Voice: "A voice",
}


class Page(NamedTuple):
    """One page of the reference. `ReferenceWriter` adds whatever it has after its tables."""

    title: str
    tables: Sequence[PackTable] = ()


PAGES = {
    "rules": Page("The pack and its rules", ["pack", "rules", CardRules, "attack", "stats", "pools", "types", "chart"]),
    "fighters": Page("Units and scenarios", ["units", Evolution, "scenarios", Side, Member]),
    "actions": Page("Actions and selectors", ["actions", Occasion, "groups"]),
    "effects": Page("Effects"),
    "traits": Page("Traits, modifiers and triggers", ["traits", Form, Modifier, Trigger]),
    "formulas": Page("Formulas"),
    "campaigns": Page(
        "Campaigns",
        [
            "campaign",
            "encounters",
            "variables",
            "scenes",
            "speakers",
            "endings",
            "tiers",
            "rewards",
            Speech,
            Loot,
            Endless,
            Partner,
        ],
    ),
    "presentation": Page("Looks, words and music", ["look", "text", "tunes", Voice]),
    "balance": Page("Balance targets", ["balance", "targets"]),
    "events": Page("Events"),
}

# How to describe a key's value where the schema's type would mislead. `Model.key` comes before a bare key.
VALUE_DESCRIPTIONS = {
    "if": "formula",
    "requires": "formula",
    "while": "formula",
    "where": "formula",
    "immune_if": "formula",
    "absorbs_if": "formula",
    "formula": "formula",
    "level_formula": "formula",
    "only_if": "table of formula",
    "use": "action or formula",
    "add_card": "action or formula",
    "action": "action or formula",
    "scene": "script",
    "script": "script",
    "lost": "script",
    "unit_fields": "table",
    "action_fields": "table",
    "style": "word",
    "position": "two numbers",
    "floors": "list of id or table",
    "upgrade": "table or id",
    "Encounter.won": "script",
    "Pool.max": "number or stat",
    "Target.min": "number or percentage",
    "Target.max": "number or percentage",
    "Wording.lost": "text",
}


class TrackedGlossary:
    """The glossary, with a record of which entries have been asked for."""

    def __init__(self) -> None:
        self._sections = glossary()
        self._requested: list[tuple[str, str]] = []  # each as a section and a key

    def look_up(self, section: str, key: str = INTRODUCTION_KEY) -> str:
        """An entry's text on one line, or "" if there is no such entry."""
        self._requested.append((section, key))
        text = self._sections.get(section, {}).get(key, "")
        return " ".join(text.split())

    def explain_key(self, model: type[Definition], key: str) -> str:
        """The entry for one of a model's keys. An inherited key may be explained in a base class's section."""
        for owner in model.__mro__:
            if self._has_entry(owner.__name__, key):
                return self.look_up(owner.__name__, key)
        return self.look_up(model.__name__, key)  # which records that it is missing

    def missing_entries(self) -> list[str]:
        """The entries that were asked for and do not exist."""
        requested = dict.fromkeys(self._requested)
        return [f"{section}.{key}" for section, key in requested if not self._has_entry(section, key)]

    def unused_entries(self) -> list[str]:
        """The entries that exist and were never asked for."""
        unused = []
        for section, entries in self._sections.items():
            unused += [f"{section}.{key}" for key in entries if (section, key) not in self._requested]
        return unused

    def _has_entry(self, section: str, key: str) -> bool:
        return key in self._sections.get(section, {})


def describe_type(schema: JsonSchema) -> str:
    """A few words for the values that a schema allows, such as "list of id"."""
    if "$ref" in schema:
        return str(schema["$ref"]).rpartition("/")[2].lower()
    if "anyOf" in schema:
        # Two alternatives are two ways to write one thing. Only an effect has more, with one for each verb.
        alternatives = schema["anyOf"]
        return "effect" if len(alternatives) > 2 else describe_type(alternatives[0])
    if "enum" in schema:
        return ", ".join(f"`{word}`" for word in schema["enum"])
    match schema["type"]:
        case "array":
            return f"list of {describe_type(schema['items'])}"
        case "object":
            return f"table of {describe_type(schema['additionalProperties'])}"
        case "string":
            return describe_string_type(schema)
        case "integer":
            return "whole number"
        case "boolean":
            return "true or false"
        case ["number", "string"]:
            return "number or formula"
        case list():
            return "formula or table"
        case _:
            return "number"


def describe_string_type(schema: JsonSchema) -> str:
    """A word for a kind of string. Only colours and ids must match a pattern."""
    if "pattern" not in schema:
        return "text"
    return "colour" if "#" in schema["pattern"] else "id"


def describe_value(model: type[Definition], key: str, schema: JsonSchema) -> str:
    """A few words for the values that one of a model's keys takes."""
    for name in (f"{model.__name__}.{key}", key):
        if name in VALUE_DESCRIPTIONS:
            return VALUE_DESCRIPTIONS[name]
    return describe_type(schema)


def describe_default(model: type[Definition], key: str, schema: JsonSchema) -> str:
    """The default of one of a model's keys, or "required", or "" if the schema gives no default."""
    required_keys = [field.alias or name for name, field in model.model_fields.items() if field.is_required()]
    if key in required_keys:
        return "required"
    if "default" in schema:
        return f"`{json.dumps(schema['default'])}`"
    return ""


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Lay out a table in Markdown."""
    rule = ["---"] * len(header)
    lines = []
    for row in (header, rule, *rows):
        cells = [cell.replace("|", "\\|") for cell in row]
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines)


def join_blocks(blocks: Iterable[str]) -> str:
    """A page's text from its blocks."""
    return "\n\n".join(blocks) + "\n"


class ReferenceWriter:
    """Makes the reference's pages out of *blocks*: headings, paragraphs and tables in Markdown."""

    def __init__(self) -> None:
        self.glossary = TrackedGlossary()
        self._model_schemas: Mapping[str, JsonSchema] = pack_schema()["$defs"]

    def pages(self) -> dict[str, str]:
        """The text of every page, by its path in docs/."""
        pages = {}
        contents_rows = []
        for name, page in PAGES.items():
            path = f"reference/{name}.md"
            blocks = self._page_body(name)
            pages[path] = join_blocks([f"# {page.title}", "Part of [the reference](../reference.md).", *blocks])
            headings = [block.removeprefix("## ") for block in blocks if block.startswith("## ")]
            contents_rows.append((f"[{page.title}]({path})", ", ".join(headings)))
        pages["reference.md"] = join_blocks(self._front_page(contents_rows))
        return pages

    def _front_page(self, contents_rows: Iterable[Sequence[str]]) -> list[str]:
        """The table of contents, the keys that every table has, and the limits of what a pack can say."""
        limits = re.split(r"(?<=\.) ", self.glossary.look_up("tables", "cannot"))  # one a sentence
        return [
            "# Reference",
            markdown_table(("page", "covers"), contents_rows),
            "## Every table",
            self.glossary.look_up("tables"),
            self._keys_table(Named, ["name", "description"], schema_model=KEYED_TABLES["groups"]),
            "## What a pack cannot say",
            "\n".join(f"- {limit}" for limit in limits),
        ]

    def _page_body(self, name: str) -> list[str]:
        """A section for each of a page's tables, and then whatever else the page explains."""
        blocks = []
        for table in PAGES[name].tables:
            blocks += self._table_section(table)
        further_sections = {
            "actions": self._selectors,
            "effects": self._effects,
            "traits": self._quantities_and_moments,
            "formulas": self._formulas,
            "events": self._events,
        }
        if name in further_sections:
            blocks += further_sections[name]()
        return blocks

    def _table_section(self, table: PackTable) -> list[str]:
        if not isinstance(table, str):
            return self._model_section(NESTED_TABLE_TITLES[table], table)
        if table == "chart":  # it has no model, since its keys are the pack's own types
            return ["## `[chart]`", self.glossary.look_up("tables", "chart")]
        if table in SINGLE_TABLES:
            return self._model_section(f"`[{table}]`", SINGLE_TABLES[table])
        return self._model_section(f"`[{table}.ID]`", KEYED_TABLES[table])

    def _selectors(self) -> list[str]:
        return [
            "## Selectors",
            *self._word_list("selectors", SHORT_FORMS, column="word"),
            *self._model_section("A selector in full", Selector),
        ]

    def _effects(self) -> list[str]:
        blocks = [
            self.glossary.look_up(Effect.__name__),
            self._keys_table(Effect, keys_of(Effect), schema_model=EFFECTS_BY_VERB["do"]),
        ]
        for verb, model in EFFECTS_BY_VERB.items():
            blocks += self._model_section(f"`{verb}`", model, base=Effect)
        return blocks

    def _quantities_and_moments(self) -> list[str]:
        return [
            "## What modifiers change",
            *self._word_list("quantities", QUANTITIES, column="name"),
            "## What triggers wait for",
            *self._word_list("moments", get_args(Moment), column="moment"),
        ]

    def _formulas(self) -> list[str]:
        name_index = duelkit.load("monsters").rules.index  # scopes are made for a pack, but these names are in all
        scopes = battle_scopes(name_index)
        battle_names: dict[str, Term] = {}
        for scope in scopes.values():
            battle_names.update(scope.names)
        all_names = dict.fromkeys([*battle_names, *RUN_NAMES])
        all_functions = [*BUILT_IN_FUNCTIONS, *scopes["action"].functions, *RUN_FUNCTIONS]
        return [
            *self._word_list("names", all_names, column="name"),
            "## A fighter's parts",
            *self._word_list("fighter_parts", built_in_attributes("", name_index), column="name"),
            "## An action's parts",
            *self._word_list("action_parts", battle_names["action"].members, column="name"),
            "## Functions",
            *self._word_list("functions", all_functions, column="function"),
        ]

    def _events(self) -> list[str]:
        rows = []
        for kind, event_class in events.EVENT_CLASSES.items():
            fields = ", ".join(f"`{field.name}`" for field in dataclasses.fields(event_class))
            rows.append((f"`{kind}`", fields, self.glossary.look_up("events", kind)))
        return [self.glossary.look_up("events"), markdown_table(("kind", "fields", "meaning"), rows)]

    def _word_list(self, section: str, words: Iterable[str], column: str) -> list[str]:
        """The introduction to a section of the glossary, and a table of these words from it under a column's title."""
        rows = [(f"`{word}`", self.glossary.look_up(section, word)) for word in words]
        return [self.glossary.look_up(section), markdown_table((column, "meaning"), rows)]

    def _model_section(self, title: str, model: type[Definition], base: type[Definition] = Named) -> list[str]:
        """A model's introduction and its keys. Those that it inherits from `base` are explained once, elsewhere."""
        inherited_keys = keys_of(base) if issubclass(model, base) else ()
        own_keys = [key for key in keys_of(model) if key not in inherited_keys]
        blocks = [f"## {title}", self.glossary.look_up(model.__name__)]
        if own_keys:
            blocks.append(self._keys_table(model, own_keys, schema_model=model))
        return blocks

    def _keys_table(self, model: type[Definition], keys: Iterable[str], schema_model: type[Definition]) -> str:
        """A table of some of a model's keys. A base class has no schema, so a subclass is then the `schema_model`."""
        schema = self._model_schemas[schema_model.__name__]
        if "anyOf" in schema:
            schema = schema["anyOf"][-1]  # the full table, after any short forms
        rows = []
        for key in keys:
            key_schema = schema["properties"][key]
            value = describe_value(model, key, key_schema)
            default = describe_default(model, key, key_schema)
            rows.append((f"`{key}`", value, default, self.glossary.explain_key(model, key)))
        return markdown_table(("key", "value", "default", "meaning"), rows)


def reference_pages() -> dict[str, str]:
    """The text of every page of the reference, by its path in docs/."""
    return ReferenceWriter().pages()


def find_gaps() -> list[str]:
    """A line for each glossary entry that is missing or spare, and for each table that is on no page."""
    writer = ReferenceWriter()
    writer.pages()  # only so that the glossary records what they ask for
    missing = writer.glossary.missing_entries()
    for table in (*SINGLE_TABLES, *KEYED_TABLES, *NESTED_TABLE_TITLES):
        if not any(table in page.tables for page in PAGES.values()):
            missing.append(f"a page for {table}")
    spare = writer.glossary.unused_entries()
    return [f"missing: {name}" for name in missing] + [f"spare: {name}" for name in spare]


def write_reference() -> None:
    """Write every page into docs/."""
    (DOCS / "reference").mkdir(exist_ok=True)
    for path, text in reference_pages().items():
        (DOCS / path).write_text(text, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    if "--gaps" in sys.argv:
        print("\n".join(find_gaps()))
    else:
        write_reference()
