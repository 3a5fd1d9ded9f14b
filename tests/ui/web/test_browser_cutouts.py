"""Rigs that the painter draws for itself look as the browser would draw them."""

import pytest
from browser import serving
from support import ROOT

from duelkit.ui.draw import rigs
from duelkit.ui.draw.artwork import Artwork
from duelkit.ui.web.pictures import for_a_browser

# The share of pixels that clearly differ, or null where the drawing is left to the browser.
COMPARE = """async (drawings) => {
  const { cutOut, bitmapOf } = await import('./cutouts.js');
  const pixels = (picture) => {
    const pen = new OffscreenCanvas(160, 160).getContext('2d', { alpha: false });
    pen.fillStyle = '#888';
    pen.fillRect(0, 0, 160, 160);
    pen.drawImage(picture, 0, 0, 160, 160);
    return pen.getImageData(0, 0, 160, 160).data;
  };
  return Promise.all(drawings.map(async (svg) => {
    const cutout = cutOut(svg), image = new Image();
    if (!cutout) return null;
    image.src = URL.createObjectURL(new Blob([svg], { type: 'image/svg+xml' }));
    await image.decode();
    const [ours, theirs] = [pixels(bitmapOf(cutout, 160)), pixels(image)];
    return ours.filter((value, at) => Math.abs(value - theirs[at]) > 48).length / ours.length;
  }));
}"""


@pytest.fixture
def differences(context):
    with serving(ROOT / "src/duelkit/ui/web/page") as server:
        (page := context.new_page()).goto(server.url + "dom.js")

        def compare(drawings):
            return page.evaluate(COMPARE, [for_a_browser(Artwork(svg, True)).content.decode() for svg in drawings])

        yield compare


def test_every_rig_of_ours_is_drawn_as_the_browser_would(differences):
    files = [path for path in sorted((ROOT / "src").rglob("*.svg")) if rigs.is_rig(path.read_bytes())]
    poses = (*rigs.BATTLE_POSES, "idle2", "run1", "leap", "slide")
    found = differences(rigs.posed(path.read_bytes(), poses[n % len(poses)]) for n, path in enumerate(files))
    assert {path.name: share for path, share in zip(files, found, strict=True) if share and share > 0.001} == {}
    assert found.count(None) < len(files) / 10


def test_whatever_is_not_plain_is_left_to_the_browser(differences):
    shapes = [
        '<rect width="6" height="4" ry="9" transform="matrix(1 .2 0 1 1 1),scale(1)"/>',
        '<circle r="5" style="fill:red"/>',
        '<circle r="50%"/>',
        '<circle r="5" fill="currentColor"/>',
        '<g opacity=".5"><circle r="5"/></g>',
        '<svg viewBox="0 0 5 5"><circle r="5"/></svg>',
        "<text>hello</text>",
        '<circle r="5" constructor="1"/>',
        '<rect x="1" width="6" height="4" ry="9" stroke="#f00" transform="rotate(9) translate(1)"/>',
    ]
    drawings = [f'<svg viewBox="0 0 9 9"><g data-pivot="0 0">{shape}</g></svg>'.encode() for shape in shapes]
    *unusual, plain = differences(rigs.posed(svg, "idle0") for svg in drawings)
    assert (unusual, plain < 0.001) == ([None] * len(unusual), True)
