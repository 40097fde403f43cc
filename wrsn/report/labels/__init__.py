"""Names, units and values as a reader sees them."""
