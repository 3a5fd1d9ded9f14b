"""Runs a pack's own `plugin.py`, and collects the effect classes and action classes that it defines."""

import hashlib
import sys
from collections.abc import Iterable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from types import ModuleType
from typing import Self, TypeVar

from duelkit.engine.base.errors import PackError, Problem, problem_from_exception
from duelkit.engine.base.schema import id_of_class
from duelkit.engine.definitions.content import Action
from duelkit.engine.effects import Effect
from duelkit.engine.effects.effect import registered_effects

T = TypeVar("T")


@dataclass(frozen=True)
class PythonScript:
    """The source of a Python module, which can be sent to a process that has none of this machine's files."""

    name: str  # of the module
    file: str  # for tracebacks and messages
    text: str

    @classmethod
    def from_plugin_file(cls, file: str, text: str) -> Self:
        """Make the script for a pack's `plugin.py`. It is named by its content, so two packs' modules cannot clash."""
        digest = hashlib.sha256(text.encode()).hexdigest()[:16]
        return cls(name=f"duelkit_plugin_{digest}", file=file, text=text)

    def run(self) -> ModuleType:
        """Import the script as a module, once in each process. Raises `PackError` if its code raises anything."""
        # An effect class registers itself as it is defined. This block forgets those again, so that they stay out of
        # other packs. It also holds a lock, which keeps other threads from seeing the module half made.
        with effects_registered([]):
            imported_text = getattr(sys.modules.get(self.name), "__script__", None)
            if imported_text != self.text:
                self._execute()
            return sys.modules[self.name]

    def effect_classes(self) -> dict[str, type[Effect]]:
        """Return the effects that the script defines, by verb. Raises `PackError` if one is incomplete."""
        effects = {}
        for cls in self._subclasses_of(Effect):
            is_only_a_base = "verb" not in vars(cls) and bool(cls.__subclasses__())
            if is_only_a_base:
                continue
            if not _is_complete_effect(cls):
                message = f"the effect {cls.__name__} needs a `verb`, a field of that name, and a `perform` method"
                raise PackError([Problem((), message, self.file)])
            effects[cls.verb] = cls
        return effects

    def action_classes(self) -> dict[str, type[Action]]:
        """Return the actions that the script defines, by the id that each name spells: `IceBeam` is `ice_beam`."""
        return {id_of_class(cls): cls for cls in self._subclasses_of(Action)}

    def _execute(self) -> None:
        """Run the code in a new module, which stays in `sys.modules` only if all goes well."""
        module = ModuleType(self.name)
        vars(module).update(__file__=self.file, __script__=self.text)
        sys.modules[self.name] = module
        try:
            exec(compile(self.text, self.file, "exec"), vars(module))
        except Exception as error:
            del sys.modules[self.name]
            raise PackError([problem_from_exception(error)]) from None

    def _subclasses_of(self, base: type[T]) -> list[type[T]]:
        """List the subclasses of `base` that the script defines, as opposed to those that it imports."""
        classes = [value for value in vars(self.run()).values() if isinstance(value, type)]
        own_classes = [cls for cls in classes if cls.__module__ == self.name]
        return [cls for cls in own_classes if issubclass(cls, base)]


def _is_complete_effect(cls: type[Effect]) -> bool:
    """Whether an effect class has a verb, a field of that name, and something to do."""
    has_verb_field = getattr(cls, "verb", None) in cls.model_fields
    has_behaviour = cls.perform is not Effect.perform or cls.compile is not Effect.compile
    return has_verb_field and has_behaviour


def custom_effects(scripts: Iterable[PythonScript]) -> dict[str, type[Effect]]:
    """Return the effects that these scripts define, by verb. Of two with the same verb, the later wins."""
    effects: dict[str, type[Effect]] = {}
    for script in scripts:
        effects |= script.effect_classes()
    return effects


def effects_registered(scripts: Iterable[PythonScript]) -> AbstractContextManager[None]:
    """Return a context in which the effects of these scripts can be written in TOML, like the built-in ones."""
    return registered_effects(custom_effects(scripts))
