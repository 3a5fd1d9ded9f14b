"""Writes the reference in docs/ from the schema and the glossary. With --gaps, lists the glossary's gaps and spares."""

import dataclasses
import json
import re
import sys
from pathlib import Path
from typing import get_args

import duelkit
from duelkit.campaign.definitions import Endless, Loot, Partner, Speech
from duelkit.campaign.story.scope import RUN_FUNCTIONS, RUN_NAMES
from duelkit.engine.base import events
from duelkit.engine.base.formulas import FUNCTIONS
from duelkit.engine.base.schema import Named, keys_of
from duelkit.engine.base.selectors import SHORT_FORMS, Selector
from duelkit.engine.compiler.attributes import built_in_parts
from duelkit.engine.compiler.scopes import battle_scopes
from duelkit.engine.definitions.content import Evolution, Form, Modifier, Moment, Occasion, Trigger
from duelkit.engine.definitions.rulebook import CardRules
from duelkit.engine.definitions.scenarios import Member, Side
from duelkit.engine.effects import VERBS, Effect
from duelkit.engine.mechanics.modifiers import QUANTITIES
from duelkit.packs.loader import MANY_TABLES, SINGLE_TABLES
from duelkit.packs.presentation import Voice
from duelkit.workshop.schema import glossary, pack_schema

