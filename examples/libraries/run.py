"""Drives the four libraries, gets stuck in one of them, and dies of SIGKILL.

usage: run.py BUILD_FOLDER
"""

import ctypes
import os
import signal
import sys
import threading
import time

TEXTS = [b"every+count", b"survives+a+kill", b"in+every+library"]


def main() -> None:
    engine = ctypes.CDLL(os.path.join(os.path.abspath(sys.argv[1]), "libengine.so"))
    words = sum(engine.engine_process(text) for text in TEXTS)
    print(f"{words} words in {len(TEXTS)} texts", flush=True)

    stop, turns = ctypes.c_int(0), ctypes.c_long(0)
    arguments = (ctypes.byref(stop), ctypes.byref(turns))
    threading.Thread(target=engine.engine_hang, args=arguments).start()
    while turns.value < 1000:
        time.sleep(0.001)
    os.kill(os.getpid(), signal.SIGKILL)


if __name__ == "__main__":
    main()
