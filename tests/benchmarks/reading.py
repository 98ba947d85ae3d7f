"""Reading a table beside pandas."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import chemolab as cl
from tests.benchmarks.kit import race


def main():
    rng = np.random.default_rng(0)
    spectra = pd.DataFrame(rng.random((1000, 2000)), columns=400 + np.arange(2000) / 2)
    tall = pd.DataFrame(rng.random((100_000, 20))).add_prefix("v")
    with TemporaryDirectory() as folder:
        for what, table, how in (
            ("1,000 spectra of 2,000 points", spectra, {}),
            ("the same with decimal commas", spectra, {"sep": ";", "decimal": ","}),
            ("100,000 named samples by 20", tall, {}),
        ):
            table.round(4).rename(index="S{}".format).to_csv(path := Path(folder, "t.csv"), **how)
            peer = partial(pd.read_csv, path, index_col=0, **how)
            race(f"reading {what}, against pandas", partial(cl.read_table, path), peer)
