"""Rigs that the painter rasterises for itself look as the browser would draw them."""

import itertools

import pytest
from browser import serving
from support import ROOT

from duelkit.ui.draw import rigs
from duelkit.ui.draw.artwork import Artwork
from duelkit.ui.web.pictures import adapt_for_browser

MAX_DIFFERENCE = 0.001
COMPARE_WITH_BROWSER = """async (drawings) => {
  const { parseFlatSvg, rasteriseFlatSvg } = await import('./flat-svg.js');
  const SIDE = 160;
  const TOLERANCE = 48;

  function pixelsOnGrey(picture) {
    const context = new OffscreenCanvas(SIDE, SIDE).getContext('2d', { alpha: false });
    context.fillStyle = '#888';
    context.fillRect(0, 0, SIDE, SIDE);
    context.drawImage(picture, 0, 0, SIDE, SIDE);
    return context.getImageData(0, 0, SIDE, SIDE).data;
  }

  async function difference(svg) {
    const root = parseFlatSvg(svg);
    if (!root) return null;
    const image = new Image();
    image.src = URL.createObjectURL(new Blob([svg], { type: 'image/svg+xml' }));
    await image.decode();
    const ours = pixelsOnGrey(rasteriseFlatSvg(root, SIDE));
    const browsers = pixelsOnGrey(image);
    const differing = ours.filter((value, index) => Math.abs(value - browsers[index]) > TOLERANCE);
    return differing.length / ours.length;
  }

  return Promise.all(drawings.map(difference));
}"""


@pytest.fixture
def differences(context):
    """A function that gives, for each SVG, the share of it that we draw differently; None if it is not flat."""
    with serving(ROOT / "src/duelkit/ui/web/page") as server:
        page = context.new_page()
        page.goto(server.url + "dom.js")  # any file will do, as a place from which to import the module

        def compare(drawings):
            texts = [adapt_for_browser(Artwork(svg, is_svg=True)).content.decode() for svg in drawings]
            return page.evaluate(COMPARE_WITH_BROWSER, texts)

        yield compare


def posed_rig_of(shape):
    """Return a rig whose one part holds this SVG element, posed."""
    return rigs.pose_rig(f'<svg viewBox="0 0 9 9"><g data-pivot="0 0">{shape}</g></svg>'.encode(), "idle0")


def test_every_rig_of_ours_is_drawn_as_the_browser_would(differences):
    files = [path for path in sorted((ROOT / "src").rglob("*.svg")) if rigs.is_rig(path.read_bytes())]
    poses = itertools.cycle([*rigs.BATTLE_POSES, "idle2", "run1", "leap", "slide"])
    shares = differences([rigs.pose_rig(path.read_bytes(), next(poses)) for path in files])

    flat_rigs = {path: share for path, share in zip(files, shares, strict=True) if share is not None}
    assert {path.name: share for path, share in flat_rigs.items() if share > MAX_DIFFERENCE} == {}
    assert len(flat_rigs) > 0.9 * len(files)


def test_whatever_is_not_flat_is_left_to_the_browser(differences):
    shapes = [
        '<rect width="6" height="4" ry="9" transform="matrix(1 .2 0 1 1 1),scale(1)"/>',
        '<circle r="5" style="fill:red"/>',
        '<circle r="50%"/>',
        '<circle r="5" fill="currentColor"/>',
        '<g opacity=".5"><circle r="5"/></g>',
        '<svg viewBox="0 0 5 5"><circle r="5"/></svg>',
        "<text>hello</text>",
        '<circle r="5" constructor="1"/>',
    ]
    assert differences([posed_rig_of(shape) for shape in shapes]) == [None] * len(shapes)


def test_a_turned_rectangle_with_oversized_corners_is_drawn_as_the_browser_would(differences):
    shape = '<rect x="1" width="6" height="4" ry="9" stroke="#f00" transform="rotate(9) translate(1)"/>'
    (share,) = differences([posed_rig_of(shape)])
    assert share < MAX_DIFFERENCE
