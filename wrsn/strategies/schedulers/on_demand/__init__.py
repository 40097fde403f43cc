"""The literature's rules for whom to charge next among the nodes that ask, a file for each."""
