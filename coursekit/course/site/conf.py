"""Sphinx's settings. The site fetches nothing from elsewhere, so its mathematics is MathML."""

from importlib.resources import files
from typing import Any

from docutils import nodes  # type: ignore[import-untyped]
from latex2mathml.converter import convert

extensions = ["myst_nb"]
nb_execution_mode = "off"
myst_enable_extensions = ["amsmath", "dollarmath"]
myst_dmath_double_inline = True
myst_heading_anchors = 3
highlight_language = "none"
suppress_warnings = ["misc.highlighting_failure", "myst.header"]

html_theme = "furo"
# With no font for mathematics, a browser cannot stretch a root or a brace, so a formula may mislead.
html_static_path = ["static", str(files("ziamath.fonts") / "STIXTwoMath-Regular.ttf")]
html_css_files = ["site.css"]
html_copy_source = html_show_copyright = False
html_math_renderer = "mathml"


def _mathematics(translator: Any, node: Any) -> None:
    display = "block" if isinstance(node, nodes.math_block) or node.get("display") else "inline"
    formula = node.astext().replace("{aligned}", "{align*}")  # the name that latex2mathml knows
    translator.body.append(convert(formula, display=display))
    raise nodes.SkipNode


def setup(app: Any) -> None:
    app.add_html_math_renderer("mathml", (_mathematics, None), (_mathematics, None))
