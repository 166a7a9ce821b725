"""Firth shows how words are used: from raw texts to token clouds."""

import lazy_loader

# The names are in __init__.pyi. Each is imported on first use, so that `firth --help` is instant.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
