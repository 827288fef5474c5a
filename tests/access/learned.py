"""What the add-ons would have made of the world's documents."""

from dms.documents.actions.registration import register_document
from dms.documents.models import Kind, Rubric
from dms.documents.visibility import learnable
from dms.jobs.runner import run_now
from dms.resolutions.actions.assignments import Item, write_resolution
from recommender.apps import TRAIN
from recommender.models import ModelVersion, Risk
from rubrics.models import Reading, Suggestion
from rubrics.review.actions.apply import apply_suggestion
from rubrics.review.actions.triage import dismiss_suggestion
from rubrics.thesaurus.actions import set_word


def train(office):
    """Real models, whose precedents for the cases' common word are the cases themselves."""
    kind = Kind.objects.create(name="Заявка")
    for _ in range(10):
        document = register_document(office.clerk, {"summary": "Ямы на дороге", "kind": kind})
        write_resolution(office.clerk, document, [Item([office.executor.party])])
    assert run_now(TRAIN, forced=True)["documents"] == learnable().count()


def add_findings(admin, documents):
    """Rows that name each of these documents, as a job would leave them before some were restricted."""
    version = ModelVersion.objects.create(
        state=ModelVersion.State.RETIRED, folder_name=f"{documents[0].pk}", cursor=0, newest_document=0, documents=0
    )
    version.folder.mkdir(parents=True)
    for document in documents:
        document.refresh_from_db()
        Risk.objects.create(document=document, due_on=document.due_on, chance=0.9)
        doubt = {"text_digest": 0, "edition": 0, "verdict": Reading.Verdict.MISFILED}
        Reading.objects.update_or_create(doubt, document=document)
    set_word(admin, Rubric.objects.earliest("id"), "котёл", 0.5)
    pending, dismissed, applied = map(_new_rubric, (documents, documents, []))
    dismiss_suggestion(admin, dismissed)
    apply_suggestion(admin, applied)
    made = {"version": version, "change": pending, "dismissed": dismissed, "applied": applied}
    return {key: row.pk for key, row in made.items()}


def _new_rubric(documents):
    figures = dict.fromkeys(["strength", "certainty", "saving", "misfiled", "hard"], 1)
    facts = dict.fromkeys(["quiet_days", "expected", "strays"], 0)
    picture = [{"rubric": None, "points": [[document.pk, 1, 1] for document in documents]}]
    suggestion = Suggestion.objects.create(change=Suggestion.Change.NEW, facts=facts, picture=picture, **figures)
    group = suggestion.groups.create(name=f"Котельные {suggestion.pk}", keywords=["котёл"])
    for document in documents:
        suggestion.evidence.create(document=document, group=group)
    return suggestion
