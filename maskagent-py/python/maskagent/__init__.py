"""Lets a language model operate a browser without learning the user's personal data."""

from ._async import AsyncAgent, AsyncGuard
from ._errors import MaskAgentError
from ._models import Anthropic, Model, ModelOptions, ModelRequest, Ollama, OpenAI
from ._native import KINDS
from ._native import VERSION as __version__
from ._options import DetectionOptions, GuardOptions, load_options, options_schema
from ._recording import load_recording
from ._redactor import Redactor, RestoreStream, generate_key
from ._report import render_report
from ._session import action_schema, presets
from ._sync import Agent, Guard
from ._tools import Tool
from ._transport import Transport
from ._types import Confirmation, Event, Finding, ModelInfo, Question, Result, Step, View

__all__ = [
    "KINDS",
    "Agent",
    "Anthropic",
    "AsyncAgent",
    "AsyncGuard",
    "Confirmation",
    "DetectionOptions",
    "Event",
    "Finding",
    "Guard",
    "GuardOptions",
    "MaskAgentError",
    "Model",
    "ModelInfo",
    "ModelOptions",
    "ModelRequest",
    "Ollama",
    "OpenAI",
    "Question",
    "Redactor",
    "RestoreStream",
    "Result",
    "Step",
    "Tool",
    "Transport",
    "View",
    "__version__",
    "action_schema",
    "generate_key",
    "load_options",
    "load_recording",
    "options_schema",
    "presets",
    "render_report",
]
