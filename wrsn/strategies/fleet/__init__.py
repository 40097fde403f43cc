"""What built-in schedulers share about their chargers: aiming beams, and matching territories."""
