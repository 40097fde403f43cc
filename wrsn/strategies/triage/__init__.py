"""`triage`: the fewest dead nodes at a known time. Start at `scheduler.py`."""
