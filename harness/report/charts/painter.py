"""A drawing as a PNG, SVG or PDF, painted by matplotlib."""

import io
import warnings
from collections.abc import Sequence
from functools import cache
from typing import Any

from matplotlib import font_manager, path
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgba
from matplotlib.transforms import Affine2D
from PIL import Image

from harness.report.charts.shapes import Circle, Path, Text, rectangle
from harness.report.content.palette import PAPER

_POINTS_PER_INCH = 72  # a pixel of the drawing is a point
_PNG_WIDTH = 1368
_LETTER_SIZE = 1000
"""Outlines are read at this size, where fitting them to whole pixels does not bend them."""
_ALIGNMENTS = {"start": "left", "middle": "center", "end": "right"}
_SHARE_BEFORE_ANCHOR = {"start": 0, "middle": 0.5, "end": 1}
_SETTINGS = {
    "pdf.fonttype": 42,  # publishers refuse the default, Type 3
    "svg.fonttype": "none",  # text stays text
    "svg.hashsalt": "mnk-harness",  # the same chart gives the same file
    "text.parse_math": False,  # a dollar sign in a user's name is a dollar sign
}
_NO_DATE = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}


def png(shapes: Sequence[Path | Circle | Text], width: float, height: float) -> bytes:
    """Every comparison writes these, so they go straight to the renderer. A `Figure` would take twice as long."""
    scale = _PNG_WIDTH / width
    size = _PNG_WIDTH, round(height * scale)
    renderer: Any = RendererAgg(*size, scale * _POINTS_PER_INCH)  # type: ignore[no-untyped-call]
    place = Affine2D().scale(scale, -scale).translate(0, renderer.height)
    paper = Path(rectangle(0, 0, width, height), PAPER, width=2, fill=PAPER)
    for shape in paper, *shapes:
        if isinstance(shape, Text):
            _fill_letters(renderer, shape, place)
        else:
            pen = renderer.new_gc()
            pen.set_foreground(shape.colour)
            pen.set_linewidth(shape.width)
            pen.set_dashes(0, shape.dash if isinstance(shape, Path) else None)
            pen.set_snap(False)
            renderer.draw_path(pen, _outline(shape), place, to_rgba(shape.fill) if shape.fill else None)
    content = io.BytesIO()
    # This is how matplotlib's own `imsave` packs the pixels, but that imports `Figure` first.
    Image.frombytes("RGBA", size, bytes(renderer.buffer_rgba())).save(content, "png", compress_level=2)
    return content.getvalue()


def vector(shapes: Sequence[Path | Circle | Text], width: float, height: float, kind: str) -> bytes:
    """An SVG or a PDF, in which text stays text."""
    from matplotlib import style  # these are slow to import, and a PNG needs none of them
    from matplotlib.figure import Figure
    from matplotlib.patches import PathPatch

    with style.context(_SETTINGS, after_reset=True), warnings.catch_warnings():  # whatever a matplotlibrc says
        warnings.filterwarnings("ignore", "(Glyph .* missing from|Matplotlib currently does not support)")
        figure = Figure(figsize=(width / _POINTS_PER_INCH, height / _POINTS_PER_INCH))
        place = Affine2D().scale(1 / width, -1 / height).translate(0, 1) + figure.transFigure
        for shape in shapes:
            if isinstance(shape, Text):
                font = {"size": shape.size, "color": shape.colour, "weight": "bold" if shape.bold else "normal"}
                figure.text(shape.x, shape.baseline, shape.text, font, ha=_ALIGNMENTS[shape.anchor], transform=place)
            else:
                patch = PathPatch(_outline(shape), joinstyle="round", transform=place)
                patch.set(edgecolor=shape.colour, facecolor=shape.fill or "none", linewidth=shape.width)
                if isinstance(shape, Path) and shape.dash:
                    patch.set_linestyle((0, [length / shape.width for length in shape.dash]))
                figure.add_artist(patch)
        content = io.BytesIO()
        figure.savefig(content, format=kind, metadata=_NO_DATE[kind])
    return content.getvalue()


def _outline(shape: Path | Circle) -> path.Path:
    if isinstance(shape, Circle):
        return path.Path.circle(shape.centre, shape.radius)
    return path.Path([*shape.points, shape.points[0]], closed=True) if shape.fill else path.Path(shape.points)


def _fill_letters(renderer: RendererBase, text: Text, place: Affine2D) -> None:
    """The renderer's own typesetting would triple the cost of a chart."""
    letters = [_letter(char, text.bold) for char in text.text]
    x = text.x - _SHARE_BEFORE_ANCHOR[text.anchor] * text.size * sum(advance for _, advance in letters)
    pen, colour = renderer.new_gc(), to_rgba(text.colour)
    pen.set_linewidth(0)
    pen.set_snap(False)
    for outline, advance in letters:
        at = Affine2D(place.get_matrix() @ [[text.size, 0, x], [0, -text.size, text.baseline], [0, 0, 1]])
        renderer.draw_path(pen, outline, at, colour)
        x += text.size * advance


@cache
def _letter(char: str, bold: bool) -> tuple[path.Path, float]:
    """Its outline and its width, at a size of 1."""
    face = font_manager.FontProperties(family="DejaVu Sans", style="normal", weight="bold" if bold else "normal")
    font = font_manager.get_font(font_manager.findfont(face))
    font.set_size(_LETTER_SIZE, _POINTS_PER_INCH)
    advance = font.load_glyph(font.get_char_index(ord(char))).linearHoriAdvance / 2**16
    corners, codes = font.get_path()
    return path.Path(corners / _LETTER_SIZE, codes), advance / _LETTER_SIZE
