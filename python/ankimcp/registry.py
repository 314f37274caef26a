"""The table of actions.

An action is a function whose parameters are named as they are on the wire. It returns plain JSON
values and raises ActionError to refuse. Its module is imported in actions/__init__.py,
or by the one host that offers it.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

Json = dict[str, Any]
Access = Literal["reads", "writes", "manages"]
Handler = TypeVar("Handler", bound=Callable[..., Any])


@dataclass(frozen=True)
class Action:
    run: Callable[..., Any]
    access: Access


ACTIONS: dict[str, Action] = {}


def reads(name: str) -> Callable[[Handler], Handler]:
    """Declare an action that takes the open collection and leaves its content as it was."""
    return _register(name, "reads")


def writes(name: str) -> Callable[[Handler], Handler]:
    """Declare an action that takes the open collection and changes it."""
    return _register(name, "writes")


def manages(name: str) -> Callable[[Handler], Handler]:
    """Declare an action that takes the host, and asks it for the collection only if it needs to."""
    return _register(name, "manages")


def _register(name: str, access: Access) -> Callable[[Handler], Handler]:
    def decorate(handler: Handler) -> Handler:
        if name in ACTIONS:
            raise ValueError(f"the action {name} is declared twice")
        ACTIONS[name] = Action(handler, access)
        return handler

    return decorate
