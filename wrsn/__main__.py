"""`python -m wrsn`, for where the `wrsn` command is not on the path."""

from wrsn.cli import main

if __name__ == "__main__":
    main()
