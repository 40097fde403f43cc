"""Harvest traces: from a file of power or irradiance over time to a `TraceTable`."""
