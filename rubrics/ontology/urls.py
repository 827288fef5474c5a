from django.urls import path

from rubrics.ontology.views import classes, concepts, maintenance, panels

app_name = "ontology"

urlpatterns = [
    path("ontology/", concepts.concepts, name="concepts"),
    path("ontology/concepts/new/", concepts.concept, name="new-concept"),
    path("ontology/concepts/<int:pk>/", concepts.concept, name="concept"),
    path("ontology/concepts/<int:pk>/delete/", concepts.remove_concept, name="delete-concept"),
    path("ontology/proposals/", concepts.proposals, name="proposals"),
    path("ontology/axes/", classes.axes, name="axes"),
    path("ontology/axes/<int:pk>/", classes.axis, name="axis"),
    path("ontology/axes/<int:pk>/delete/", classes.remove_axis, name="delete-axis"),
    path("ontology/axes/<int:pk>/unclassified/", classes.unclassified_documents, name="unclassified"),
    path("ontology/axes/<int:axis_id>/new/", classes.editor, name="new-class"),
    path("ontology/classes/<int:pk>/", classes.editor, name="class"),
    path("ontology/classes/<int:pk>/delete/", classes.remove_class, name="delete-class"),
    path("ontology/upkeep/", maintenance.upkeep, name="upkeep"),
    path("ontology/formula/", maintenance.formula, name="formula"),
    path("ontology/export/<str:form>", maintenance.export, name="export"),
    path("ontology/choices/<slug:directory>/", panels.choices, name="choices"),
    path("documents/<int:pk>/concepts/", panels.card_panel, name="card-panel"),
]
