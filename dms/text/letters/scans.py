"""Reading a scanned page twice, in two ways. Print comes out the same both times, and handwriting does not."""

import re
from collections.abc import Sequence

from PIL import Image

from dms.text.files import ocr, pictures
from dms.text.files.positions import unturned
from dms.text.letters.layout import ASPECT, Word, merged
from dms.text.letters.reading import read_pages
from dms.text.letters.results import READABLE, SURE, TYPED, Letter, Offer
from dms.text.spellings import TO_RUSSIAN
from dms.text.words import is_known, words

# The two readings differ in scale too, so that they do not make the same mistakes.
PAGE_SIDE, HEAD_SIDE = 2600, 3100
HEAD = 0.45
# A number or date that only one reading has must be this clear; when both have it, this.
CLEAR, AGREED = 90, 50
EXACT = ("sender_number", "sender_date", "reply_to_number", "reply_to_date")
MISREAD = {"3AO": "ЗАО", "000": "ООО", "Ne": "№", "No": "№", "Hex.": "Исх.", "Ucx.": "Исх.", "or": "от"}


def read_scan(page: Image.Image, number: int, typed: Sequence[Word] = ()) -> Letter:
    """`typed` is what the page has as text, such as a stamp laid over the picture."""
    _, angle = pictures.straighten(page)
    whole = _recognise(page, angle, number, PAGE_SIDE, 1, ocr.SPARSE)
    if not _is_upright(whole) and (turn := ocr.turn_to_upright(page)):
        angle += turn
        whole = _recognise(page, angle, number, PAGE_SIDE, 1, ocr.SPARSE)
    return reconciled(whole, _recognise(page, angle, number, HEAD_SIDE, HEAD, ocr.RUSSIAN_ROWS), typed)


def read_head(page: Image.Image, number: int, typed: Sequence[Word]) -> Letter:
    """For a typed page, which is straight."""
    sparse = _recognise(page, 0, number, PAGE_SIDE, HEAD, ocr.SPARSE)
    return reconciled(sparse, _recognise(page, 0, number, HEAD_SIDE, HEAD, ocr.RUSSIAN_ROWS), typed)


def reconciled(first: list[Word], second: list[Word], typed: Sequence[Word] = ()) -> Letter:
    """What two readings of one page offer between them. The first is the fuller."""
    readings = [read_pages([_with_typed(_mended(one), typed)]) for one in (first, second)]
    letter: dict[str, Offer | None] = {}
    for name in readings[0] | readings[1]:
        found = [one[name] for one in readings if name in one]
        letter[name] = (_exact if name in EXACT else _summary if name == "summary" else _clearest)(*found)
    return {name: offer for name, offer in letter.items() if offer}


def _agree(one: Offer, other: Offer) -> bool:
    return words(one.value) == words(other.value)


def _ranked(*offers: Offer) -> list[Offer]:
    return sorted(offers, key=lambda offer: (offer.is_guess, -offer.confidence))


def _clearest(*offers: Offer) -> Offer | None:
    best, *others = _ranked(*offers)
    for other in others:
        if _agree(best, other):
            return best
        if other.confidence >= READABLE and other.value.startswith(best.value):
            # The clearer one lost a line.
            return other
    return best if best.confidence >= READABLE else None


def _summary(*offers: Offer) -> Offer:
    """A reading that lost a line would otherwise win, having fewer words to doubt."""
    headings = [offer for offer in offers if not offer.is_guess] or [offers[0]]
    longest = max(len(offer.value) for offer in headings)
    return _ranked(*(offer for offer in headings if len(offer.value) > 0.9 * longest))[0]


def _exact(*offers: Offer) -> Offer | None:
    best, *others = _ranked(*offers)
    if best.confidence == TYPED:
        return best
    if any(_agree(best, other) for other in others):
        return best if best.confidence >= AGREED else None
    return best.guessed() if best.confidence >= CLEAR and all(one.confidence < SURE for one in others) else None


def _recognise(page: Image.Image, angle: float, number: int, side: int, share: float, mode: ocr.Mode) -> list[Word]:
    """The words on the top `share` of the page, once it is turned by the angle."""
    scale = side / max(page.size)
    page = page.resize((round(page.width * scale) or 1, round(page.height * scale) or 1))
    upright = page.rotate(angle, Image.Resampling.BICUBIC, expand=True, fillcolor="white")
    found = ocr.recognise_words(upright.crop((0, 0, upright.width, round(upright.height * share) or 1)), mode)
    return [
        Word(
            text := _respelled(one.text.strip("|_")),
            _confidence(text, one.confidence),
            number,
            unturned(one.box, 0, upright.size, upright.size),
            unturned(one.box, angle, upright.size, page.size),
        )
        for one in found
        if one.text.strip("|_")
    ]


def _respelled(text: str) -> str:
    """Without the Latin letters that were taken for their Russian twins."""
    text = MISREAD.get(text, text)
    russian = "".join(
        one.lower().translate(TO_RUSSIAN).upper() if one.isupper() else one.translate(TO_RUSSIAN) for one in text
    )
    return text if re.search("[a-z@]", russian, re.IGNORECASE) else russian


def _confidence(text: str, confidence: float) -> float:
    """A long word that the dictionary has was hardly misread, whatever Tesseract thinks."""
    letters = text.strip('«»"“”().,;:')
    return max(confidence, SURE - 1) if len(letters) > 3 and is_known(letters) else confidence


def _is_upright(found: list[Word]) -> bool:
    boxes = [word.box for word in found if word.box and len(word.text) > 3 and word.confidence >= SURE]
    return sum(box.right - box.left > box.bottom - box.top for box in boxes) > len(found) / 5


def _mended(found: list[Word]) -> list[Word]:
    """Tesseract takes the room beside a narrow 1 for a space: «201 6»."""
    mended = found[:1]
    for word in found[1:]:
        last = mended[-1]
        if last.box and word.box and re.match(r"1 \d|\d 1", f"{last.text[-1]} {word.text[0]}"):
            height = (last.box.bottom - last.box.top) * ASPECT
            if last.box.left < word.box.left < last.box.right + height / 2 and word.box.top < last.box.bottom:
                word = merged(mended.pop(), word)
        mended.append(word)
    return mended


def _with_typed(recognised: list[Word], typed: Sequence[Word]) -> list[Word]:
    boxes = [word.shown for word in typed if word.shown]
    drawn = [word for word in recognised if word.shown and not any(box.holds_middle_of(word.shown) for box in boxes)]
    return [*drawn, *typed]
