"""Runs oomph from its source folder. It needs only Python 3.11 or later, and makes its own .venv.

python run.py demo [options]     play the demo
python run.py test [options]     run the quick tests, or those named; options go to pytest
python run.py test --all         run the slow ones too
python run.py lint               check style, types, imports and C warnings; needs Node.js too
python run.py docs               build the manual as a searchable site, in build/site
python run.py bench [names]      measure speed beside other libraries
python run.py soak               play two simulated hours of a busy game
python run.py wheels [targets]   build the sdist and the wheels into dist/
"""

import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(PROGRAMS / "python")
STAMP = VENV / "oomph-installed.txt"

# A command's own arguments go to its last step.
STEPS = {
    "demo": [[PYTHON, "-m", "oomph", "demo"]],
    "lint": [
        [PYTHON, "-m", "ruff", "check", "."],
        [PYTHON, "-m", "ruff", "format", "--check", "."],
        [str(PROGRAMS / "lint-imports")],
        [
            shutil.which("npx") or "npx",
            "--yes",
            "@biomejs/biome@2.6.12",
            "ci",
            "src/oomph/editor",
            "src/oomph/web",
        ],
        [PYTHON, "native/build.py"],
        [PYTHON, "-m", "mypy"],
    ],
    "docs": [[PYTHON, "-m", "scripts.site"]],
    "bench": [[PYTHON, "-m", "benchmarks"]],
    "soak": [[PYTHON, "-m", "benchmarks.soak"]],
    "wheels": [[PYTHON, "-m", "scripts.wheels"]],
}

IN_PARALLEL = ["-n", "auto", "--maxprocesses=8", "--dist=loadfile", "--no-loadscope-reorder"]
NO_TESTS = 5  # pytest's exit status


def run_tests(arguments):
    """Returns the exit status. tests/conftest.py says which tests are slow."""
    options = [argument for argument in arguments if argument != "--all"]
    if "--all" in arguments:
        # A busy machine would put gaps in what the realtime tests record, so they run alone.
        rounds = [["-m", "not realtime", *IN_PARALLEL], ["-m", "realtime"]]
    elif any(each == "-m" or (ROOT / each.split("::")[0]).exists() for each in options):
        rounds = [[]]
    else:
        rounds = [["-m", "not slow", *IN_PARALLEL]]
    # Hundreds of tests start a Python, which may have been told not to keep what it compiles.
    subprocess.run([PYTHON, "-m", "compileall", "-q", "src"], cwd=ROOT, check=True)
    pytest = [PYTHON, "-m", "pytest"]
    statuses = [subprocess.call([*pytest, *chosen, *options], cwd=ROOT) for chosen in rounds]
    return max((status for status in statuses if status != NO_TESTS), key=abs, default=NO_TESTS)


def fingerprint():
    """Changes whenever the package has to be installed, and its C compiled, again."""
    digest = hashlib.sha256()
    native = [path for path in ROOT.glob("native/**/*.*") if path.suffix in (".c", ".h", ".py")]
    for path in [ROOT / "pyproject.toml", *sorted(native)]:
        if path.parent.name != "tests":
            digest.update(path.read_bytes())
    return digest.hexdigest()


def prepare(extra):
    """Makes .venv hold this folder's oomph with that extra. `dev` includes `demo`."""
    home, installed, source = (
        STAMP.read_text(encoding="utf-8").split("\n") if STAMP.exists() else ("", "", "")
    )
    # An environment holds absolute paths, so it does not survive a move or a lost interpreter.
    if home != str(ROOT) or not any(path.exists() for path in PROGRAMS.glob("python*")):
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt", clear=bool(home))
        installed = source = ""
    built = any(ROOT.glob("src/oomph/native/liboomph.*"))
    if built and source == fingerprint() and installed in (extra, "dev"):
        return
    extra = "dev" if installed == "dev" else extra
    print(f"Installing oomph[{extra}] into .venv and compiling its C...", file=sys.stderr)
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    subprocess.run([*pip, "--editable", f".[{extra}]"], cwd=ROOT, check=True)
    STAMP.write_text(f"{ROOT}\n{extra}\n{fingerprint()}", encoding="utf-8")


def main(command="", *arguments):
    if command in ("-h", "--help"):
        return print(__doc__)
    if command not in (*STEPS, "test"):
        return __doc__
    if sys.version_info < (3, 11):  # noqa: UP036 - this is the check that says so
        return f"oomph needs Python 3.11 or later, and this is {sys.version.split()[0]}"
    try:
        prepare("demo" if command == "demo" else "dev")
        if command == "test":
            return run_tests(arguments)
        *first, last = STEPS[command]
        for step in [*first, [*last, *arguments]]:
            # The demo's files are named from where its player stands.
            subprocess.run(step, cwd=None if command == "demo" else ROOT, check=True)
    except subprocess.CalledProcessError as error:
        return error.returncode
    except FileNotFoundError as error:
        return f"{command} needs the program {error.filename}"
    except KeyboardInterrupt:
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
