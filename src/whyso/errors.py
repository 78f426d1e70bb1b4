"""The exceptions that whyso raises."""


class WhysoError(Exception):
    """The base of every error that whyso raises on purpose. Its message is one line that names the cause."""


class InputError(WhysoError):
    """Reviews, a setting or a path that cannot be used."""
