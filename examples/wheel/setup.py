"""Has CMake build the package's libraries, and install them into the wheel."""

# Whether these packages have types depends on their versions.
# mypy: warn-unused-ignores=False

import subprocess
import sys
import tempfile

import pybind11  # type: ignore[import]
from setuptools import Extension, setup  # type: ignore[import]
from setuptools.command.build_ext import build_ext  # type: ignore[import]


class BuildWithCMake(build_ext):  # type: ignore[misc]
    def run(self) -> None:
        options = [
            "-DCMAKE_BUILD_TYPE=Release",
            f"-DPython_EXECUTABLE={sys.executable}",
            f"-Dpybind11_DIR={pybind11.get_cmake_dir()}",
        ]
        with tempfile.TemporaryDirectory() as build:
            subprocess.check_call(["cmake", "-B", build, *options])
            subprocess.check_call(["cmake", "--build", build])
            subprocess.check_call(["cmake", "--install", build, "--prefix", self.build_lib])


setup(ext_modules=[Extension("wordcount._native", [])], cmdclass={"build_ext": BuildWithCMake})
