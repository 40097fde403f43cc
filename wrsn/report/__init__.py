"""Figures, tables, the HTML report and the replay, all drawn from stored results."""
