"""The planner. Start at `scheduler.py`. Only `compiling.py` imports Numba, and only a run gets that far."""
