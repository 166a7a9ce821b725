"""Optional libraries."""

from importlib import import_module
from types import ModuleType

from firth.errors import MissingExtraError


def import_extra(module: str, *, package: str, purpose: str) -> ModuleType:
    try:
        return import_module(module)
    except ImportError as error:
        raise MissingExtraError(
            f"{purpose} needs {' and '.join(package.split())}. Run: pip install {package}"
        ) from error
