import ctypes
import os
import subprocess
import sys

import pytest

shapes = ctypes.CDLL(os.path.abspath("build/libshapes.so"))


@pytest.fixture(scope="session")
def one():
    return shapes.unit()


def test_square(one):
    assert shapes.square(one) == 1


@pytest.mark.parametrize("name", ["a b", "it's"])
def test_cube_in_child(one, name):
    code = "import ctypes; ctypes.CDLL('build/libshapes.so').cube(1)"
    subprocess.run([sys.executable, "-c", code], env=dict(os.environ), check=True)


@pytest.mark.skipif("CRASH" not in os.environ, reason="it is not asked for")
def test_crash():
    shapes.crash()
