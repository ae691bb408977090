"""Runs the tests of the mixer, music and sndarray in pygame-ce's wheel, on the stand-in.

Prints the number that ran, and the names of those that did not pass.
"""

import json
import sys
import unittest

from oomph.engines.pygame import mixer

mixer.install()
suite = unittest.TestSuite()
for module in "mixer_test", "mixer_music_test", "sndarray_test":
    for case in unittest.defaultTestLoader.loadTestsFromName(f"pygame.tests.{module}"):
        suite.addTests(test for test in case if "interactive" not in getattr(test, "__tags__", ()))
result = unittest.TextTestRunner(sys.stderr).run(suite)
failed = [test.id().split(".")[-1] for test, _ in result.errors + result.failures]
print(json.dumps({"ran": result.testsRun - len(result.skipped), "failed": sorted(failed)}))
