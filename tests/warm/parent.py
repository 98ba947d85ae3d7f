"""Loads the libraries, then forks a kernel for each launcher that calls at its standard input."""

import atexit
import gc
import json
import os
import signal
import socket
import sys
from threading import Thread

import pandas as pd
from ipykernel import debugger, kernelapp  # noqa: F401

exec(f"import {sys.argv[1]}")
pd.set_option("display.max_columns", 20)  # as when it is imported in a kernel
gc.freeze()
door = socket.socket(fileno=os.dup(0))
signal.signal(signal.SIGCHLD, signal.SIG_IGN)
while (line := door.accept()[0]) and os.fork():
    line.close()

door.close()
os.setsid()
signal.signal(signal.SIGCHLD, signal.SIG_DFL)
for number, stream in enumerate(socket.recv_fds(line, 1, 3)[1]):
    os.dup2(stream, number)
sys.argv[:], folder, variables = json.loads(line.makefile().readline())
os.chdir(folder)
os.environ.clear()
os.environ.update(variables)
line.sendall(b"%d" % os.getpid())
Thread(target=lambda: line.recv(1) or os._exit(1), daemon=True).start()  # the launcher is killed
atexit.register(os._exit, 0)  # after the kernel's own, since freeing the libraries takes long
kernelapp.launch_new_instance(parent_handle=os.getppid())
