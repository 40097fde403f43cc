"""Cluster heads: the rules that elect them, and the elections of a run."""
