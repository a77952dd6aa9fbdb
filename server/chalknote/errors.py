"""Errors whose message is one line for the user. None may quote what someone typed."""


class ChalknoteError(Exception):
    """Something that the user can put right."""


class BundleError(ChalknoteError):
    """A model bundle is missing, damaged or too new."""


class InputError(ChalknoteError, ValueError):
    """Input that is refused. ``code`` names the reason for programs."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code
