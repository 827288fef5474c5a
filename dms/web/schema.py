"""How views and serializers are described in OpenAPI."""

from typing import Any

from drf_spectacular.openapi import AutoSchema
from rest_framework.serializers import ChoiceField, ModelSerializer


class Schema(AutoSchema):
    def _map_serializer_field(self, field: Any, direction: Any, bypass_extensions: bool = False) -> Any:
        """DRF drops `allow_blank` from a read-only choice, though its column may be blank."""
        if isinstance(field, ChoiceField) and field.read_only and isinstance(field.parent, ModelSerializer):
            model: Any = field.parent.Meta.model
            field.allow_blank |= any(column.name == field.source and column.blank for column in model._meta.fields)
        return super()._map_serializer_field(field, direction, bypass_extensions)  # type: ignore[no-untyped-call]
