"""Loads what only this series needs: its navigation, bylines, generated pages and feeds."""

from series.plugin import SeriesPlugin

_plugin = SeriesPlugin()
globals().update({name: getattr(_plugin, name) for name in vars(SeriesPlugin) if name[:3] == "on_"})
