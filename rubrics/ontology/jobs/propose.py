"""Drawing proposals from the archive's rubrics, kinds and significant terms."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from django.utils.translation import gettext as _

from dms.db.transaction import change
from dms.documents.models import Kind, Rubric
from dms.jobs.kinds import Progress
from dms.people.named import LONGEST_NAME
from dms.text.words import lemma, words
from recommender.data.documents import cases_of
from rubrics.ontology.actions.concepts import MOST_WORDINGS
from rubrics.ontology.models import Concept, Proposal
from rubrics.ontology.selectors import newest_sample
from rubrics.ontology.semantics.drafting import CONTEXT_SIZE, Corpus
from rubrics.ontology.semantics.terms import term, words_of

MOST_TERMS = 50


def propose(progress: Progress) -> int:
    """Replaces the open proposals. What was accepted or declined is not proposed again."""
    progress(0, _("Reading the archive"))
    spellings: dict[str, str] = {}
    texts, rubrics, kinds = [], [], []
    for case in cases_of(newest_sample()):
        # One copy of each word, rather than one for each time that it occurs.
        if text := [spellings.setdefault(word, word) for word in words_of(case)]:
            texts.append(text)
            rubrics.append(case.rubrics)
            kinds.append((case.kind,) if case.kind else ())
    corpus = Corpus(texts)
    progress(0.5, _("Drafting contexts"))
    proposals = [
        *_of_directory(Proposal.Source.RUBRIC, list(Rubric.objects.filter(retired=False)), corpus, rubrics),
        *_of_directory(Proposal.Source.KIND, list(Kind.objects.all()), corpus, kinds),
        *_of_terms(corpus),
    ]
    with change():
        Proposal.objects.filter(declined=False).delete()
        settled = {
            *Proposal.objects.values_list("origin", flat=True),
            *Concept.objects.values_list("origin", flat=True),
        }
        return len(Proposal.objects.bulk_create([one for one in proposals if one.origin not in settled], 500))


def _of_directory(
    source: str, entries: Sequence[Rubric | Kind], corpus: Corpus, subjects: Sequence[tuple[int, ...]]
) -> Iterator[Proposal]:
    contexts, counts = corpus.contexts(subjects), Counter(one for given in subjects for one in given)
    for entry in entries:
        given = re.split("[,;\n]", entry.keywords) if isinstance(entry, Rubric) else []
        keywords = [one.strip() for one in given if words(one) and len(one) <= LONGEST_NAME]
        context = contexts.get(entry.pk, {}) | dict.fromkeys(keywords[: MOST_WORDINGS - CONTEXT_SIZE], 1.0)
        if context:
            origin = f"{source}:{entry.pk}"
            yield Proposal(source=source, origin=origin, name=entry.name, context=context, documents=counts[entry.pk])


def _of_terms(corpus: Corpus) -> Iterator[Proposal]:
    known = {term(wording) for concept in Concept.objects.only("labels") for wording in concept.wordings}
    source = Proposal.Source.TERM
    known.update(term(one.name) for one in Proposal.objects.filter(source=source, declined=True))
    for wording, documents, context in corpus.significant_terms(MOST_TERMS, known):
        origin, name = f"{source}:{lemma(wording)}", wording.capitalize()
        yield Proposal(source=source, origin=origin, name=name, context=context, documents=documents)
