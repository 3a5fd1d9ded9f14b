from duelkit.packs.sources import Source


def sound_file(source: Source | None, folder: str, name: str) -> tuple[Source, str] | None:
    return None
