from dataclasses import dataclass

import pytest

from dms.documents.actions.registration import register_document
from dms.documents.models import Document
from dms.jobs.runner import run_queued
from rubrics.ontology.actions.classes import save_axis, save_class
from rubrics.ontology.actions.concepts import save_concept
from rubrics.ontology.models import Axis, Concept, DocumentClass


@dataclass
class Town:
    transport: Concept
    roads: Concept
    heating: Concept
    axis: Axis
    travel: DocumentClass
    warmth: DocumentClass
    pothole: Document
    cold: Document
    greeting: Document


@pytest.fixture
def town(office):
    """Roads are a part of transport. One document is about roads, one about heating, one about neither."""
    admin = office.admin
    documents = [
        register_document(office.clerk, {"summary": summary})
        for summary in ("На дорогах ямы, асфальта нет", "Холодные батареи, нет отопления", "Поздравляем с юбилеем")
    ]
    transport = save_concept(admin, {"labels": {"ru": ["Транспорт"], "en": ["Transport"]}})
    roads = save_concept(
        admin, {"labels": {"ru": ["Дороги", "Трасса"]}, "context": {"асфальт": 0.5}, "part_of": [transport]}
    )
    heating = save_concept(admin, {"labels": {"ru": ["Отопление"]}, "context": {"холодная батарея": 0.8}})
    axis = save_axis(admin, "Тема")
    travel = save_class(admin, axis, "Проезд", {"high": [transport]})
    warmth = save_class(admin, axis, "Тепло", {"high": [heating]})
    run_queued()
    return Town(transport, roads, heating, axis, travel, warmth, *documents)
