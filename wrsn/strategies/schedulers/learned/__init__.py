"""The `learned` scheduler, and the choices that it shares with the environments of `wrsn.learning`."""
