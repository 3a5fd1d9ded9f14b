"""The checks that need a whole pack. The engine and the campaign check their own definitions as they compile them."""

from duelkit.agents import HUMAN, agent_name_problem
from duelkit.agents.registry import orders_problem
from duelkit.engine.base.errors import KeyPath, Problem, unknown_name_message
from duelkit.engine.compiler.checker import Checker
from duelkit.packs.pack import Pack
from duelkit.packs.presentation import STYLES
from duelkit.packs.read.key_paths import RawTables


def check_pack(pack: Pack, tables: RawTables, problems: list[Problem]) -> None:
    """Check a pack that has just been assembled from `tables`, and add its mistakes to `problems`."""
    # A plugin may have fights of its own for a balance target to name.
    names = {**pack.world.names, "fought encounter": pack.plugin.fight_names(pack)}
    checker = pack.rules.checker(problems, names)
    if not tables.get("scenarios"):
        checker.report("a pack needs at least one scenario, written [scenarios.some_id]", "scenarios")
    _check_styles(pack, checker)
    _check_scenario_agents(pack, checker)
    _check_target_agents(pack, checker)
    _check_balance_tables(pack, checker)
    pack.plugin.check(pack, checker)


def _check_styles(pack: Pack, checker: Checker) -> None:
    """Report each `style` that names no visual effect."""
    rulebook = pack.rules.book
    for table, definitions in (("actions", rulebook.actions), ("types", rulebook.types), ("traits", rulebook.traits)):
        for definition_id, definition in definitions.items():
            if definition.style and definition.style not in STYLES:
                checker.report(unknown_name_message("style", definition.style, STYLES), table, definition_id, "style")


def _check_scenario_agents(pack: Pack, checker: Checker) -> None:
    """Check the agent in each seat of each scenario."""
    for scenario_id, scenario in pack.scenarios.items():
        for side_index, side in enumerate(scenario.sides):
            for seat, agent in enumerate(side.agents):
                path = ("scenarios", scenario_id, "sides", side_index, "agents", seat)
                if fault := agent_name_problem(agent, HUMAN):
                    checker.report(fault, *path)
                else:
                    _check_orders(pack, checker, agent, path)


def _check_target_agents(pack: Pack, checker: Checker) -> None:
    """Check the orders of each balance target's agents. `Target.check` reports an agent that is unknown."""
    for target_id, target in pack.targets.items():
        for key, agents in target.agent_lists.items():
            for seat, agent in enumerate(agents):
                if not agent_name_problem(agent):
                    _check_orders(pack, checker, agent, ("targets", target_id, key, seat))


def _check_orders(pack: Pack, checker: Checker, agent: str, path: KeyPath) -> None:
    """Report an order that names nothing in the pack. Orders follow an agent's name, as in `greedy+poison-potion`."""
    has_orders = "+" in agent or "-" in agent
    if not has_orders:  # most have none, and a large pack's ids are slow to list
        return
    if fault := orders_problem(agent, pack.orderable_ids):
        checker.report(fault, *path)


def _check_balance_tables(pack: Pack, checker: Checker) -> None:
    """Check `[balance]` and `[targets]`."""
    with checker.at("balance"):
        pack.balance_settings.check(checker)
    for target_id, target in pack.targets.items():
        with checker.at("targets", target_id):
            target.check(checker)
