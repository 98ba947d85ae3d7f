"""A bar for long trainings. Short ones end before it appears."""

from typing import Any

PATIENCE = 1.5  # seconds


def epoch_bar(epochs: int) -> Any:
    from tqdm.auto import tqdm  # it looks for a notebook when it is imported

    return tqdm(total=epochs, unit="epoch", delay=PATIENCE, leave=False, disable=None)
