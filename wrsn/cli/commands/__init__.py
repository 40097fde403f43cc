"""The commands of `wrsn`, in files by what they work on."""
