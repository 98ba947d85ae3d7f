"""The library's own code, shown in a lesson."""

import inspect
import textwrap
from collections.abc import Callable

from IPython.display import Markdown
from markupsafe import Markup

from chemolab.display.html import render


def source(*functions: Callable[..., object]) -> Markdown:
    """The code that really runs, coloured by the notebook."""
    code = "\n\n".join(textwrap.dedent(inspect.getsource(function)) for function in functions)
    return Markdown(str(render("source.md", code=Markup(code))))  # a code fence escapes for itself
