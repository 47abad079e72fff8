"""Failures that a user can act on. Interfaces show their text and no traceback."""


class GraphrecError(Exception):
    """The base of every expected failure."""

    def __reduce__(self) -> tuple[object, ...]:
        """Unpickle without `__init__`, to which a subclass may give other arguments than `args`."""
        return BaseException.__new__, (type(self), *self.args), vars(self)


class UsageError(GraphrecError):
    """The call itself is wrong: an option out of range, or two that exclude each other."""


class InputError(GraphrecError):
    """A file or reply cannot be used; the text names the file, the place and the cause."""


class NotFoundError(GraphrecError):
    """No paper, author, reader or job goes by that id or name."""


class AmbiguousError(GraphrecError):
    """Several things go by that name; the text lists them."""


class LimitError(GraphrecError):
    """It has been asked for too often; the text says when to try again."""


class StoreError(GraphrecError):
    """The graph store or the home cannot be reached, read or written."""


class ServiceError(GraphrecError):
    """An outside service refused or failed."""
