"""Showing fences: from a record to HTML, in the place of the block."""
