"""Makes every file of a game's site, in memory.

Each file that the page loads has a hash of its content in its path, so no cache can serve a stale one. Only the page
itself and its service worker have fixed names.
"""

import base64
import hashlib
import html
import json
from collections.abc import Collection
from pathlib import Path
from string import Template
from typing import TypedDict

from duelkit.packs import Pack, installed_games, load
from duelkit.packs.assets.media import BUILT_IN_FONT, BUILT_IN_FONT_LICENCE, find_font
from duelkit.packs.presentation import Look
from duelkit.publishing import payload
from duelkit.publishing.archives import Files, compress, hash_files, read_folder
from duelkit.publishing.runtime import PYODIDE_VERSION, Runtime
from duelkit.ui.draw.artwork import DIM_TINT, sprite_artwork
from duelkit.ui.draw.canvas import STILL_POSE
from duelkit.ui.draw.rigs import FEET_SHARE
from duelkit.ui.flows.saving import storage_name
from duelkit.ui.web.pictures import adapt_for_browser

_PAGE_FOLDER = payload.PACKAGE_FOLDER / "ui" / "web" / "page"
_BOOT_SCRIPT = "boot.js"  # it is set into the page itself
_SERVICE_WORKER = "offline.js"  # it must be at the top of the site, to control all of it
_HASH_LENGTH = 10
_MAX_ICON_BYTES = 200_000  # the icon is set into the page too
_LICENCE_NOTICE = f"""This game is made with duelkit, and runs on the following. Their licences are in this folder.

Pyodide {PYODIDE_VERSION}, unchanged: Mozilla Public License 2.0. Its source is at https://github.com/pyodide/pyodide
  It is built with Emscripten (MIT licence), from https://github.com/emscripten-core/emscripten
Python, as bytecode and without some of its standard library: Python Software Foundation License
pydantic and the other Python libraries named here: each under its own licence
The font Rubik: SIL Open Font License
"""


class _Download(TypedDict):
    """Where a large file is in the site, and its size in bytes."""

    path: str
    size: int


class _SiteConfig(TypedDict):
    """What the page's scripts are told about their site. `SiteConfig` in `page/types.d.ts` explains each key."""

    downloads: dict[str, _Download]
    pyodideFolder: str
    scriptFolder: str
    storageName: str
    pack: str
    allowCode: bool
    feetShare: float
    dimTint: tuple[int, int, int]
    isPixelArt: bool
    pyodideLockInfo: object


def build_site(pack: Pack | None, runtime: Runtime, unusable: Collection[str] = ()) -> Files:
    """Return the site for a pack, or with none, for the arcade. `unusable` names the pack's files to leave out.

    The page comes last, so that while a site is being written it is never there before the files that it needs.
    """
    packs = [pack] if pack else _built_in_packs()
    assets: Files = {}
    downloads: dict[str, _Download] = {}
    for name, content in _large_files(pack, packs, runtime, unusable).items():
        path = f"data/{_hashed_name(name, {name: content})}.dat"
        assets[path] = content
        downloads[name] = {"path": path, "size": len(content)}
    pyodide_folder = _add_hashed_folder(assets, "runtime", _pyodide_scripts(runtime))
    script_folder = _add_hashed_folder(assets, "page", _page_scripts())

    config: _SiteConfig = {
        "downloads": downloads,
        "pyodideFolder": pyodide_folder,
        "scriptFolder": script_folder,
        "storageName": storage_name(pack) if pack else "arcade",
        "pack": payload.address_in_page(pack) if pack else "",
        "allowCode": pack is not None and pack.has_code,
        "feetShare": FEET_SHARE,
        "dimTint": DIM_TINT,
        "isPixelArt": bool(pack and pack.look.pixel_art),
        "pyodideLockInfo": json.loads((runtime.pyodide_folder / "pyodide-lock.json").read_bytes())["info"],
    }
    page = _render_page(pack, config, icon_url=_icon_url(packs[-1]))
    return {
        **assets,
        **_licences(runtime),
        ".nojekyll": b"",  # so that GitHub Pages serves the files as they are
        _SERVICE_WORKER: _service_worker(page, list(assets)),
        "index.html": page,
    }


def _built_in_packs() -> list[Pack]:
    """Load the games that come with duelkit, and none that another package has installed."""
    games = sorted(installed_games().items())
    return [load(name) for name, entry_point in games if entry_point.module.startswith("duelkit.")]


def _hashed_name(stem: str, files: Files) -> str:
    """Return a name that changes whenever these files do, so that a browser can cache them for ever."""
    return f"{stem}-{hash_files(files)[:_HASH_LENGTH]}"


def _add_hashed_folder(site: Files, stem: str, files: Files) -> str:
    """Add files to a site, in a folder that is named by their hash. Return the folder's path, which ends in a slash."""
    folder = f"{_hashed_name(stem, files)}/"
    for name, content in files.items():
        site[folder + name] = content
    return folder


