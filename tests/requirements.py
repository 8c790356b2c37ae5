"""What a test does when a data set or a program that it needs is absent."""

import os

import pytest


def absent(reason):
    """Skips the test, or fails it where everything must be there, as in `.ci/run`."""
    (pytest.fail if os.environ.get("PAGEBASE_TESTS_REQUIRE_ALL") else pytest.skip)(reason)
