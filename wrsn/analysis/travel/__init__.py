"""The bound for contact charging that counts travel, capacity and refills. docs/bounds.md has the proof."""
