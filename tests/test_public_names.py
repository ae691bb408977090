"""The public names are a promise, and each is imported only when it is first used."""

import inspect
import subprocess
import sys
import typing

import pytest

import oomph

EACH_ALONE = """
import sys, oomph
for name in [*oomph.__all__, "net", "testing"]:
    for module in [each for each in sys.modules if each.startswith("oomph")]:
        del sys.modules[module]
    getattr(__import__("oomph"), name)
"""


def printed_by(code):
    return subprocess.check_output([sys.executable, "-c", code], text=True).split()


def test_importing_oomph_loads_none_of_its_parts_and_leaves_imports_as_they_were():
    code = "import sys; was = __import__; import oomph; print(__import__ is was, *sys.modules)"
    restored, *loaded = printed_by(code)
    assert restored == "True"
    assert {name for name in loaded if name.startswith(("oomph.", "numpy"))} == {
        "oomph.core",
        "oomph.core.lazy",
    }


def test_any_name_can_be_the_first_one_used():
    assert printed_by(EACH_ALONE + "print('all')") == ["all"]


def test_audio_alone_loads_no_effects_and_no_extras():
    loaded = printed_by("import sys, oomph; oomph.Audio.offline(); print(*sys.modules)")
    assert "oomph.audio.audio" in loaded
    assert not {"oomph.handlers", "oomph.responses", "oomph.net", "pygame", "rich"} & set(loaded)


def test_an_unknown_name_is_an_attribute_error():
    with pytest.raises(AttributeError, match="Fell"):
        oomph.Fell  # noqa: B018


def public_things():
    for module in oomph, oomph.handlers, oomph.net, oomph.testing:
        for name in module.__all__:
            thing = getattr(module, name)
            if inspect.isclass(thing) or inspect.isfunction(thing):
                yield name, thing
            for member in dir(thing) if inspect.isclass(thing) else ():
                value = inspect.getattr_static(thing, member)
                value = getattr(value, "fget", None) or getattr(value, "__func__", value)
                is_ours = inspect.isfunction(value) and value.__module__.startswith("oomph")
                if is_ours and not member.startswith("_"):
                    yield f"{name}.{member}", getattr(thing, member)


def test_everything_public_has_a_docstring():
    # A method may inherit its docstring. A class must have its own.
    def doc(thing):
        return vars(thing).get("__doc__") if inspect.isclass(thing) else inspect.getdoc(thing)

    assert [name for name, thing in public_things() if not doc(thing)] == []


def test_every_public_annotation_resolves():
    broken = []
    for name, thing in public_things():
        try:
            typing.get_type_hints(function := getattr(thing, "fget", thing))
            if not (inspect.isclass(thing) and issubclass(thing, BaseException)):
                inspect.signature(function)
        except (NameError, TypeError, ValueError) as error:
            broken.append(f"{name}: {error}")
    assert broken == []


def test_a_game_with_no_data_file_or_walls_does_not_load_their_code():
    code = "import sys, oomph; oomph.Feel(audio=oomph.Audio.offline()).close(); print(*sys.modules)"
    unused = {"oomph.data.loader", "oomph.audio.spatial.occlusion.tiles", "statistics", "tomllib"}
    assert not unused.intersection(printed_by(code))


@pytest.mark.parametrize("state", ["enable", "disable"])
def test_importing_leaves_the_garbage_collector_as_it_was(state):
    code = f"import gc; gc.{state}(); from oomph import Space; print(gc.isenabled())"
    assert printed_by(code) == [str(state == "enable")]
