"""A story's scripts by id, each compiled when it is first asked for."""

from collections.abc import Iterable, Iterator, Mapping

from duelkit.campaign.story.compiler import SceneScript, ScriptCompiler
from duelkit.engine.base.errors import dotted


class Scripts(Mapping[str, SceneScript]):
    def __init__(self, hand: ScriptCompiler, texts: Iterable[tuple[str, tuple[str, ...]]]) -> None:
        self._hand = hand
        self._texts = {dotted(path): (text, *path) for text, path in texts if text}
        self._compiled: dict[str, SceneScript] = {}

    def compile_all(self) -> None:
        """Which reports their mistakes."""
        self._compiled = dict(self)

    def __getitem__(self, name: str) -> SceneScript:
        if name not in self._compiled:
            self._compiled[name] = self._hand.compile(*self._texts[name])
        return self._compiled[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._texts)

    def __len__(self) -> int:
        return len(self._texts)
