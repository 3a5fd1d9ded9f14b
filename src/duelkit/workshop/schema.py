"""The JSON Schema of a pack's files, for editors. Its descriptions come from `glossary.toml`."""

import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue, models_json_schema

from duelkit.campaign.definitions import Loot, Scene, Speech
from duelkit.engine.base.schema import ID_PATTERN, Definition
from duelkit.engine.base.selectors import SHORT_FORMS, Selector
from duelkit.engine.definitions.content import Action, Unit
from duelkit.engine.definitions.rulebook import AttackRules, Variable
from duelkit.engine.definitions.scenarios import Member
from duelkit.engine.effects import VERBS
from duelkit.packs import Pack
from duelkit.packs.loader import MANY_TABLES, SINGLE_TABLES
from duelkit.packs.plugins.scripts import verbs_of

SCHEMA_FILE = "duelkit.schema.json"
_SHORT_FORMS: dict[type, JsonSchemaValue] = {
    Selector: {"enum": list(SHORT_FORMS), "type": "string"},
    Member: {"type": "string", "pattern": ID_PATTERN},
    Loot: {"type": "string", "pattern": ID_PATTERN},
    Speech: {"type": "string"},
    Scene: {"type": "string"},
    Variable: {"type": ["number", "boolean"]},
}
_PLAIN: dict[str, JsonSchemaValue] = {
    "check_number": {"type": "number"},
    "_check_amount": {"type": ["number", "string"]},
    "_check_bound": {"type": ["number", "string"]},
    "_check_field": {"type": ["number", "boolean", "string", "array"]},
}


@cache
def glossary() -> dict[str, dict[str, str]]:
    return tomllib.loads((Path(__file__).parent / "glossary.toml").read_text(encoding="utf-8"))


def meaning(model: type, key: str) -> str:
    return next((found[key] for kind in model.__mro__ if key in (found := glossary().get(kind.__name__, {}))), "")


def _reference(model: type) -> JsonSchemaValue:
    return {"$ref": f"#/$defs/{model.__name__}"}


def _validator(schema: Any) -> str:
    return getattr(schema["function"]["function"], "__name__", "")


class _Generator(GenerateJsonSchema):
    """Tells pydantic what our own validators accept."""

    def function_plain_schema(self, schema: Any) -> JsonSchemaValue:
        return dict(_PLAIN.get(_validator(schema), {}))

    def function_after_schema(self, schema: Any) -> JsonSchemaValue:
        inner = self.generate_inner(schema["schema"])
        return {**inner, "pattern": ID_PATTERN} if _validator(schema) == "check_id" else inner

    def function_before_schema(self, schema: Any) -> JsonSchemaValue:
        if _validator(schema) == "_read_effect":
            return {"anyOf": [{"effect": verb} for verb in VERBS]}
        inner = self.generate_inner(schema["schema"])
        if _validator(schema) == "_weighted":
            return {"anyOf": [inner, {"type": "string"}]}
        return {"anyOf": [inner, inner["items"]]}  # a list of one may go without its brackets

    def nullable_schema(self, schema: Any) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"])  # TOML has no null

    def default_schema(self, schema: Any) -> JsonSchemaValue:
        inner, default = self.generate_inner(schema["schema"]), schema.get("default")
        is_worth_saying = isinstance(default, str | int | float) and default not in ("", float("inf"), float("-inf"))
        return {**inner, "default": default} if is_worth_saying else inner

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def model_schema(self, schema: Any) -> JsonSchemaValue:
        model, table = schema["cls"], super().model_schema(schema)
        table["properties"].pop("id", None)
        table["required"] = [key for key in table.get("required", ()) if key != "id"]
        table["description"] = meaning(model, "_") or table.get("description", "")
        table.setdefault("additionalProperties", False)
        for key, entry in table["properties"].items():
            if text := meaning(model, key):
                entry["description"] = text
        return {"anyOf": [_SHORT_FORMS[model], table]} if model in _SHORT_FORMS else table

    def sort(self, value: JsonSchemaValue, parent_key: str | None = None) -> JsonSchemaValue:
        return value


def _with_effects(node: Any) -> Any:
    if isinstance(node, list):
        return [_with_effects(item) for item in node]
    if not isinstance(node, dict):
        return node
    if node.keys() == {"effect"}:
        return _reference(VERBS[node["effect"]])
    return {key: _with_effects(value) for key, value in node.items()}


def _field(default: object) -> JsonSchemaValue:
    if isinstance(default, tuple):
        return {"enum": list(default), "type": "string"}
    return {"type": "string" if isinstance(default, str) else "boolean" if isinstance(default, bool) else "number"}


def pack_schema(pack: Pack | None = None) -> dict[str, Any]:
    """With a pack, it knows that pack's own tables, fields and effects too."""
    many: Mapping[str, type[Definition]] = {**MANY_TABLES, **(pack.plugin.tables if pack else {})}
    with verbs_of(list(pack.scripts) if pack else []):
        models = [*SINGLE_TABLES.values(), *many.values(), *VERBS.values()]
        _, found = models_json_schema([(model, "validation") for model in models], schema_generator=_Generator)
        definitions = _with_effects(found["$defs"])
    for model in (*SINGLE_TABLES.values(), *many.values()):
        table = definitions[model.__name__].get("anyOf", [definitions[model.__name__]])[-1]
        table.pop("required")  # a pack that extends another states only what differs
    damage = definitions[AttackRules.__name__]["properties"]["damage"]
    damage["type"] = ["object", "number", "string"]
    upgrade = definitions[Action.__name__]["properties"]["upgrade"]
    upgrade["anyOf"] = [{key: upgrade.pop(key) for key in ("type", "pattern")}, _reference(Action)]
    if pack:
        for model, fields in ((Unit, pack.rules.ruleset.unit_fields), (Action, pack.rules.ruleset.action_fields)):
            definitions[model.__name__]["properties"] |= {name: _field(default) for name, default in fields.items()}
    by_id = {"type": "object", "propertyNames": {"pattern": ID_PATTERN}}
    row = {"type": "object", "additionalProperties": {"type": "number", "minimum": 0}}
    tables = {name: _reference(model) for name, model in SINGLE_TABLES.items()}
    tables |= {name: {**by_id, "additionalProperties": _reference(model)} for name, model in many.items()}
    tables["chart"] = {"type": "object", "additionalProperties": row, "description": glossary()["tables"]["chart"]}
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "A duelkit pack",
        "type": "object",
        "properties": tables,
        "additionalProperties": pack is None,  # a plugin may add tables
        "$defs": definitions,
    }
