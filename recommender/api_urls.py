from django.urls import path

from recommender import api

urlpatterns = [
    path("suggestions/", api.Suggestions.as_view(), name="suggestions"),
    path("documents/<int:pk>/suggestions/", api.DocumentSuggestions.as_view(), name="document-suggestions"),
    path("documents/<int:pk>/forecast/", api.DocumentForecast.as_view(), name="document-forecast"),
    path("at-risk/", api.AtRisk.as_view(), name="at-risk"),
    path("models/", api.Versions.as_view(), name="models"),
    path("models/<int:pk>/activate/", api.Activation.as_view(), name="model-activate"),
    path("models/runs/", api.Runs.as_view(), name="model-runs"),
    path("models/methods/", api.Methods.as_view(), name="model-methods"),
]
