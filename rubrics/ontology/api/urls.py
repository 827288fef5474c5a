from django.urls import path

from rubrics.ontology.api import views
from rubrics.ontology.filters import add_filters

add_filters()

urlpatterns = [
    path("ontology/concepts/", views.Concepts.as_view(), name="concept-list"),
    path("ontology/concepts/<int:pk>/", views.OneConcept.as_view(), name="concept-detail"),
    path("ontology/axes/", views.Axes.as_view(), name="axis-list"),
    path("ontology/axes/<int:pk>/", views.OneAxis.as_view(), name="axis-detail"),
    path("ontology/classes/", views.Classes.as_view(), name="class-list"),
    path("ontology/classes/<int:pk>/", views.OneClass.as_view(), name="class-detail"),
    path("ontology/classes/try/", views.Trial.as_view(), name="class-try"),
    path("ontology/classes/draft/", views.Draft.as_view(), name="class-draft"),
    path("ontology/proposals/", views.Proposals.as_view(), name="concept-proposals"),
    path("ontology/proposals/accept/", views.Accept.as_view(), name="concept-proposals-accept"),
    path("ontology/proposals/decline/", views.Decline.as_view(), name="concept-proposals-decline"),
    path("ontology/import/", views.Import.as_view(), name="ontology-import"),
    path("ontology/export/<str:form>", views.Export.as_view(), name="ontology-export"),
    path("ontology/index/", views.Index.as_view(), name="ontology-index"),
    path("documents/<int:pk>/concepts/", views.DocumentConcepts.as_view(), name="document-concepts"),
]
