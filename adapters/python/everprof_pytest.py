"""Names each test to everprof, by its node ID. `everprof run --per-test` switches it on."""

# Before pluggy 1.1, hookimpl has no types.
# mypy: allow-untyped-decorators

from __future__ import annotations

import ctypes
import os
from collections.abc import Iterator
from typing import Any

import pytest


class Recorder:
    def __init__(self, library: str) -> None:
        self.library = ctypes.CDLL(library)
        self.test: bytes | None = None

    def change_test(self, test: bytes | None) -> None:
        self.test = test
        if test:
            self.library.everprof_begin_test(test)
        else:
            self.library.everprof_end_test()

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionstart(self, session: pytest.Session) -> None:
        if session.config.pluginmanager.has_plugin("dsession"):
            return  # xdist's workers run the tests.
        # The first call gives the process a folder of its own. Python's copy of the
        # environment must say so too, for the sake of children.
        self.change_test(None)
        getenv = ctypes.CDLL(None).getenv
        getenv.restype = ctypes.c_char_p
        pattern = getenv(b"LLVM_PROFILE_FILE")
        if pattern:
            os.environb[b"LLVM_PROFILE_FILE"] = pattern

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Iterator[None]:
        name = item.nodeid
        # xdist adds the name of a group, which pytest's command line does not take.
        if getattr(item.config.option, "loadgroup", False) and name.rfind("@") > name.rfind("]"):
            name = name.rpartition("@")[0]
        self.change_test(name.encode(errors="backslashreplace"))
        yield
        self.change_test(None)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_fixture_setup(self, fixturedef: Any) -> Iterator[None]:
        """A fixture that tests share is no part of the one that happens to be first."""
        test = self.test if fixturedef.scope != "function" else None
        if test:
            self.change_test(None)
        yield
        if test:
            self.change_test(test)


def pytest_configure(config: pytest.Config) -> None:
    library = os.environ.get("EVERPROF_TEST_LIBRARY")
    if library:
        config.pluginmanager.register(Recorder(library))
