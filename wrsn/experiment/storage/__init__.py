"""results.sqlite: its tables, its manifest, and a run's arrays as bytes."""
