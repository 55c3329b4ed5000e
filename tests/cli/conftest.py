"""Fixtures for all tests of the command and the recorder."""
import itertools

import pytest

pytest.register_assert_rewrite("browser", "command", "comparison", "scenarios")

import browser  # noqa: E402
import command  # noqa: E402
import scenarios  # noqa: E402
import writer  # noqa: E402


def pytest_configure(config):
    config.addinivalue_line(
        "markers", "unsanitized(reason, only=None): cannot work under a sanitizer, or under `only`")


def pytest_collection_modifyitems(config, items):
    sanitizers = command.sanitizers()

    def is_impossible(item):
        return any(marker.kwargs["only"] in sanitizers if "only" in marker.kwargs else sanitizers
                   for marker in item.iter_markers("unsanitized"))

    config.hook.pytest_deselected(items=[item for item in items if is_impossible(item)])
    items[:] = [item for item in items if not is_impossible(item)]


@pytest.fixture
def trc(tmp_path):
    """Runs trc in the test's folder, and fails the test unless it exits with `status` (0)."""
    return command.Trc(tmp_path)


@pytest.fixture
def write(tmp_path):
    """write(recordings, **layout) makes a file with writer.encode(), and returns its path."""
    numbers = itertools.count(1)

    def write_file(recordings, **layout):
        path = tmp_path / f"input{next(numbers)}.trc"
        path.write_bytes(writer.encode(recordings, **layout))
        return path

    return write_file


@pytest.fixture
def scenario(tmp_path):
    """Runs the programs of tests/programs/ in the test's folder."""
    return scenarios.Scenarios(tmp_path)


@pytest.fixture(scope="session")
def page():
    """A browser.Page. Give the tests that use it browser.MARKS."""
    with browser.start() as driver:
        yield browser.Page(driver)
