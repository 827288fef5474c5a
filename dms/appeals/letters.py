"""The wording of the letters that are drafted for an appeal. It is in the office's language, not the user's."""

from collections.abc import Sequence

from django.conf import settings
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from dms.appeals.models import Ground, Particulars
from dms.documents.card import Card
from dms.documents.models import Document, Rubric
from dms.people.models import Correspondent
from dms.resolutions.deadlines import dotted


def _facts(appeal: Document) -> dict[str, str]:
    return {"number": appeal.number, "registered": dotted(timezone.localdate(appeal.registered_at))}


def _text(*paragraphs: str) -> str:
    return "\n\n".join(filter(None, paragraphs))


def _applicant(appeal: Document) -> str:
    return _("Applicant: %(name)s") % {"name": appeal.correspondent.name} if appeal.correspondent else ""


def _questions(rubrics: Sequence[Rubric]) -> str:
    names = "; ".join(f"«{rubric.name}»" for rubric in rubrics)
    return _("This concerns the following questions: %(names)s.") % {"names": names} if rubrics else ""


def _to_citizen(appeal: Document, summary: str, text: str) -> Card:
    others = list(appeal.co_applicants.all())
    return Card(summary=summary, text=text, correspondent=appeal.correspondent or others.pop(0), co_applicants=others)


def cover_letter(appeal: Document, rubrics: Sequence[Rubric], body: Correspondent, *, quoting: bool) -> Card:
    """No `rubrics` stands for the whole appeal. One that has no file to enclose is quoted."""
    with translation.override(settings.LANGUAGE_CODE):
        text = _text(
            _(
                "Under article 8 of Federal Law No. 59-FZ of 02.05.2006 we forward appeal No. %(number)s of "
                "%(registered)s to you, as the matter is within your competence."
            )
            % _facts(appeal),
            _questions(rubrics),
            _applicant(appeal),
            _contacts(appeal),
            _("Please consider it and reply to the applicant."),
            _text(_("The text of the appeal:"), appeal.body.text or appeal.summary) if quoting else "",
        )
        summary = _("On forwarding appeal No. %(number)s of %(registered)s") % _facts(appeal)
    return Card(summary=summary, text=text, correspondent=body)


def _contacts(appeal: Document) -> str:
    address = return_address(appeal)
    return _("Address for the reply: %(address)s") % {"address": address} if address else ""


def return_address(appeal: Document) -> str:
    applicant = appeal.correspondent or Correspondent()
    return ", ".join(filter(None, [applicant.address, appeal.sender_email or applicant.email]))


def forwarding_notice(appeal: Document, rubrics: Sequence[Rubric], bodies: Sequence[Correspondent]) -> Card:
    with translation.override(settings.LANGUAGE_CODE):
        text = _text(
            _(
                "Under article 8 of Federal Law No. 59-FZ of 02.05.2006 your appeal No. %(number)s of %(registered)s "
                "has been forwarded to those competent in the matter: %(bodies)s."
            )
            % (_facts(appeal) | {"bodies": "; ".join(body.name for body in bodies)}),
            _questions(rubrics),
            _("You will hear from us separately on the other questions.") if rubrics else "",
        )
        summary = _("Notice of forwarding: appeal No. %(number)s of %(registered)s") % _facts(appeal)
    return _to_citizen(appeal, summary, text)


def no_reply_notice(appeal: Document, rubrics: Sequence[Rubric], ground: Ground) -> Card:
    with translation.override(settings.LANGUAGE_CODE):
        text = _text(
            _("We have received your appeal No. %(number)s of %(registered)s.") % _facts(appeal),
            ground.notice,
            _questions(rubrics),
            _("Legal ground: %(article)s.") % {"article": ground.article},
        )
        summary = _("Notice on appeal No. %(number)s of %(registered)s") % _facts(appeal)
    return _to_citizen(appeal, summary, text)


def report_to_forwarder(appeal: Document, particulars: Particulars) -> Card:
    day = particulars.forwarder_date
    with translation.override(settings.LANGUAGE_CODE):
        theirs = {"number": particulars.forwarder_number or _("no number"), "day": dotted(day) if day else "—"}
        text = _text(
            _("We have considered the appeal that you forwarded with letter No. %(number)s of %(day)s.") % theirs,
            _applicant(appeal),
            *(f"{one.rubric.name}: {one.get_result_display().lower()}." for one in appeal.filings.exclude(result="")),
        )
        summary = _("On the results of considering appeal No. %(number)s of %(registered)s") % _facts(appeal)
    return Card(summary=summary, text=text, correspondent=particulars.forwarder)
