import os
import shutil

# Tests run side by side, and NumPy's threads would spin waiting for cores that are taken.
os.environ["OMP_NUM_THREADS"] = "1"
os.environ["TQDM_DISABLE"] = "1"  # on a busy machine, a bar would count as a cell's output


os.environ.pop("CHEMOLAB_LANGUAGE", None)
os.environ["LANGUAGE"] = "en"


def pytest_configure(config):
    """The Chinese edition is made afresh, for nbval to run."""
    from chemolab.edition.copies import copy_edition

    if not hasattr(config, "workerinput"):
        shutil.rmtree(config.rootpath / "tests/zh", ignore_errors=True)
        copy_edition(config.rootpath, config.rootpath / "tests", "zh")


def pytest_collectstart(collector):
    """Notebooks pin the plain text of a table, so nbval is to pass over its HTML."""
    if collector.path.suffix == ".ipynb":
        collector.skip_compare += ("text/html",)
