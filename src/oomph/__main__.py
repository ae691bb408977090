"""`python -m oomph` is the `oomph` command."""

from oomph.tools import main

if __name__ == "__main__":
    main()
