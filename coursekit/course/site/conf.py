"""Sphinx's settings. The site fetches nothing from elsewhere, so its mathematics is MathML."""

from typing import Any

from docutils import nodes  # type: ignore[import-untyped]
from latex2mathml.converter import convert

extensions = ["myst_nb"]
nb_execution_mode = "off"
myst_enable_extensions = ["dollarmath"]
myst_dmath_double_inline = True
myst_heading_anchors = 3
highlight_language = "none"
suppress_warnings = ["misc.highlighting_failure", "myst.header"]

html_theme = "furo"
html_static_path, html_css_files = ["static"], ["site.css"]
html_copy_source = html_show_copyright = False
html_math_renderer = "mathml"


def _mathematics(translator: Any, node: Any) -> None:
    display = "block" if isinstance(node, nodes.math_block) or node.get("display") else "inline"
    translator.body.append(convert(node.astext(), display=display))
    raise nodes.SkipNode


def setup(app: Any) -> None:
    app.add_html_math_renderer("mathml", (_mathematics, None), (_mathematics, None))
