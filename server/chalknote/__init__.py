"""Offline feedback on goals and science questions."""

from chalknote.annotator import Annotator
from chalknote.errors import BundleError, ChalknoteError, InputError

__all__ = ["Annotator", "BundleError", "ChalknoteError", "InputError"]
