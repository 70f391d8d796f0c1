"""The errors that are the user's to mend."""


class InputError(ValueError):
    """A file, table or setting that cannot be used. The message names the cause, in one line."""


class TooLargeError(InputError):
    """Work that needs more memory than there is. A larger machine may do it."""


def one_line(error: Exception) -> str:
    """An error as a short line; our own errors need no class name."""
    text = " ".join(str(error).split())
    if not isinstance(error, InputError):
        text = f"{type(error).__name__}: {text}".removesuffix(": ")
    return text if len(text) <= 400 else f"{text[:399]}…"
