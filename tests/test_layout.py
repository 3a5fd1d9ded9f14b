"""Rules about the shape of the code base that `lint-imports` cannot check."""

from graphlib import TopologicalSorter

import grimp
from support import ROOT

SOURCE = ROOT / "src" / "duelkit"
TESTS = ROOT / "tests"


def test_no_imports_outside_the_engine_form_a_cycle():
    graph = grimp.build_graph("duelkit", cache_dir=None)
    modules = {module for module in graph.modules if not module.startswith("duelkit.engine")}
    imports = {module: graph.find_modules_directly_imported_by(module) & modules for module in modules}
    sorted_modules = list(TopologicalSorter(imports).static_order())  # raises `CycleError` if there is a cycle
    assert len(sorted_modules) == len(modules)


def test_every_folder_of_tests_mirrors_a_folder_of_the_source():
    test_folders = {path.parent.relative_to(TESTS) for path in TESTS.rglob("test_*.py")}
    unmatched_folders = [folder for folder in test_folders if not (SOURCE / folder).is_dir()]
    assert unmatched_folders == []
