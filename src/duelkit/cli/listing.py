"""`duelkit list`: lists the packs that can be named, or the definitions in one of them."""

from typing import Annotated, Any

import typer

from duelkit.cli import options
from duelkit.cli.output import print_json, print_line, print_table
from duelkit.engine.base.errors import PackError
from duelkit.engine.base.schema import Named
from duelkit.engine.definitions.content import Action, Unit
from duelkit.packs import Pack, installed_games, load
from duelkit.packs.loader import read_manifest
from duelkit.packs.read.lookup import user_packs, user_packs_folder

# A pack or a definition as JSON: its `id`, `name` and `description`, and then whatever other keys a definition has.
_Entry = dict[str, Any]


def command(
    pack_name: Annotated[str | None, typer.Argument(metavar="[PACK]", help="Default: list the packs.")] = None,
    as_json: options.JsonOption = False,
    allow_code: options.CodeOption = False,
) -> None:
    """List the packs, or a pack's units, actions, traits and scenarios."""
    if pack_name is None:
        sections = {"packs": _pack_entries()}
    else:
        sections = _definition_entries(load(pack_name, allow_code=allow_code))
    if as_json:
        print_json(sections)
        return
    for section, entries in sections.items():
        rows = [(entry["id"], entry["name"], entry["description"]) for entry in entries]
        print_table(rows, section.title())
    if pack_name is None:
        print_line(f"\nPacks that you put in {user_packs_folder()} appear here and in the arcade.")


def _pack_entries() -> list[_Entry]:
    """Describe the installed games, and then those of the user's packs whose names the games have not taken."""
    addresses = {name: name for name in sorted(installed_games())}
    for name, path in user_packs().items():
        addresses.setdefault(name, str(path))
    return [_pack_entry(name, address) for name, address in addresses.items()]


def _pack_entry(name: str, address: str) -> _Entry:
    """Describe a pack from its manifest alone. One that cannot be read is listed all the same."""
    try:
        manifest, _theme = read_manifest(address)
    except PackError:
        return {"id": name, "name": name, "description": f"It has a mistake; see `duelkit check {name}`."}
    return {"id": name, "name": manifest.name or name, "description": manifest.description}


def _definition_entries(pack: Pack) -> dict[str, list[_Entry]]:
    """Describe a pack's main definitions, by table."""
    return {
        "units": [_unit_entry(pack, unit) for unit in pack.units.values()],
        "actions": [_action_entry(pack, action) for action in pack.actions.values()],
        "traits": [_definition_entry(trait) for trait in pack.traits.values()],
        "scenarios": [_definition_entry(scenario) for scenario in pack.scenarios.values()],
    }


def _definition_entry(definition: Named) -> _Entry:
    """Describe a definition by its id, its name, its description, and each key that is not at its default."""
    return {"id": definition.id, "name": definition.name, "description": definition.description, **definition.to_json()}


def _unit_entry(pack: Pack, unit: Unit) -> _Entry:
    """Describe a unit, with all of the pack's own fields and the actions that it knows at its usual level."""
    ruleset = pack.rules.ruleset
    level = unit.level or ruleset.default_level
    return {
        **_definition_entry(unit),
        **pack.rules.unit_fields[unit.id],
        "types": unit.types,
        "tags": unit.tags,
        "actions": unit.known_actions(level, ruleset.max_actions),
    }


def _action_entry(pack: Pack, action: Action) -> _Entry:
    """Describe an action, with all of the pack's own fields."""
    return {**_definition_entry(action), **pack.rules.actions[action.id].fields}
