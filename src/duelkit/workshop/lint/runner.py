"""Runs the checkers on a pack, and gives each problem that they find its file and line."""

from collections.abc import Callable, Iterator

from duelkit.engine.base.errors import Problem
from duelkit.packs import Pack
from duelkit.packs.read.documents import Documents
from duelkit.workshop.lint.context import Decoder, LintContext
from duelkit.workshop.lint.files import check_encodings, check_unread_files
from duelkit.workshop.lint.formula_cycles import check_self_feeding_traits, check_traits_in_combination
from duelkit.workshop.lint.media import check_media_files, check_svg_features, check_translations
from duelkit.workshop.lint.missing_assets import check_missing_pictures, check_missing_scene_assets
from duelkit.workshop.lint.random_walks import check_scenes
from duelkit.workshop.lint.smoke_test import check_battles
from duelkit.workshop.lint.story import check_story
from duelkit.workshop.lint.unused import check_unused_definitions
from duelkit.workshop.lint.values import check_ineffective_rules, check_odd_numbers

LintChecker = Callable[[LintContext], Iterator[Problem]]

# Each checker is listed by the kind of its warnings, in words that can follow "and 12 more".
_WARNING_CHECKERS: dict[str, LintChecker] = {
    "of files that are not UTF-8": check_encodings,
    "of unused definitions": check_unused_definitions,
    "of mistakes in the story": check_story,
    "of odd numbers": check_odd_numbers,
    "of rules that may not do what is meant": check_ineffective_rules,
    "of formulas that feed each other": check_traits_in_combination,
    "of missing pictures": check_missing_pictures,
    "of pictures that will not be drawn as meant": check_svg_features,
    "of files that cannot be used": check_media_files,
    "of faulty translations": check_translations,
    "of missing sounds": check_missing_scene_assets,
    "of files that are not read": check_unread_files,
}


def find_errors(pack: Pack, documents: Documents) -> list[Problem]:
    """Find the mistakes that let a pack load, but would spoil its play."""
    context = LintContext(pack, documents)
    cycles = list(check_self_feeding_traits(context))
    failures = list(check_battles(context))
    if not failures:  # a walk through the story starts battles too, and would only meet the same failure again
        failures = list(check_scenes(context))
    return [documents.with_location(problem) for problem in (*cycles, *failures)]


def find_warnings(pack: Pack, documents: Documents, decode: Decoder | None = None) -> dict[str, list[Problem]]:
    """Find what a pack's designer probably does not mean, and return the warnings by kind, in the order of the files.

    The checkers look at the pack's own files, and not at those of a pack that it extends.
    """
    context = LintContext(pack, documents, decode)
    warnings = {}
    for kind, check in _WARNING_CHECKERS.items():
        located = [documents.with_location(problem) for problem in check(context)]
        warnings[kind] = sorted(located, key=lambda problem: (problem.file, problem.line))
    return warnings
