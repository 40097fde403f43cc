"""Power transfer, the vehicle, and where and how long it is best parked."""
