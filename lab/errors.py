"""The lab's one exception."""


class LabError(Exception):
    """A part of the lab is missing, failed or did not answer. The message says which."""
