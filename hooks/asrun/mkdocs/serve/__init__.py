"""What `mkdocs serve` adds. Begin with `loop.py`, which ties the other modules together."""
