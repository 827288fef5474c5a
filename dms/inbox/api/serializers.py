from typing import Any

from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from dms.desk.api.serializers import NewDocumentSerializer
from dms.inbox.filling import is_sure
from dms.inbox.models import LONGEST_REASON, Item, ItemFile
from dms.web.api import Reference, Strict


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
        return {name: item.offered(name) for name in self._declared_fields}


class PlaceSerializer(serializers.Serializer[Any]):
    sure = serializers.BooleanField()
    file = serializers.IntegerField(allow_null=True)
    page = serializers.IntegerField(allow_null=True)
    box = serializers.ListField(
        child=serializers.FloatField(), allow_null=True, help_text="Left, top, right, bottom, as shares of the page."
    )


class ItemFileSerializer(serializers.ModelSerializer[ItemFile]):
    size = serializers.IntegerField(source="content.size")

    class Meta:
        model = ItemFile
        fields = ["id", "name", "size", "pages", "is_message"]
        read_only_fields = fields


class ItemSerializer(serializers.ModelSerializer[Item]):
    """Once an item is on a card, or is split or joined, it has no title, files or offers."""

    offers = OffersSerializer(source="*")
    places = serializers.SerializerMethodField(help_text="For each offer, how sure Dyak is and where it read it.")
    sure = serializers.SerializerMethodField(help_text="Of every field, suggestions included.")
    files = ItemFileSerializer(many=True)
    held_by = Reference(source="holder.party", read_only=True, allow_null=True)
    parts = serializers.PrimaryKeyRelatedField[Item](many=True, read_only=True, help_text="What it was regrouped into.")

    class Meta:
        model = Item
        fields = [
            *("id", "state", "source", "received_at", "title", "files", "offers", "places", "sure"),
            *("held_by", "document", "reason", "parts"),
        ]
        read_only_fields = fields

    @extend_schema_field(serializers.DictField(child=PlaceSerializer()))
    def get_places(self, item: Item) -> dict[str, Any]:
        files = {file.content_id: file.pk for file in item.files.all()}
        return {
            name: {key: offer.get(key) for key in ("sure", "page", "box")} | {"file": files.get(offer.get("content"))}
            for name in OffersSerializer._declared_fields
            if (offer := item.offers.get(name))
        }

    def get_sure(self, item: Item) -> bool:
        return is_sure(item)

    def to_representation(self, item: Item) -> dict[str, Any]:
        shown = super().to_representation(item)
        if item.state == Item.State.REGROUPED:
            # Its letters may be on restricted cards by now.
            shown |= {"title": "", "files": [], "offers": dict.fromkeys(shown["offers"]), "places": {}}
        return shown


class ItemRegistrationSerializer(NewDocumentSerializer):
    link_answered = serializers.BooleanField(default=True, help_text="Link to our letter that «на № …» names.")

    def validate_draft(self, draft: bool) -> bool:
        if draft:
            raise serializers.ValidationError(_("An item cannot become a draft: it waits in the inbox instead."))
        return draft


class AttachSerializer(Strict):
    document = serializers.IntegerField(min_value=1, max_value=2**62)


class RejectSerializer(Strict):
    reason = serializers.CharField(max_length=LONGEST_REASON)


class PageSerializer(Strict):
    file = serializers.IntegerField()
    page = serializers.IntegerField(default=0, help_text="Left out for a file whose `pages` is null.")


class RegroupSerializer(Strict):
    items = serializers.ListField(
        child=serializers.IntegerField(min_value=1, max_value=2**62), min_length=1, max_length=500
    )
    letters = serializers.ListField(
        child=PageSerializer(many=True), help_text="The pages of each new item. Pages that none names are left out."
    )


class PartsSerializer(serializers.Serializer[Any]):
    parts = serializers.ListField(child=serializers.IntegerField())
