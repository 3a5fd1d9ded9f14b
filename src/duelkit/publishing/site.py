"""Every file of a game's site. All but the page and its service worker are named by their content."""

import base64
import hashlib
import html
import json
from collections.abc import Collection
from pathlib import Path
from string import Template

import fontpkg_rubik

from duelkit.packs import Pack, installed_games, load
from duelkit.packs.assets.media import font_file
from duelkit.packs.presentation import Look
from duelkit.publishing import payload
from duelkit.publishing.archives import Files, files_under, squeezed
from duelkit.publishing.runtime import PYODIDE, Runtime
from duelkit.ui.draw import rigs
from duelkit.ui.draw.artwork import DIM, sprite_artwork
from duelkit.ui.flows.saving import storage_name
from duelkit.ui.web.pictures import for_a_browser

PAGE = payload.PACKAGE / "ui" / "web" / "page"
_LARGEST_ICON = 200_000  # bytes, as it is set into the page
_NOTICE = f"""This game is made with duelkit, and runs on the following. Their licences are in this folder.

Pyodide {PYODIDE}, unchanged: Mozilla Public License 2.0. Its source is at https://github.com/pyodide/pyodide
  It is built with Emscripten (MIT licence), from https://github.com/emscripten-core/emscripten
Python, as bytecode and without some of its standard library: Python Software Foundation License
pydantic and the other Python libraries named here: each under its own licence
The font Rubik: SIL Open Font License
"""


def _digest(files: Files) -> str:
    return hashlib.sha256(b"".join(name.encode() + content for name, content in files.items())).hexdigest()[:10]


def _icon(pack: Pack) -> str:
    """As a data address, in which an SVG can run no script even if it is opened by itself."""
    stars = pack.look.stars or [unit.art or unit.id for unit in pack.units.values()]
    choices = sprite_artwork(
        pack.source, stars[(len(stars) - 1) // 2 if pack.look.stars else 0], "idle0", optional=False
    )
    artwork = for_a_browser(next(found for found in choices if len(found.content) <= _LARGEST_ICON))
    kind = "svg+xml" if artwork.is_svg else "png"
    return f"data:image/{kind};base64,{base64.b64encode(artwork.content).decode()}"


def _licences(runtime: Runtime) -> Files:
    here = Path(__file__).parent / "licences"
    found = {
        "README.txt": _NOTICE.encode(),
        **files_under(here),
        "rubik.txt": (fontpkg_rubik.ROOT / "LICENSE").read_bytes(),
    }
    for path in sorted((runtime.folder / "code" / "libraries").glob("*.dist-info/**/LICEN[CS]E*")):
        library = next(part for part in reversed(path.parts) if part.endswith(".dist-info")).partition("-")[0]
        found[f"{library}.txt"] = path.read_bytes()
    return {f"licences/{name}": content for name, content in found.items()}


def _page(pack: Pack | None, star: Pack, site: dict[str, object]) -> bytes:
    look, boot = pack.look if pack else Look(), (PAGE / "boot.js").read_text("utf-8")
    words = {
        "title": pack.name if pack else "duelkit",
        "description": pack.description if pack else "Turn-based battle games.",
        "icon": _icon(star),
        "panel": look.panel,
        "accent": look.accent,
    }
    page = Template((PAGE / "index.html").read_text("utf-8")).substitute(
        {name: html.escape(text) for name, text in words.items()},
        style=(PAGE / "style.css").read_text("utf-8"),
        site=json.dumps(site).replace("<", "\\u003c"),
        boot=boot,
        boot_hash=f"sha256-{base64.b64encode(hashlib.sha256(boot.encode()).digest()).decode()}",
    )
    return page.encode(errors="replace")


def site_files(pack: Pack | None, runtime: Runtime, unusable: Collection[str] = ()) -> Files:
    """With no pack, the arcade. The page comes last, so that it is never there before what it needs."""
    ours = [name for name, entry in sorted(installed_games().items()) if entry.module.startswith("duelkit.")]
    packs = [pack] if pack else [load(name) for name in ours]
    font = font_file(pack and pack.source)
    large = {
        "wasm": squeezed((runtime.pyodide / "pyodide.asm.wasm").read_bytes()),
        "stdlib": payload.stdlib(runtime, packs),
        "libraries": payload.libraries(runtime, packs),
        "game": payload.game(runtime, packs, unusable),
        "font": squeezed((fontpkg_rubik.ROOT / "files" / "Rubik[wght].ttf").read_bytes()),
        "ownFont": squeezed(font[0].read(font[1]) if font and font[1] not in unusable else b""),
        "tunes": payload.tunes(packs),
    }
    addresses = {name: f"data/{name}-{_digest({name: content})}.dat" for name, content in large.items()}
    files = {addresses[name]: content for name, content in large.items()}
    # As `.js`, since some servers do not know that `.mjs` is JavaScript.
    loaders = {f"{name}.js": (runtime.pyodide / f"{name}.mjs").read_bytes() for name in ("pyodide", "pyodide.asm")}
    scripts = {
        path.name: path.read_bytes() for path in sorted(PAGE.glob("*.js")) if path.stem not in ("boot", "offline")
    }
    site: dict[str, object] = {"files": {name: (addresses[name], len(content)) for name, content in large.items()}}
    for key, group in (("runtime", loaders), ("page", scripts)):
        site[key] = folder = f"{key}-{_digest(group)}/"
        files |= {folder + name: content for name, content in group.items()}
    site |= {"name": storage_name(pack) if pack else "arcade", "pack": payload.address_of(pack) if pack else ""}
    site |= {"allowCode": bool(pack and pack.scripts), "feet": rigs.FEET, "dim": DIM}
    site["crisp"] = bool(pack and pack.look.pixel_art)
    site["lockInfo"] = json.loads((runtime.pyodide / "pyodide-lock.json").read_bytes())["info"]
    page = _page(pack, packs[-1], site)
    settings = f"Object.assign(self, {json.dumps({'PAGE': page.decode(), 'FILES': list(files)})});\n"
    offline = settings.encode() + (PAGE / "offline.js").read_bytes()
    return {**files, **_licences(runtime), ".nojekyll": b"", "offline.js": offline, "index.html": page}
