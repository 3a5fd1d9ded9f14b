"""The shape of the code base, where `lint-imports` cannot hold it."""

from graphlib import TopologicalSorter

import grimp
from support import ROOT

SOURCE = ROOT / "src" / "duelkit"


def test_only_the_engine_has_a_circle_of_imports():
    graph = grimp.build_graph("duelkit", cache_dir=None)
    outside = {module for module in graph.modules if not module.startswith("duelkit.engine")}
    imports = {module: graph.find_modules_directly_imported_by(module) & outside for module in outside}
    assert len(list(TopologicalSorter(imports).static_order())) == len(outside)


def test_the_tests_mirror_the_source():
    folders = {path.parent.relative_to(ROOT / "tests") for path in (ROOT / "tests").rglob("test_*.py")}
    assert [folder for folder in folders if not (SOURCE / folder).is_dir()] == []
