"""From YAML text to validated sections, with each fault at its line."""
