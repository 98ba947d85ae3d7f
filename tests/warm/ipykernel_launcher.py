"""Found before ipykernel's own. It asks `parent.py` for a kernel, and stands in for it."""

import json
import os
import signal
import socket
import sys
from pathlib import Path

with socket.socket(socket.AF_UNIX) as line:
    line.connect(os.environ["WARM_KERNELS"])
    socket.send_fds(line, [b"."], [0, 1, 2])
    line.sendall(json.dumps([sys.argv, str(Path.cwd()), dict(os.environ)]).encode() + b"\n")
    kernel = int(line.recv(20))
    signal.signal(signal.SIGINT, lambda *_: os.kill(kernel, signal.SIGINT))
    line.recv(1)  # until it ends
