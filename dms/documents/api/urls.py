from django.urls import path

from dms.documents.api.changes import Changes
from dms.documents.api.directories import DirectoryList
from dms.documents.api.entries import MergeCorrespondent, entry_routes

urlpatterns = [
    path("changes/", Changes.as_view(), name="changes"),
    *entry_routes(),
    path("directories/correspondents/<int:pk>/merge/", MergeCorrespondent.as_view(), name="merge-correspondent"),
    path("directories/<slug:directory>/", DirectoryList.as_view(), name="directory-list"),
]
