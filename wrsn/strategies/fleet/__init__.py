"""What built-in schedulers leave to others: chargers that stand, kinds of charger, and aiming beams."""
