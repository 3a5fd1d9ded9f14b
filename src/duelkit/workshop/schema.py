"""Generates the JSON Schema of a pack's files, which gives editors completion and explains each key.

Pydantic derives most of it from the definitions' classes. The descriptions come from `glossary.toml`.
"""

import math
import tomllib
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue, models_json_schema
from pydantic_core import core_schema

from duelkit.campaign.definitions import Loot, Scene, Speech
from duelkit.engine.base.schema import ID_PATTERN, Definition
from duelkit.engine.base.selectors import SHORT_FORMS, Selector
from duelkit.engine.definitions.content import Action, Unit
from duelkit.engine.definitions.rulebook import AttackRules, Variable
from duelkit.engine.definitions.scenarios import Member
from duelkit.engine.effects import EFFECTS_BY_VERB
from duelkit.packs import Pack
from duelkit.packs.loader import KEYED_TABLES, SINGLE_TABLES
from duelkit.packs.plugins.scripts import effects_registered

SCHEMA_FILE = "duelkit.schema.json"

_ModelSchemas = dict[str, JsonSchemaValue]  # by the name of each model's class: the schema's `$defs`
_ValidatorSchema = (
    core_schema.PlainValidatorFunctionSchema
    | core_schema.AfterValidatorFunctionSchema
    | core_schema.BeforeValidatorFunctionSchema
)

_SUMMARY_KEY = "_"  # in a section of the glossary, the entry that describes the model as a whole
_EFFECT_PLACEHOLDER = "effect"
# What may be written in place of a whole table, for the models that have a short form.
_SHORT_FORM_SCHEMAS: dict[type, JsonSchemaValue] = {
    Selector: {"enum": list(SHORT_FORMS), "type": "string"},
    Member: {"type": "string", "pattern": ID_PATTERN},
    Loot: {"type": "string", "pattern": ID_PATTERN},
    Speech: {"type": "string"},
    Scene: {"type": "string"},
    Variable: {"type": ["number", "boolean"]},
}
# What is accepted by each validator that replaces pydantic's own check, by the name of its function.
_PLAIN_VALIDATOR_SCHEMAS: dict[str, JsonSchemaValue] = {
    "check_number": {"type": "number"},
    "_check_amount": {"type": ["number", "string"]},
    "_check_bound": {"type": ["number", "string"]},
    "_check_field": {"type": ["number", "boolean", "string", "array"]},
}


@cache
def glossary() -> dict[str, dict[str, str]]:
    """Return the explanation of every key, by the name of its model's class and then by the key."""
    text = (Path(__file__).parent / "glossary.toml").read_text(encoding="utf-8")
    return tomllib.loads(text)


def pack_schema(pack: Pack | None = None) -> JsonSchemaValue:
    """Return the schema of any TOML file of a pack. Given a pack, it has that one's own tables, fields and effects."""
    keyed_tables = dict(KEYED_TABLES)
    if pack:
        keyed_tables.update(pack.plugin.tables)
    table_models = [*SINGLE_TABLES.values(), *keyed_tables.values()]

    with effects_registered(pack.plugin_scripts if pack else ()):
        model_schemas = _generate_model_schemas(table_models)
    _make_keys_optional(model_schemas, table_models)
    _allow_other_spellings(model_schemas)
    if pack:
        _add_declared_fields(model_schemas, pack)

    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "A duelkit pack",
        "type": "object",
        "properties": _table_schemas(keyed_tables),
        "additionalProperties": pack is None,  # an unknown pack's plugin may add tables
        "$defs": model_schemas,
    }


class _SchemaGenerator(GenerateJsonSchema):
    """Pydantic's generator, taught what duelkit's own validators accept and how TOML differs from JSON."""

    def function_plain_schema(self, schema: core_schema.PlainValidatorFunctionSchema) -> JsonSchemaValue:
        """Describe a value that one of our functions checks by itself."""
        return dict(_PLAIN_VALIDATOR_SCHEMAS.get(_validator_name(schema), {}))

    def function_after_schema(self, schema: core_schema.AfterValidatorFunctionSchema) -> JsonSchemaValue:
        """Describe a value that one of our functions checks further, such as an id."""
        inner = self.generate_inner(schema["schema"])
        if _validator_name(schema) == "check_id":
            return {**inner, "pattern": ID_PATTERN}
        return inner

    def function_before_schema(self, schema: core_schema.BeforeValidatorFunctionSchema) -> JsonSchemaValue:
        """Describe a value that one of our functions converts first, so that it has more than one form."""
        validator = _validator_name(schema)
        if validator == "_read_effect":
            # Pydantic rejects a reference that it did not make itself, so these are filled in afterwards.
            return {"anyOf": [{_EFFECT_PLACEHOLDER: verb} for verb in EFFECTS_BY_VERB]}
        inner = self.generate_inner(schema["schema"])
        if validator == "_weighted":  # one name may stand for a table of weights
            return {"anyOf": [inner, {"type": "string"}]}
        return {"anyOf": [inner, inner["items"]]}  # a list of one may go without its brackets

    def nullable_schema(self, schema: core_schema.NullableSchema) -> JsonSchemaValue:
        """Describe an optional value without the choice of null, which TOML lacks."""
        return self.generate_inner(schema["schema"])

    def default_schema(self, schema: core_schema.WithDefaultSchema) -> JsonSchemaValue:
        """Describe a value with its default, if that is a plain value that says something."""
        inner = self.generate_inner(schema["schema"])
        default = schema.get("default")
        if isinstance(default, str | int | float) and default not in ("", math.inf, -math.inf):
            return {**inner, "default": default}
        return inner

    def field_title_should_be_set(self, schema: object) -> bool:
        """Give no field a title, which would only repeat its key."""
        return False

    def model_schema(self, schema: core_schema.ModelSchema) -> JsonSchemaValue:
        """Describe a definition's table, with the glossary's explanations and any short form."""
        model = schema["cls"]
        table = super().model_schema(schema)
        # The id is the table's own name, and is never written as a key.
        table["properties"].pop("id", None)
        table["required"] = [key for key in table.get("required", ()) if key != "id"]
        table["description"] = _explanation(model, _SUMMARY_KEY) or table.get("description", "")
        table.setdefault("additionalProperties", False)
        for key, key_schema in table["properties"].items():
            if explanation := _explanation(model, key):
                key_schema["description"] = explanation
        if model in _SHORT_FORM_SCHEMAS:
            return {"anyOf": [_SHORT_FORM_SCHEMAS[model], table]}
        return table

    def sort(self, value: JsonSchemaValue, parent_key: str | None = None) -> JsonSchemaValue:
        """Leave the keys in the order that they are declared."""
        return value


