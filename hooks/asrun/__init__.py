"""Runs the programs behind a MkDocs site, and keeps its pages true to them.

The public surface is the command, the plugin, the Markdown extension `asrun.extension`,
manifests, directives and records. The modules in here are not part of it.
"""
