"""From a strategy as a scenario writes it to the models that it runs."""
