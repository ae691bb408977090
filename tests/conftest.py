import gc
from pathlib import Path

from hypothesis import settings
from support.isolation import isolate

pytest_plugins = ["support.display", "support.games", "support.pulse", "support.pyodide.fixtures"]

isolate()

# The same examples on every run, and no test that fails because the machine was busy.
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")


# Only `run.py test --all` runs the slow tests: those in these folders and files, those that record
# a sound server in real time, and any that are marked `pytest.mark.slow`.
SLOW = [
    "native",
    "limits",
    "pixels/test_other_builds.py",
    "flashes/test_every_handler.py",
    "engines/sounds",
    "engines/pygame/test_real_window.py",
    "engines/pygame/test_sprite_kernels.py",
    "net/test_example.py",
    "tools/test_demo.py",
    "tools/test_preview.py",
    "test_soak.py",
]
TESTS = Path(__file__).parent


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: left out of `run.py test` unless it is given --all")


def pytest_itemcollected(item):
    realtime = "stopped_pulse" in item.fixturenames
    if realtime:
        item.add_marker("realtime")
    if realtime or any(item.path.is_relative_to(TESTS / place) for place in SLOW):
        item.add_marker("slow")


def pytest_collection_modifyitems(config, items):
    # In parallel, the slow files go first, so that no worker is left with one at the end.
    if hasattr(config, "workerinput"):
        items.sort(key=lambda item: not item.get_closest_marker("slow"))


def pytest_collection_finish():
    # Or every full collection of garbage would go through all the tests and all that they import.
    gc.collect()
    gc.freeze()
