from typing import Annotated, Any

import typer

from duelkit.cli import common
from duelkit.packs import Pack, installed_games, load


def _contents(pack: Pack) -> dict[str, list[dict[str, Any]]]:
    rules = pack.rules
    contents: dict[str, list[dict[str, Any]]] = {}
    for table in ("units", "actions", "traits", "scenarios"):
        contents[table] = [
            {"id": item.id, "name": item.name, "description": item.description, **item.to_json()}
            for item in getattr(pack, table).values()
        ]
    for unit in contents["units"]:
        definition = pack.units[unit["id"]]
        known = definition.known_actions(definition.level or rules.ruleset.default_level, rules.ruleset.max_actions)
        unit |= {**rules.unit_fields[unit["id"]], "types": definition.types, "tags": definition.tags, "actions": known}
    for action in contents["actions"]:
        action |= rules.actions[action["id"]].fields
    return contents


def command(
    pack: Annotated[str | None, typer.Argument(metavar="[PACK]", help="Default: list the packs.")] = None,
    json: common.JsonOption = False,
    allow_code: common.CodeOption = False,
) -> None:
    """List the packs, or a pack's units, actions, traits and scenarios."""
    if pack is None:
        packs = map(load, sorted(installed_games()))
        contents = {"packs": [{"id": game.id, "name": game.name, "description": game.description} for game in packs]}
    else:
        contents = _contents(load(pack, allow_code))
    if json:
        common.print_json(contents)
        return
    for title, rows in contents.items():
        common.print_table([(row["id"], row["name"], row["description"]) for row in rows], title.title())
