"""From records to HTML. Nothing here knows of processes."""
