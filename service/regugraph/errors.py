"""The exceptions that the Python API raises."""

from regugraph_messages import NotFoundError, RegugraphError

__all__ = ["NotFoundError", "RegugraphError"]
