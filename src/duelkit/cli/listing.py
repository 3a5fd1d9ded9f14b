from typing import Annotated, Any

import typer

from duelkit.cli import common
from duelkit.engine.base.errors import PackError
from duelkit.packs import Pack, installed_games, load
from duelkit.packs.loader import peek
from duelkit.packs.read.sources import user_folder, user_packs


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


def _summary(name: str, address: str) -> dict[str, Any]:
    try:
        manifest, _ = peek(address)
    except PackError:
        return {"id": name, "name": name, "description": f"It has a mistake; see `duelkit check {name}`."}
    return {"id": name, "name": manifest.name or name, "description": manifest.description}


def command(
    pack: Annotated[str | None, typer.Argument(metavar="[PACK]", help="Default: list the packs.")] = None,
    json: common.JsonOption = False,
    allow_code: common.CodeOption = False,
) -> None:
    """List the packs, or a pack's units, actions, traits and scenarios."""
    if pack is None:
        addresses = {name: name for name in sorted(installed_games())}
        addresses |= {name: str(path) for name, path in user_packs().items() if name not in addresses}
        contents = {"packs": [_summary(name, address) for name, address in addresses.items()]}
    else:
        contents = _contents(load(pack, allow_code))
    if json:
        common.print_json(contents)
        return
    for title, rows in contents.items():
        common.print_table([(row["id"], row["name"], row["description"]) for row in rows], title.title())
    if pack is None:
        common.say(f"\nPacks that you put in {user_folder()} appear here and in the arcade.")
