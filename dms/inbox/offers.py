"""What a letter says of itself, as offers for its card."""

from collections.abc import Sequence
from typing import Any

from dms.files.models import Content
from dms.files.storage import path_of
from dms.text.files.isolation import extract_in_subprocess
from dms.text.letters import read_letter


def read_offers(contents: Sequence[Content]) -> dict[str, dict[str, Any]]:
    """For an item's files, a message last: {name: {"value", "sure", "content", "page", "box"}} of what was found."""
    content = contents[0]
    letter = read_letter(extract_in_subprocess(path_of(content.sha256), content.name).text)
    found = {"summary": letter.summary, "sender_number": letter.number, "sender_date": letter.dated}
    place = {"sure": False, "content": content.pk, "page": None, "box": None}
    return {name: {"value": str(value), **place} for name, value in found.items() if value}
