"""Carrying out runs, bounds and searches, in this process or on workers."""
