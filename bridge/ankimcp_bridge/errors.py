class ActionError(Exception):
    """A refusal, in AnkiConnect's words wherever the add-on has the same one."""
