"""The taxpayer number (ИНН): ten digits for an organisation, twelve for a person."""

import re

WEIGHTS = (3, 7, 2, 4, 10, 3, 5, 9, 4, 6, 8)


def is_inn(digits: str) -> bool:
    """Whether its check digits agree with the rest, which a slip of the hand or of the scanner breaks."""
    if not re.fullmatch("[0-9]{10}|[0-9]{12}", digits):
        return False
    return all(digits[at] == _check_digit(digits[:at]) for at in ((9,) if len(digits) == 10 else (10, 11)))


def _check_digit(digits: str) -> str:
    return str(
        sum(int(digit) * weight for digit, weight in zip(digits, WEIGHTS[-len(digits) :], strict=True)) % 11 % 10
    )
