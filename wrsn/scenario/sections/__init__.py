"""The keys of a scenario, section by section. The manual's reference is made from them."""
