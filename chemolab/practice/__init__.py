"""Questions and their marking. No widgets, and no files."""

from importlib import import_module
from pkgutil import iter_modules

from chemolab.practice import mistakes, topics

# Importing a file of topics lists them.
_FILES = [import_module(f"{topics.__name__}.{m.name}") for m in iter_modules(topics.__path__)]


def known_mistakes() -> list[mistakes.Mistake]:
    """Those that the topics share, and those that stand beside their topic."""
    named = (each for file in (mistakes, *_FILES) for each in vars(file).values())
    return [*dict.fromkeys(each for each in named if isinstance(each, mistakes.Mistake))]
