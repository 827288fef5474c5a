from typing import Any

from rest_framework import serializers

from dms.inbox.models import Item


class OffersSerializer(serializers.Serializer[Item]):
    """Each is null when it was not found."""

    summary = serializers.CharField(allow_null=True)
    correspondent = serializers.CharField(allow_null=True, help_text="A name, also when the directory lacks it.")
    sender_number = serializers.CharField(allow_null=True)
    sender_date = serializers.DateField(allow_null=True)
    due_on = serializers.DateField(allow_null=True)
    signer = serializers.CharField(allow_null=True)
    email = serializers.CharField(allow_null=True)
    phone = serializers.CharField(allow_null=True)
    address = serializers.CharField(allow_null=True)
    inn = serializers.CharField(allow_null=True)
    reply_to_number = serializers.CharField(allow_null=True)
    reply_to_date = serializers.DateField(allow_null=True)

    def to_representation(self, item: Item) -> dict[str, Any]:
        return {name: item.offered(name) for name in self.fields}


class ItemSerializer(serializers.ModelSerializer[Item]):
    offers = OffersSerializer(source="*")

    class Meta:
        model = Item
        fields = ["id", "state", "source", "received_at", "title", "offers"]
        read_only_fields = fields
