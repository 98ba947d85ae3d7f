"""What only repeats a check, in another language or browser, is left to CI."""

import os

IN_FULL = bool(os.environ.get("CI"))


def breadth(usual, in_full):
    return in_full if IN_FULL else usual


def is_tried_in_chinese(page):
    """By its address, as in notebooks/03_clustering.html."""
    return IN_FULL or page.startswith(("index", "notebooks/03", "exercises/01"))
