"""Starting chemolab beside importing pandas."""

import subprocess
import sys
from functools import partial

from tests.benchmarks.kit import race
from tests.browser.lab import COMMAND


def main():
    def python(code):
        return partial(subprocess.run, [sys.executable, "-c", code], check=True)

    peer = python("import pandas")
    race("import chemolab, against import pandas", python("import chemolab"), peer)
    help_ = partial(subprocess.run, [COMMAND, "--help"], check=True, capture_output=True)
    race("chemolab --help, against import pandas", help_, peer)
