"""Time reclassification by the ontology, beside a term-frequency classifier on the same documents and classes."""

import argparse
import os
import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path

import django

REPEATS = 5
CHUNK = 5000


def prepare(journal: Path) -> None:
    from django.core.management import call_command

    from benchmarks.jobs import build_ontology
    from dms.documents.models import Document

    call_command("migrate", verbosity=0)
    if not Document.objects.exists():
        call_command("import", str(journal), stdout=sys.stderr)
    build_ontology()


def measure() -> None:
    from django.db import connection
    from django.db.models import Count

    from benchmarks.jobs import timed
    from dms.jobs.runner import run_now
    from dms.people.models import operator
    from rubrics.ontology.actions.classes import save_class
    from rubrics.ontology.actions.index import invalidate_classes
    from rubrics.ontology.apps import CLASSIFY
    from rubrics.ontology.jobs.classify import classifier_of
    from rubrics.ontology.models import Axis, Placement, Profile
    from rubrics.ontology.profiles import read_profiles

    axis = Axis.objects.filter(classes__conditions__concept__origin__startswith="rubric:").first()
    if axis is None:
        sys.exit("The journal needs documents with text and rubrics.")
    placements = Placement.objects.filter(axis=axis)
    print(f"{Profile.objects.count()} documents, {axis.classes.count()} classes, {connection.vendor}")

    sizes = placements.exclude(document_class=None).values_list("document_class").annotate(size=Count("*"))
    largest = axis.classes.get(pk=sizes.order_by("-size")[0][0])
    original = largest.definition
    definitions = cycle([{"low": original["high"]}, original])

    def change_a_class() -> None:
        save_class(operator(), axis, largest.name, next(definitions), largest)
        run_now(CLASSIFY)

    def place_everything() -> None:
        placements.delete()
        invalidate_classes(Axis.objects.filter(pk=axis.pk))
        run_now(CLASSIFY)

    before = set(placements.values_list("document", "document_class"))
    change_a_class()
    moved = len(before - set(placements.values_list("document", "document_class")))
    whole = timed(f"Change the largest class, reclassify, store ({moved} move)", change_a_class, REPEATS)
    timed(f"Delete all {len(before)} results, reclassify, store", place_everything, REPEATS)
    if set(placements.values_list("document", "document_class")) != before:
        sys.exit("The original definitions did not give the original classes back.")

    _ids, degrees = read_profiles(Profile.objects.all())
    classifier = classifier_of(axis)
    scoring = timed(
        f"Ontology, scoring in memory ({len(degrees.values)} degrees)", lambda: classifier.classify(degrees), REPEATS
    )
    rival = term_frequency()
    print(f"Term frequency takes {rival / scoring:.1f} times the scoring, {rival / whole:.1f} times the whole change.")


def term_frequency() -> float:
    """One sparse-by-dense product in single precision, with the index and the centres already in memory."""
    import numpy as np
    from scipy import sparse

    from benchmarks.jobs import timed
    from dms.documents.visibility import learnable
    from dms.text.words import lemma
    from recommender.data.documents import cases_of
    from rubrics.ontology.models import TermStatistics
    from rubrics.ontology.semantics.methods import Centres
    from rubrics.ontology.semantics.terms import words_of
    from rubrics.ontology.semantics.vectors import Statistics, vectorize

    stored = TermStatistics.objects.get()
    counted, known = Statistics(stored.documents, stored.frequencies), stored.frequencies
    cases, parts, rubrics = cases_of(learnable()), [], []
    while chunk := list(islice(cases, CHUNK)):
        texts = [list(map(lemma, words_of(case))) for case in chunk]
        parts.append(vectorize(texts, counted, known)[:, : len(known)].astype(np.float32))
        rubrics += (case.rubrics for case in chunk)
    vectors = sparse.vstack(parts, format="csr")
    centres = Centres(vectors, rubrics)
    name = f"Term frequency, scoring in memory ({vectors.nnz} weights)"
    return timed(name, lambda: centres.likeness(vectors).argmax(axis=1), REPEATS)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("journal", type=Path, help="a journal file with text and rubrics")
    parser.add_argument("--home", type=Path, help="keep the scratch office here, and use it again on the next run")
    parser.add_argument("--database-url", default="", help="a scratch PostgreSQL database (default: SQLite)")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(
            DJANGO_SETTINGS_MODULE="dms.site.settings",
            DYAK_HOME=str(options.home or scratch),
            DYAK_DATABASE_URL=options.database_url,
            DYAK_REDIS_URL="",
        )
        django.setup()
        prepare(options.journal)
        measure()


if __name__ == "__main__":
    main()
