"""Kernels forked from a Python that has the big libraries loaded, which saves each about 2 s.

chemolab itself is not among them, so its imports are tried in every kernel.
"""

import os
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

HERE = Path(__file__).parent
LIBRARIES = """jinja2, latex2mathml.converter, matplotlib.backends.backend_agg,
matplotlib.backends.backend_svg, matplotlib.figure, pandas, scipy.cluster.hierarchy, scipy.signal,
sklearn.cluster, sklearn.neural_network""".replace("\n", " ")


@contextmanager
def warm_kernels():
    """Gives the variables under which Jupyter's kernels are such forks."""
    with TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX) as door:
        door.bind(address := f"{folder}/kernels")
        door.listen()
        inline = {"MPLBACKEND": "module://matplotlib_inline.backend_inline"}  # as a kernel sets it
        command = [sys.executable, "-P", HERE / "parent.py", LIBRARIES]
        with subprocess.Popen(command, stdin=door, env=os.environ | inline) as parent:
            door.close()  # so that, should the parent fail, a kernel does too
            path = os.pathsep.join(filter(None, [str(HERE), os.environ.get("PYTHONPATH")]))
            try:
                yield {"PYTHONPATH": path, "WARM_KERNELS": address}
            finally:
                parent.kill()
