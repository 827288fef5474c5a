"""This morning's post: typed letters, scans, a stack with separator sheets, and mail."""

import io
from datetime import timedelta
from email.message import EmailMessage
from random import Random

import segno
from django.core.files.base import ContentFile
from django.utils import timezone
from PIL import Image

from dms.inbox.actions.arrival import receive_item
from dms.inbox.models import Source
from dms.inbox.stamps import SEPARATOR
from dms.people.models import operator
from dms.site.demo.drawing import InventedLetter, as_pdf, as_text, can_draw, scanned
from dms.site.demo.town import ADDRESSEE, GREETING, letterheads, town

TYPED, MAILED, STACKED = 6, 3, 3
COMPLAINT = (
    "Здравствуйте!\n\nУ нас во дворе на ул. Липовой, 14 уже вторую неделю не горят фонари. Я возвращаюсь с работы "
    "в полной темноте. Помогите, пожалуйста!\n\nВласова Ирина Николаевна"
)
ADVERTISEMENT = "Только в январе: офисная бумага со скидкой 30%. Доставка бесплатно."


def invented_letter(index: int) -> InventedLetter:
    random, today = Random(index), timezone.localdate()
    sender = town()["senders"][index % len(town()["senders"])][0]
    forms = [form for form in town()["forms"] if "senders" in form]
    form = next((form for form in forms if sender in form["senders"]), forms[0])
    topics = [topic for topic in town()["topics"] if "section" in topic and _headings(topic)]
    topic = topics[index % len(topics)]
    place = {"street": f"ул. {random.choice(town()['words']['streets'])}", "house": random.randint(1, 90)}
    request = f"{random.choice(form['requests'])} {random.choice(topic['wishes'])}."
    if index % 4 == 0:
        request += f" Ответ просим направить в срок до {today + timedelta(21):%d.%m.%Y}."
    paragraphs = [
        GREETING,
        " ".join([random.choice(form["openings"]), *random.sample(topic["facts"], 3)]),
        request,
    ]
    return InventedLetter(
        **letterheads()[sender],
        number=f"{index + 1:02}-{random.randint(10, 40)}/{1200 + index * 37}",
        dated=today - timedelta(random.randint(5, 12)),
        addressee=ADDRESSEE,
        heading=random.choice(_headings(topic)).format(**place),
        paragraphs=tuple(paragraph.format(**place) for paragraph in paragraphs),
    )


def _headings(topic: dict[str, list[str]]) -> list[str]:
    return [summary for summary in topic["summaries"] if summary.startswith(("О ", "Об "))]


def _typed(letter: InventedLetter) -> tuple[str, bytes]:
    name = f"Письмо {letter.number.replace('/', '_')}"
    return (f"{name}.pdf", as_pdf(letter)) if can_draw() else (f"{name}.txt", as_text(letter).encode())


def _message(sender: str, subject: str, text: str, attachment: tuple[str, bytes] | None = None) -> tuple[str, bytes]:
    message = EmailMessage()
    message["From"], message["To"], message["Subject"] = sender, "office@example.org", subject
    message.set_content(text)
    if attachment:
        message.add_attachment(attachment[1], "application", "octet-stream", filename=attachment[0])
    return "message.eml", message.as_bytes()


def _stack(letters: list[InventedLetter]) -> tuple[str, bytes]:
    scans = [scanned(as_pdf(letter)) for letter in letters]
    code, sheet = io.BytesIO(), Image.new("L", scans[0].size, "white")
    segno.make_qr(SEPARATOR).save(code, kind="png", scale=30)
    sheet.paste(Image.open(code), (390, 700))
    first, *rest = [page for scan in scans for page in (sheet, scan)][1:]
    pdf = io.BytesIO()
    first.save(pdf, "PDF", resolution=200, save_all=True, append_images=rest)
    return "scan0001.pdf", pdf.getvalue()


def fill_inbox() -> None:
    """The worker reads them once the demo is served."""
    letters = [invented_letter(index) for index in range(TYPED + MAILED + STACKED)]
    post = [(Source.UPLOAD, _typed(letter)) for letter in letters[:TYPED]]
    for letter in letters[TYPED : TYPED + MAILED]:
        note = f"Добрый день!\n\nНаправляем письмо № {letter.number}. Просим подтвердить получение."
        post.append((Source.MAILBOX, _message(letter.contacts.split()[-1], "Письмо", note, _typed(letter))))
    post.append((Source.MAILBOX, _message("Ирина Власова <vlasova@example.org>", "Не горят фонари", COMPLAINT)))
    post.append((Source.MAILBOX, _message("sale@example.com", "Бумага со скидкой", ADVERTISEMENT)))
    if can_draw():
        post.append((Source.FOLDER, _stack(letters[-STACKED:])))
    for left, (source, (name, data)) in zip(range(len(post), 0, -1), post, strict=True):
        receive_item(operator(), source, name, ContentFile(data), timezone.now() - timedelta(minutes=7 * left))
