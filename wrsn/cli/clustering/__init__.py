"""What `wrsn cluster` does. It knows nothing of the simulator."""