def _large_files(pack: Pack | None, packs: list[Pack], runtime: Runtime, unusable: Collection[str]) -> Files:
    """Return the compressed files that the page downloads behind its progress bar, by the names that it knows.

    `pack` is the site's one game, or None for the arcade. `packs` are all those that the site can play.
    """
    return {
        "wasm": compress((runtime.pyodide_folder / "pyodide.asm.wasm").read_bytes()),
        "stdlib": payload.stdlib_archive(runtime, packs),
        "libraries": payload.libraries_archive(runtime, packs),
        "game": payload.game_archive(runtime, packs, unusable),
        "font": compress(BUILT_IN_FONT.read_bytes()),
        "packFont": compress(_pack_font(pack, unusable)),
        "tunes": payload.tunes_file(packs),
    }


def _pack_font(pack: Pack | None, unusable: Collection[str]) -> bytes:
    """Return the content of a pack's own font, which is empty if it has none that can be used."""
    file = find_font(pack.source if pack else None)
    if file is None:
        return b""
    source, name = file
    return b"" if name in unusable else source.read(name)


def _pyodide_scripts(runtime: Runtime) -> Files:
    """Return Pyodide's modules, renamed to `.js`, since some servers do not know that `.mjs` is JavaScript."""
    return {f"{stem}.js": (runtime.pyodide_folder / f"{stem}.mjs").read_bytes() for stem in ("pyodide", "pyodide.asm")}


def _page_scripts() -> Files:
    """Return the modules that the page and its workers import."""
    paths = sorted(_PAGE_FOLDER.glob("*.js"))
    return {path.name: path.read_bytes() for path in paths if path.name not in (_BOOT_SCRIPT, _SERVICE_WORKER)}


def _icon_art(pack: Pack) -> str:
    """Return the picture that stands for a game: the middle one of its title screen, or else its first unit's."""
    stars = pack.look.stars
    if stars:
        return stars[(len(stars) - 1) // 2]
    first_unit = next(iter(pack.units.values()))
    return first_unit.art or first_unit.id


def _icon_url(pack: Pack) -> str:
    """Return a game's icon as a `data:` URL, from which an SVG can run no script even if it is opened by itself."""
    candidates = sprite_artwork(pack.source, _icon_art(pack), STILL_POSE, optional=False)
    small_enough = next(artwork for artwork in candidates if len(artwork.content) <= _MAX_ICON_BYTES)
    icon = adapt_for_browser(small_enough)
    media_type = "image/svg+xml" if icon.is_svg else "image/png"
    return f"data:{media_type};base64,{base64.b64encode(icon.content).decode()}"


def _render_page(pack: Pack | None, config: _SiteConfig, icon_url: str) -> bytes:
    """Fill in the template of `index.html`."""
    look = pack.look if pack else Look()
    boot_script = (_PAGE_FOLDER / _BOOT_SCRIPT).read_text("utf-8")
    # The page's content security policy allows that one inline script, by its hash.
    boot_hash = base64.b64encode(hashlib.sha256(boot_script.encode()).digest()).decode()
    page = Template((_PAGE_FOLDER / "index.html").read_text("utf-8")).substitute(
        title=html.escape(pack.name if pack else "duelkit"),
        description=html.escape(pack.description if pack else "Turn-based battle games."),
        icon=html.escape(icon_url),
        panel=html.escape(look.panel),
        accent=html.escape(look.accent),
        style=(_PAGE_FOLDER / "style.css").read_text("utf-8"),
        config=json.dumps(config).replace("<", "\\u003c"),  # so that nothing in it can close its script element
        boot=boot_script,
        boot_hash=f"sha256-{boot_hash}",
    )
    return page.encode(errors="replace")


def _service_worker(page: bytes, asset_paths: list[str]) -> bytes:
    """Return the service worker's script, after a line that gives it the page and the files to keep offline."""
    settings = json.dumps({"PAGE": page.decode(), "FILES": asset_paths})
    return f"Object.assign(self, {settings});\n".encode() + (_PAGE_FOLDER / _SERVICE_WORKER).read_bytes()


def _licences(runtime: Runtime) -> Files:
    """Return the `licences` folder, which has the licence of everything that is shipped with the game."""
    licences = {
        "README.txt": _LICENCE_NOTICE.encode(),
        **read_folder(Path(__file__).parent / "licences"),
        "rubik.txt": BUILT_IN_FONT_LICENCE.read_bytes(),
    }
    for dist_info in sorted(runtime.libraries_folder.glob("*.dist-info")):
        library, _, _version = dist_info.name.partition("-")
        for path in sorted(dist_info.rglob("LICEN[CS]E*")):
            licences[f"{library}.txt"] = path.read_bytes()
    return {f"licences/{name}": content for name, content in licences.items()}
