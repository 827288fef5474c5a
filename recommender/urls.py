from django.urls import path

from recommender.views import suggestions, versions

app_name = "recommender"

urlpatterns = [
    path("suggestions/form/", suggestions.form_hints, name="form-hints"),
    path("suggestions/form/<int:pk>/", suggestions.form_hints, name="stored-form-hints"),
    path("documents/<int:pk>/suggested-executors/", suggestions.executor_hints, name="executor-hints"),
    path("documents/<int:pk>/forecast/", suggestions.card_panel, name="card-panel"),
    path("at-risk/", suggestions.at_risk, name="at-risk"),
    path("models/", versions.models, name="models"),
    path("models/train/", versions.train, name="train"),
    path("models/<int:pk>/activate/", versions.activate, name="activate"),
]
