"""The `maskagent` command."""

from __future__ import annotations

import asyncio
import io
import os
import sys

import click

from .. import MaskAgentError, __version__
from .chat import chat
from .doctor import doctor
from .mcp import mcp
from .redact import redact, restore
from .replay import replay
from .report import report
from .run import run
from .terminal import complain
from .vault import key
from .view import view


@click.group(commands=[run, chat, replay, report, view, redact, restore, key, mcp, doctor])
@click.help_option("-h", "--help")
@click.version_option(__version__, prog_name="maskagent")
def command() -> None:
    """Lets a language model operate a browser without learning your personal data."""


def main() -> None:
    """Ends every expected failure with one line and a non-zero status."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        sys.exit(command.main(prog_name="maskagent", standalone_mode=False))
    except click.ClickException as error:
        error.show()
        sys.exit(error.exit_code)
    except (click.Abort, KeyboardInterrupt):
        complain("interrupted")
        sys.exit(130)
    except asyncio.CancelledError:
        complain("terminated")
        sys.exit(143)
    except MaskAgentError as error:
        complain(error.message)
        sys.exit(1)
    except BrokenPipeError:
        # The reader has gone, as `head` does. Python would complain again while exiting.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)
    except OSError as error:
        complain(f"{error.filename}: {error.strerror}" if error.filename else str(error))
        sys.exit(1)
