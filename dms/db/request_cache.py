"""Asking the database a small question once a request, however many parts of the page need the answer."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any, TypeVar

K = TypeVar("K", bound=Hashable)
T = TypeVar("T")

_answers: ContextVar[dict[Hashable, Any] | None] = ContextVar("answers", default=None)


@contextmanager
def request_cache() -> Iterator[None]:
    token = _answers.set({})
    try:
        yield
    finally:
        _answers.reset(token)


@contextmanager
def uncached() -> Iterator[None]:
    """Inside, every question is really asked; afterwards, earlier answers are forgotten."""
    earlier, token = _answers.get(), _answers.set(None)
    try:
        yield
    finally:
        _answers.reset(token)
        if earlier:
            earlier.clear()


def request_cached(ask: Callable[[K], T]) -> Callable[[K], T]:
    """The answer is shared, so it must not be mutable."""

    @wraps(ask)
    def answer(question: K) -> T:
        answers = _answers.get()
        if answers is None:
            return ask(question)
        if (ask, question) not in answers:
            answers[ask, question] = ask(question)
        return answers[ask, question]  # type: ignore[no-any-return]

    return answer
