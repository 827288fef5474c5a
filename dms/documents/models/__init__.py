from dms.documents.models.cards import (
    Access,
    Batch,
    Body,
    Document,
    FieldValue,
    Filing,
    FormerFiling,
    Link,
    Participant,
    Result,
    Viewing,
)
from dms.documents.models.directories import Counter, CustomField, Journal, Kind, Rubric, Urgency

__all__ = [
    "Access",
    "Batch",
    "Body",
    "Counter",
    "CustomField",
    "Document",
    "FieldValue",
    "Filing",
    "FormerFiling",
    "Journal",
    "Kind",
    "Link",
    "Participant",
    "Result",
    "Rubric",
    "Urgency",
    "Viewing",
]
