import os
import signal

import wordcount


def test_count() -> None:
    assert wordcount.count("every count survives") == 3


def test_count_of_nothing() -> None:
    assert wordcount.count(" ") == 0


def test_most_common() -> None:
    assert wordcount.most_common("to be or not to be") == "to"


def test_killed() -> None:
    """Dies inside libwords, as if of a timeout or for lack of memory."""

    def visit(word: str) -> None:
        if word == "kill":
            os.kill(os.getpid(), signal.SIGKILL)

    wordcount.for_each_word("up to the kill and no further", visit)
