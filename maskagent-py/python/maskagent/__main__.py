"""Runs the `maskagent` command for `python -m maskagent`."""

from .cli import main

main()
