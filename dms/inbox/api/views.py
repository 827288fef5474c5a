from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import generics
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from dms.files.api.views import NewFileSerializer
from dms.inbox.actions.arrival import receive_item
from dms.inbox.api import serializers
from dms.inbox.models import Item, Source
from dms.inbox.selectors import visible_item, visible_items
from dms.people.permissions import current_user
from dms.web.api import validated


def item_response(request: Request, pk: int, status: int = 200) -> Response:
    return Response(serializers.ItemSerializer(visible_item(current_user(request), pk)).data, status)


class Items(generics.ListAPIView[Item]):
    """The inbox, newest first."""

    queryset = Item.objects.none()
    serializer_class = serializers.ItemSerializer
    parser_classes = [MultiPartParser]
    filterset_fields = ["state", "source"]

    def get_queryset(self) -> QuerySet[Item]:
        return visible_items(current_user(self.request))

    @extend_schema(request=NewFileSerializer, responses={201: serializers.ItemSerializer})
    def post(self, request: Request) -> Response:
        """Put a file or a message into the inbox. The same bytes or Message-ID again give the same item."""
        file = validated(NewFileSerializer, request)["file"]
        item, _is_new = receive_item(current_user(request), Source.API, file.name, file)
        return item_response(request, item.pk, 201)


class OneItem(APIView):
    @extend_schema(responses=serializers.ItemSerializer)
    def get(self, request: Request, pk: int) -> Response:
        return item_response(request, pk)
