"""A method says once what it is for. Validation, `solve`, lesson 18 and the tests read that."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import wraps
from importlib import import_module
from inspect import Parameter, signature
from numbers import Real
from pkgutil import iter_modules
from typing import Any, ParamSpec, TypeVar

from chemolab.checks import InputError, choice, listed
from chemolab.translation import say

P = ParamSpec("P")
T = TypeVar("T")


class Role(Enum):
    """What a method's run has."""

    DISTANCES = auto()  # .matrix
    SCALING = auto()  # .table, and .transform(new)
    CLUSTERING = auto()  # .groups, or .cut() of a tree
    SELECTION = auto()  # .selected
    MAP = auto()  # .place()
    DETECTION = auto()  # .peaks
    CLASS_MODEL = auto()  # .accepts(new), and .verdicts(new); one class is enough
    CLASSIFIER = auto()  # .predict(new) gives classes
    REGRESSION = auto()  # with target=, .predict(new) gives a measured property
    JUDGEMENT = auto()  # of other methods' results


@dataclass(frozen=True)
class Method:
    function: Callable[..., Any]
    roles: tuple[Role, ...]
    flags: Mapping[str, str] = field(default_factory=dict)  # options of `solve`, with their help
    slow: bool = False  # to train, so it is validated in fewer folds
    unit_free: bool = False  # its result does not depend on the variables' units
    narrow: bool = False  # it needs more samples than variables
    spectral: bool = False  # its variables are the points of a spectrum

    @property
    def parameters(self) -> Mapping[str, Parameter]:
        return signature(self.function).parameters


_DECLARED: dict[str, Method] = {}


def method(*roles: Role, **traits: Any) -> Callable[[Callable[P, T]], Callable[P, T]]:
    def declare(function: Callable[P, T]) -> Callable[P, T]:
        checked = plain_call(function)
        _DECLARED[function.__name__] = Method(checked, roles, **traits)
        return checked

    return declare


def methods(*roles: Role) -> dict[str, Method]:
    """All that are declared, or those with one of these roles."""
    package = import_module(str(__package__))
    for module in iter_modules(package.__path__):
        import_module(f"{__package__}.{module.name}")
    ordered = sorted(_DECLARED.items(), key=lambda item: (item[1].roles[0].value, item[0]))
    return {name: m for name, m in ordered if not roles or {*m.roles} & {*roles}}


def has_role(function: object, role: Role) -> bool:
    return any(m.function is function and role in m.roles for m in _DECLARED.values())


def plain_call(function: Callable[P, T]) -> Callable[P, T]:
    """A call of the wrong shape gets a message for a chemist, in place of Python's TypeError."""
    shape = signature(function)
    names = [name for name in shape.parameters if name != "self"]
    own = len(shape.parameters) - len(names)

    @wraps(function)
    def checked(*values: P.args, **options: P.kwargs) -> T:
        if len(values) > own + 1 and all(isinstance(value, Real) for value in values[own:]):
            raise InputError(
                say(
                    "A sample goes in square brackets, as in [5, 4]. Several samples go in one "
                    "more pair, as in [[5, 4], [1, 2]]."
                )
            )
        try:
            return function(*values, **options)
        except TypeError:
            try:
                shape.bind(*values, **options)
            except TypeError:
                for option in options:
                    choice("option", option, names)
                raise InputError(
                    say(
                        "{function} takes these, in this order: {options}. Give each option with "
                        "its name, as in seed=1.",
                        function=function.__name__,
                        options=listed(names, len(names)),
                    )
                ) from None
            raise

    return checked
