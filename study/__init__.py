"""What makes a rechargeable network live longer? `make study` rebuilds results/study/."""
