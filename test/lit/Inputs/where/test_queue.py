import ctypes

queue = ctypes.CDLL("build/libqueue.so")


def test_drains():
    queue.drain(0)


def test_hangs():
    queue.drain(1)


def test_after():
    queue.drain(0)
