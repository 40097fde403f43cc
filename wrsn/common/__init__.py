"""What all other packages use: units, the types of keys, the base of a model, and the writing of files."""
