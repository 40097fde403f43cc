"""Beams and standing chargers, as the maps and the replay draw them."""
