"""The exceptions that the Python API raises."""

from regugraph_messages import NotFoundError, RegugraphError, UnavailableError

__all__ = ["NotFoundError", "RegugraphError", "UnavailableError"]
