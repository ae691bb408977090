from hypothesis import settings
from support.isolation import isolate

pytest_plugins = ["support.display", "support.games", "support.pulse"]

isolate()

# The same examples on every run, and no test that fails because the machine was busy.
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")


def pytest_itemcollected(item):
    if "stopped_pulse" in item.fixturenames:
        item.add_marker("realtime")
