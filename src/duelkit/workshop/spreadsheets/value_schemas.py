"""Looks up in a pack's JSON Schema what kinds of value a key may have, so that a cell can be read to suit it."""

from collections.abc import Iterator

from pydantic.json_schema import JsonSchemaValue

from duelkit.engine.base.errors import KeyPath
from duelkit.engine.base.schema import ID_PATTERN


class SchemaIndex:
    """Answers questions about a pack's JSON Schema.

    A key may allow several kinds of value, such as a number or a formula. So an answer is a list of *alternatives*:
    plain schemas, with no `$ref` or `anyOf` left at their top.
    """

    def __init__(self, schema: JsonSchemaValue) -> None:
        self._schema = schema

    def alternatives_at(self, table: str, path: KeyPath) -> list[JsonSchemaValue]:
        """List what may be at a path within any definition of a table. It is empty if there can be no such key."""
        definition_schema = self._schema["properties"][table]["additionalProperties"]
        alternatives = list(self._resolve(definition_schema))
        for key in path:
            alternatives = self._alternatives_under(alternatives, key)
        return alternatives

    def item_alternatives(self, list_schemas: list[JsonSchemaValue]) -> list[JsonSchemaValue]:
        """List what may be an item of any of these lists."""
        alternatives: list[JsonSchemaValue] = []
        for list_schema in list_schemas:
            alternatives += self._resolve(list_schema.get("items", {}))
        return alternatives

    def definition_keys(self, table: str) -> list[str]:
        """List the top-level keys that a definition in this table may have."""
        keys: list[str] = []
        for alternative in self.alternatives_at(table, ()):
            keys += alternative.get("properties", ())
        return keys

    def _resolve(self, schema: JsonSchemaValue) -> Iterator[JsonSchemaValue]:
        """Yield the alternatives that a schema stands for."""
        if "$ref" in schema:
            model_name = schema["$ref"].rpartition("/")[2]
            yield from self._resolve(self._schema["$defs"][model_name])
        elif "anyOf" in schema:
            for option in schema["anyOf"]:
                yield from self._resolve(option)
        else:
            yield schema

    def _alternatives_under(self, parents: list[JsonSchemaValue], key: str | int) -> list[JsonSchemaValue]:
        """List what may be under a key or an index of any of these alternatives."""
        # Each is kept once, since every effect leads to every other and the list would multiply at each level.
        by_identity: dict[int, JsonSchemaValue] = {}
        for parent in parents:
            if child := _child_schema(parent, key):
                by_identity |= {id(alternative): alternative for alternative in self._resolve(child)}
        return list(by_identity.values())


def of_type(alternatives: list[JsonSchemaValue], *json_types: str) -> list[JsonSchemaValue]:
    """Select the alternatives that allow any of these JSON types, such as `"string"`."""
    return [schema for schema in alternatives if not _types_of(schema).isdisjoint(json_types)]


def is_id_or_keyword(schema: JsonSchemaValue) -> bool:
    """Whether a string's schema allows only an id or one of a few fixed words, as opposed to free text."""
    return "enum" in schema or schema.get("pattern") == ID_PATTERN


def _types_of(schema: JsonSchemaValue) -> set[str]:
    """Return the JSON types that a schema allows, of which it may name one or list several."""
    types = schema.get("type", [])
    return {types} if isinstance(types, str) else set(types)


def _child_schema(parent: JsonSchemaValue, key: str | int) -> JsonSchemaValue | None:
    """Return the schema of a table's key or of a list's item, or None if there can be no such thing."""
    if isinstance(key, str):
        child = parent.get("properties", {}).get(key) or parent.get("additionalProperties")
    else:
        tuple_items = parent.get("prefixItems") or [None]  # a list of fixed length, whose items are all alike
        child = parent.get("items") or tuple_items[0]
    return child if isinstance(child, dict) else None  # `additionalProperties` may be just true or false