def _validator_name(schema: _ValidatorSchema) -> str:
    return getattr(schema["function"]["function"], "__name__", "")


def _explanation(model: type, key: str) -> str:
    """Look up a key in the glossary, under the model or the nearest of its bases. It is empty if there is no entry."""
    for cls in model.__mro__:
        section = glossary().get(cls.__name__, {})
        if key in section:
            return section[key]
    return ""


def _reference_to(model: type) -> JsonSchemaValue:
    return {"$ref": f"#/$defs/{model.__name__}"}


def _generate_model_schemas(table_models: Iterable[type[Definition]]) -> _ModelSchemas:
    """Generate the schemas of these models, of every registered effect, and of all the models that they use."""
    models = [*table_models, *EFFECTS_BY_VERB.values()]
    _, schema = models_json_schema([(model, "validation") for model in models], schema_generator=_SchemaGenerator)
    return {name: _resolve_effect_placeholders(model_schema) for name, model_schema in schema["$defs"].items()}


def _resolve_effect_placeholders(node: Any) -> Any:
    """Return a copy of any part of a schema, in which each effect's placeholder has become a reference."""
    if isinstance(node, list):
        return [_resolve_effect_placeholders(item) for item in node]
    if not isinstance(node, dict):
        return node
    if node.keys() == {_EFFECT_PLACEHOLDER}:
        verb = node[_EFFECT_PLACEHOLDER]
        return _reference_to(EFFECTS_BY_VERB[verb])
    return {key: _resolve_effect_placeholders(value) for key, value in node.items()}


def _make_keys_optional(model_schemas: _ModelSchemas, table_models: Iterable[type[Definition]]) -> None:
    """Require no key in these tables, since a pack that extends another states only what differs."""
    for model in table_models:
        table = model_schemas[model.__name__]
        if "anyOf" in table:
            _short_form, table = table["anyOf"]
        del table["required"]


def _allow_other_spellings(model_schemas: _ModelSchemas) -> None:
    """Allow the two forms that are converted before validation, which the models therefore do not show."""
    damage = model_schemas[AttackRules.__name__]["properties"]["damage"]
    damage["type"] = ["object", "number", "string"]  # one formula may stand for a table of them

    upgrade = model_schemas[Action.__name__]["properties"]["upgrade"]
    action_id = {"type": upgrade.pop("type"), "pattern": upgrade.pop("pattern")}
    upgrade["anyOf"] = [action_id, _reference_to(Action)]  # the second is an inline upgrade


def _add_declared_fields(model_schemas: _ModelSchemas, pack: Pack) -> None:
    """Add the keys that a pack declares for its own units and actions."""
    ruleset = pack.rules.ruleset
    for model, declared_fields in ((Unit, ruleset.unit_fields), (Action, ruleset.action_fields)):
        properties = model_schemas[model.__name__]["properties"]
        for name, declaration in declared_fields.items():
            properties[name] = _declared_field_schema(declaration)


def _declared_field_schema(declaration: object) -> JsonSchemaValue:
    """Describe one of a pack's own fields, which is declared by its default value or by a list of choices."""
    if isinstance(declaration, tuple):
        return {"enum": list(declaration), "type": "string"}
    if isinstance(declaration, str):
        return {"type": "string"}
    if isinstance(declaration, bool):
        return {"type": "boolean"}
    return {"type": "number"}


def _table_schemas(keyed_tables: Mapping[str, type[Definition]]) -> dict[str, JsonSchemaValue]:
    """Describe each top-level table, by its name."""
    schemas = {table: _reference_to(model) for table, model in SINGLE_TABLES.items()}
    for table, model in keyed_tables.items():
        schemas[table] = {
            "type": "object",
            "propertyNames": {"pattern": ID_PATTERN},
            "additionalProperties": _reference_to(model),
        }
    chart_row = {"type": "object", "additionalProperties": {"type": "number", "minimum": 0}}
    schemas["chart"] = {
        "type": "object",
        "additionalProperties": chart_row,
        "description": glossary()["tables"]["chart"],
    }
    return schemas
