"""What a frozen game needs that PyInstaller cannot find by following imports."""

from PyInstaller.utils.hooks import collect_data_files, collect_dynamic_libs, copy_metadata

binaries = collect_dynamic_libs("oomph")
# The metadata holds the licences, which a shipped game has to carry.
datas = collect_data_files("oomph", excludes=["**/liboomph.*"]) + copy_metadata(
    "oomph", recursive=True
)
