class ActionError(Exception):
    """A refusal, in AnkiConnect's words wherever that has the same one."""


class Unavailable(Exception):
    """The collection or the sync server cannot be used. The message is for the user and names the fix."""
