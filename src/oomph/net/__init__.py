"""Sounds and responses that a server triggers, over any transport that carries bytes.

`oomph.net.websocket` is one such transport.
"""

from oomph.net.client import Client
from oomph.net.server import Server

__all__ = ["Client", "Server"]
