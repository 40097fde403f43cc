"""The schedulers other than ../urgent.py and ../planner/. Each sees only the view, as a plug-in does."""
