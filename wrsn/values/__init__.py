"""What a key of a scenario can hold, and how a model declares its keys."""
