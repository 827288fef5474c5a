"""The items of orders and minutes over REST."""

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import exceptions, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from dms.documents.models import Document
from dms.documents.visibility import visible_document
from dms.outgoing.actions.orders import OrderItem, assign_items, stop_repeats
from dms.outgoing.models import RepeatingItem
from dms.outgoing.selectors.orders import repeats_of
from dms.people.permissions import current_user
from dms.resolutions.actions.assignments import MOST_ITEMS, ItemRefused
from dms.resolutions.api.serializers import ItemSerializer
from dms.web.api import Strict, validated
from dms.web.idempotency import IDEMPOTENCY_PARAMETER, create_once


class OrderItemSerializer(Strict, ItemSerializer):
    urgency = co_due_on = for_information = forwarding = route = None  # type: ignore[assignment]
    repeat = serializers.ChoiceField(RepeatingItem.Period.choices, required=False, help_text="Counted from `due_on`.")
    until = serializers.DateField(required=False, allow_null=True, help_text="No repeat is due after this day.")


class OrderItemsSerializer(Strict):
    items = serializers.ListField(child=OrderItemSerializer(), min_length=1, max_length=MOST_ITEMS)


class RepeatingItemSerializer(serializers.ModelSerializer[RepeatingItem]):
    class Meta:
        model = RepeatingItem
        fields = read_only_fields = ["id", "task", "period", "first_due_on", "until", "issued", "next_on", "ending"]


REPEATS = inline_serializer("RepeatingItems", {"results": RepeatingItemSerializer(many=True)})


def _repeats(order: Document, status: int = 200) -> Response:
    return Response({"results": RepeatingItemSerializer(repeats_of(order), many=True).data}, status)


class Items(APIView):
    @extend_schema(responses=REPEATS)
    def get(self, request: Request, pk: int) -> Response:
        """The items that repeat or used to, each with the lead's task of its latest repeat."""
        return _repeats(visible_document(request.user, pk))

    @extend_schema(request=OrderItemsSerializer, responses={201: REPEATS}, parameters=[IDEMPOTENCY_PARAMETER])
    def post(self, request: Request, pk: int) -> Response:
        """Make tasks of the items of an order or of minutes."""
        order = visible_document(request.user, pk)
        items = [OrderItem(**one) for one in validated(OrderItemsSerializer, request)["items"]]
        try:
            create_once(request, lambda: assign_items(current_user(request), order, items))
        except ItemRefused as refusal:
            raise exceptions.ValidationError({"items": {str(refusal.index): refusal.message_dict}}) from None
        return _repeats(order, 201)


class StopItem(APIView):
    @extend_schema(request=None, responses=REPEATS)
    def post(self, request: Request, pk: int, item_id: int) -> Response:
        """Issue no more repeats of this item."""
        order = visible_document(request.user, pk)
        stop_repeats(current_user(request), get_object_or_404(repeats_of(order), pk=item_id))
        return _repeats(order)
