"""A drawing as SVG with real text, for the page or for a file of its own."""

from html import escape

from harness.report.charts.shapes import Circle, Drawing, Group, Path, Shape, Text
from harness.report.content.palette import PAPER
from harness.system.console import printable

_FONTS = "Helvetica, Arial, 'DejaVu Sans', sans-serif"


def css_variable(colour: str) -> str:
    """The page sets it to the colour, or to what stands for that in the dark."""
    return f"--c{colour.removeprefix('#')}"


def inline(drawing: Drawing, title: str, css_class: str) -> str:
    body = "".join(_element(shape, on_page=True) for shape in drawing.shapes)
    return f'<svg class="{css_class}" {_view(drawing)} role="group" aria-label="{_text(title)}">{body}</svg>'


def standalone(drawing: Drawing, title: str) -> str:
    size = f'width="{drawing.width:.0f}" height="{drawing.height:.0f}" {_view(drawing)}'
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="{_FONTS}" stroke-linejoin="round">',
            f'<title>{_text(title)}</title><rect width="100%" height="100%" fill="{PAPER}"/>',
            *(_element(shape, on_page=False) for shape in drawing.shapes),
            "</svg>\n",
        ]
    )


def _view(drawing: Drawing) -> str:
    return f'viewBox="0 0 {drawing.width:.0f} {drawing.height:.0f}"'


def _text(text: str) -> str:
    return escape(printable(text))


def _element(shape: Shape, on_page: bool) -> str:
    def paint(colour: str | None) -> str:
        return "none" if colour is None else f"var({css_variable(colour)})" if on_page else colour

    if isinstance(shape, Group):
        return _group(shape, on_page)
    if isinstance(shape, Text):
        font = f'font-size="{shape.size:g}" text-anchor="{shape.anchor}"' + ' font-weight="bold"' * shape.bold
        place = f'x="{shape.x:.1f}" y="{shape.baseline:.1f}"'
        return f'<text {place} {font} fill="{paint(shape.colour)}">{_text(shape.text)}</text>'
    style = f'stroke="{paint(shape.colour)}" stroke-width="{shape.width:g}" fill="{paint(shape.fill)}"'
    if isinstance(shape, Circle):
        return f'<circle cx="{shape.centre[0]:.1f}" cy="{shape.centre[1]:.1f}" r="{shape.radius:g}" {style}/>'
    return f'<path d="{_outline(shape)}" {style}' + (
        ' stroke-dasharray="{} {}"/>'.format(*shape.dash) if shape.dash else "/>"
    )


def _outline(path: Path) -> str:
    return "M" + " ".join(f"{x:.1f},{y:.1f}" for x, y in path.points) + ("Z" if path.fill else "")


def _group(group: Group, on_page: bool) -> str:
    body, tip = "".join(_element(shape, on_page) for shape in group.shapes), _text(group.tip)
    if not on_page:
        return f"<g>{f'<title>{tip}</title>' if tip else ''}{body}</g>"
    if group.link:
        return f'<a href="#{_text(group.link)}" tabindex="-1" data-tip="{tip}">{body}</a>'
    if group.kind == "point" and tip:
        return f'<g class="point" role="img" tabindex="-1" aria-label="{tip}">{body}</g>'
    return f'<g class="{group.kind}">{body}</g>'
