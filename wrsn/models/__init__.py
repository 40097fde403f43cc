"""What a scenario's keys choose among: routing, traffic, harvest, transfer, and the charger's travel."""
