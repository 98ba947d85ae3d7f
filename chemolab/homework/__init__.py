"""Homework: a roster in, a gradebook out."""

from collections.abc import Callable, Iterable
from typing import Any

Progress = Callable[[list[Any], str], Iterable[Any]]  # goes through a list, under a label
