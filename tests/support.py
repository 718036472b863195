"""What the Python tests share: where the build is, and how to run the compiler and the command."""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = (ROOT / os.environ.get("VOUCH_BUILD", "build")).resolve()
VOUCH = BUILD / "vouch"
PLUGIN = BUILD / "vouch.so"
COMPILER = os.environ.get("VOUCH_CC", "gcc")
SECONDS_UNTIL_HUNG = 300

sys.path.append(str(ROOT / "scripts"))

# The user's cache is left alone.
CACHE_HOME = tempfile.TemporaryDirectory(prefix="vouch-test-cache-")
os.environ["XDG_CACHE_HOME"] = CACHE_HOME.name


def run(command, folder, **keywords):
    if "input" not in keywords:
        keywords.setdefault("stdin", subprocess.DEVNULL)
    keywords.setdefault("env", os.environ | {"LC_ALL": "C"})
    return subprocess.run([str(word) for word in command], cwd=folder, capture_output=True, text=True,
                          errors="replace", timeout=SECONDS_UNTIL_HUNG, check=False, **keywords)


def plugin_flags(options=(), plugin=PLUGIN):
    return [f"-fplugin={plugin}", *(f"-fplugin-arg-vouch-{option}" for option in options)]


def last_line(result):
    return (result.stdout.splitlines() or [""])[-1]


class ScratchTest(unittest.TestCase):
    """Each test works in an empty folder of its own, and starts with an empty cache."""

    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="vouch-test-")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        os.environ["XDG_CACHE_HOME"] = tempfile.mkdtemp(dir=CACHE_HOME.name)

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    def files(self, pattern="*"):
        return sorted(str(path.relative_to(self.folder)) for path in self.folder.glob(pattern))

    def vouch(self, *words, **keywords):
        return run([VOUCH, *words], self.folder, **keywords)

    def compile(self, *flags, options=(), **keywords):
        return run([COMPILER, *plugin_flags(options), *flags], self.folder, **keywords)