DOCS = Path(__file__).parent.parent / "docs"
PARTS = {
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
# Each page, with its title and its tables and parts of tables.
TOPICS = {
    "rules": ("The pack and its rules", ["pack", "rules", CardRules, "attack", "stats", "pools", "types", "chart"]),
    "fighters": ("Units and scenarios", ["units", Evolution, "scenarios", Side, Member]),
    "actions": ("Actions and selectors", ["actions", Occasion, "groups"]),
    "effects": ("Effects", []),
    "traits": ("Traits, modifiers and triggers", ["traits", Form, Modifier, Trigger]),
    "formulas": ("Formulas", []),
    "campaigns": (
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
    "presentation": ("Looks, words and music", ["look", "text", "tunes", Voice]),
    "balance": ("Balance targets", ["balance", "targets"]),
    "events": ("Events", []),
}
# Where the schema's type would mislead.
KINDS = dict.fromkeys(
    ("if", "requires", "while", "where", "immune_if", "absorbs_if", "formula", "level_formula"), "formula"
)
KINDS |= dict.fromkeys(("Target.min", "Target.max"), "number or percentage")
KINDS |= {"Pool.max": "number or stat", "unit_fields": "table", "action_fields": "table", "style": "word"}
KINDS |= dict.fromkeys(("use", "add_card", "action"), "action or formula")
KINDS |= dict.fromkeys(("scene", "script", "Encounter.won", "lost"), "script")
KINDS |= {"position": "two numbers", "floors": "list of id or table", "only_if": "table of formula"}
KINDS |= {"upgrade": "table or id", "Wording.lost": "text"}
DEFINITIONS = pack_schema()["$defs"]
INDEX = duelkit.load("monsters").rules.index
SCOPES = battle_scopes(INDEX)
used, missing = set(), []


def look_up(section, key):
    used.add((section, key))
    if key not in glossary().get(section, {}):
        missing.append(f"{section}.{key}")
    return " ".join(glossary().get(section, {}).get(key, "").split())


def explain(model, key):
    owner = next((kind for kind in model.__mro__ if key in glossary().get(kind.__name__, {})), model)
    return look_up((model if key == "_" else owner).__name__, key)


def kind_of(schema):
    if "$ref" in schema:
        return schema["$ref"].rpartition("/")[2].lower()
    if "anyOf" in schema:
        return "effect" if len(schema["anyOf"]) > 2 else kind_of(schema["anyOf"][0])
    if "enum" in schema:
        return ", ".join(f"`{word}`" for word in schema["enum"])
    match schema["type"]:
        case "array":
            return f"list of {kind_of(schema['items'])}"
        case "object":
            return f"table of {kind_of(schema['additionalProperties'])}"
        case "string":
            return "colour" if "#" in schema.get("pattern", "") else "id" if "pattern" in schema else "text"
        case ["number", "string"]:
            return "number or formula"
        case list():
            return "formula or table"
    return {"integer": "whole number", "boolean": "true or false"}.get(schema["type"], "number")


def table(header, rows):
    lines = (header, ["---"] * len(header), *rows)
    return "\n".join("| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |" for line in lines)


def keys_table(model, keys, source=None):
    schema = DEFINITIONS[(source or model).__name__]
    properties = schema.get("anyOf", [schema])[-1]["properties"]
    required = {field.alias or name for name, field in model.model_fields.items() if field.is_required()}
    rows = []
    for key in keys:
        default = f"`{json.dumps(properties[key]['default'])}`" if "default" in properties[key] else ""
        rows.append(
            (
                f"`{key}`",
                KINDS.get(f"{model.__name__}.{key}") or KINDS.get(key) or kind_of(properties[key]),
                "required" if key in required else default,
                explain(model, key),
            )
        )
    return table(("key", "value", "default", "meaning"), rows)


def section(title, model, shared=Named):
    keys = [key for key in keys_of(model) if not (issubclass(model, shared) and key in keys_of(shared))]
    return [f"## {title}", explain(model, "_"), *([keys_table(model, keys)] if keys else [])]


def words(section, names, heading):
    return [
        look_up(section, "_"),
        table((heading, "meaning"), [(f"`{name}`", look_up(section, name)) for name in names]),
    ]


def event_rows():
    for kind, event in events.KINDS.items():
        yield f"`{kind}`", ", ".join(f"`{field.name}`" for field in dataclasses.fields(event)), look_up("events", kind)


def part(name):
    if name == "chart":
        return ["## `[chart]`", look_up("tables", "chart")]
    if name in PARTS:
        return section(PARTS[name], name)
    return (
        section(f"`[{name}]`", SINGLE_TABLES[name])
        if name in SINGLE_TABLES
        else section(f"`[{name}.ID]`", MANY_TABLES[name])
    )


def topics():
    found = {topic: [line for name in names for line in part(name)] for topic, (_, names) in TOPICS.items()}
    found["actions"] += [
        "## Selectors",
        *words("selectors", SHORT_FORMS, "word"),
        *section("A selector in full", Selector),
    ]
    found["effects"] += [explain(Effect, "_"), keys_table(Effect, keys_of(Effect), VERBS["do"])]
    for verb, model in VERBS.items():
        found["effects"] += section(f"`{verb}`", model, shared=Effect)
    found["traits"] += ["## What modifiers change", *words("quantities", QUANTITIES, "name")]
    found["traits"] += ["## What triggers wait for", *words("moments", get_args(Moment), "moment")]
    names = {name: term for scope in SCOPES.values() for name, term in scope.names.items()}
    found["formulas"] += words("names", list(dict.fromkeys([*names, *RUN_NAMES])), "name")
    found["formulas"] += ["## A fighter's parts", *words("fighter_parts", built_in_parts("", INDEX), "name")]
    found["formulas"] += ["## An action's parts", *words("action_parts", names["action"].members, "name")]
    found["formulas"] += [
        "## Functions",
        *words("functions", [*FUNCTIONS, *SCOPES["action"].functions, *RUN_FUNCTIONS], "function"),
    ]
    found["events"] += [look_up("events", "_"), table(("kind", "fields", "meaning"), event_rows())]
    return found


def pages():
    """By their paths in docs/."""
    found, rows = {}, []
    for topic, parts in topics().items():
        title = TOPICS[topic][0]
        found[f"reference/{topic}.md"] = [f"# {title}", "Part of [the reference](../reference.md).", *parts]
        rows.append((f"[{title}](reference/{topic}.md)", ", ".join(line[3:] for line in parts if line[:3] == "## ")))
    found["reference.md"] = [
        "# Reference",
        table(("page", "covers"), rows),
        "## Every table",
        look_up("tables", "_"),
        keys_table(Named, ["name", "description"], MANY_TABLES["groups"]),
        "## What a pack cannot say",
        "\n".join(f"- {line}" for line in re.split(r"(?<=\.) ", look_up("tables", "cannot"))),
    ]
    return {name: "\n\n".join(parts) + "\n" for name, parts in found.items()}


def gaps():
    pages()
    placed = [name for _, names in TOPICS.values() for name in names]
    missing.extend(f"a page for {name}" for name in (*SINGLE_TABLES, *MANY_TABLES, *PARTS) if name not in placed)
    spare = [
        f"{section}.{key}" for section, entries in glossary().items() for key in entries if (section, key) not in used
    ]
    return [f"missing: {name}" for name in dict.fromkeys(missing)] + [f"spare: {name}" for name in spare]


if __name__ == "__main__":
    if "--gaps" in sys.argv:
        print("\n".join(gaps()))
    else:
        (DOCS / "reference").mkdir(exist_ok=True)
        for name, text in pages().items():
            (DOCS / name).write_text(text, encoding="utf-8", newline="\n")
