"""What a frozen game needs that PyInstaller cannot find by following imports."""

from importlib.metadata import files

from PyInstaller.utils.hooks import collect_data_files, collect_dynamic_libs, copy_metadata

binaries = collect_dynamic_libs("oomph")
hiddenimports = ["_cffi_backend"]

# The licences that a shipped game has to carry. soundfile keeps some of its own apart.
datas = copy_metadata("oomph", recursive=True) + [
    (str(file.locate()), "_soundfile_data")
    for file in files("soundfile") or []
    if file.name == "license_notes.md"
]
datas += collect_data_files("oomph.audio.spatial", includes=["*.npz"])
