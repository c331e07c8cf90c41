"""From cells to results. Nothing here knows of pages."""
