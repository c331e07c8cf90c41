"""Loads asrun from this checkout. Another site installs it and lists it under `plugins`."""

from asrun.plugin import hook_events

globals().update(hook_events())
