"""The tests that operators bring along, in the format of the vendor's ops-test-kit (TTK): rows, and a golden."""


class Unjudged(Exception):
    """Something that a row needs is not there, so it is skipped."""


class BadRow(Exception):
    """A row or its golden is wrong, so it says nothing about the operator."""


class Mismatch(Exception):
    """The operator's outputs are not the golden's."""
