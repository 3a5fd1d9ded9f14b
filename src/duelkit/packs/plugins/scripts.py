"""A pack's own `plugin.py`: new effects, and classes for its definitions."""

import hashlib
import sys
from collections.abc import Iterable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from types import ModuleType
from typing import TypeVar

from duelkit.engine.base.errors import PackError, Problem, fault_in_code
from duelkit.engine.base.schema import id_of_class
from duelkit.engine.definitions.content import Action
from duelkit.engine.effects import Effect
from duelkit.engine.effects.effect import knowing

T = TypeVar("T")


@dataclass(frozen=True)
class Script:
    """Python source that can be sent to a process that has none of our files."""

    name: str
    file: str
    text: str

    @classmethod
    def of_pack(cls, file: str, text: str) -> "Script":
        return cls(f"duelkit_plugin_{hashlib.sha256(text.encode()).hexdigest()[:16]}", file, text)

    def run(self) -> ModuleType:
        """As a module, once in each process. Its effects stay out of other packs."""
        with verbs_of([]):  # which also keeps other threads from seeing the module half made
            if getattr(sys.modules.get(self.name), "__script__", None) != self.text:
                module = sys.modules[self.name] = ModuleType(self.name)
                vars(module).update(__file__=self.file, __script__=self.text)
                try:
                    exec(compile(self.text, self.file, "exec"), vars(module))
                except Exception as error:
                    del sys.modules[self.name]
                    raise PackError([fault_in_code(error)]) from None
            return sys.modules[self.name]

    def _classes(self, base: type[T]) -> list[type[T]]:
        kinds = (value for value in vars(self.run()).values() if isinstance(value, type))
        return [kind for kind in kinds if issubclass(kind, base) and kind.__module__ == self.name]

    def effect_classes(self) -> dict[str, type[Effect]]:
        kinds = [kind for kind in self._classes(Effect) if "verb" in vars(kind) or not kind.__subclasses__()]
        for kind in kinds:
            verb = getattr(kind, "verb", None)
            if verb not in kind.model_fields or (kind.perform, kind.compile) == (Effect.perform, Effect.compile):
                message = f"the effect {kind.__name__} needs a `verb`, a field of that name, and a `perform` method"
                raise PackError([Problem((), message, self.file)])
        return {kind.verb: kind for kind in kinds}

    def action_classes(self) -> dict[str, type[Action]]:
        """Each by the id that its name spells."""
        return {id_of_class(kind): kind for kind in self._classes(Action)}


def own_verbs(scripts: Iterable[Script]) -> dict[str, type[Effect]]:
    return {verb: kind for script in scripts for verb, kind in script.effect_classes().items()}


def verbs_of(scripts: list[Script]) -> AbstractContextManager[None]:
    return knowing(own_verbs(scripts))
