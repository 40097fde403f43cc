"""When does fuzzy clustering pay? `make study` rebuilds results/study/."""
