from django.urls import path

from recommender.api import views

urlpatterns = [
    path("suggestions/", views.Suggestions.as_view(), name="suggestions"),
    path("documents/<int:pk>/suggestions/", views.DocumentSuggestions.as_view(), name="document-suggestions"),
    path("documents/<int:pk>/forecast/", views.DocumentForecast.as_view(), name="document-forecast"),
    path("at-risk/", views.AtRisk.as_view(), name="at-risk"),
    path("models/", views.Versions.as_view(), name="models"),
    path("models/<int:pk>/activate/", views.Activation.as_view(), name="model-activate"),
    path("models/runs/", views.Runs.as_view(), name="model-runs"),
    path("models/methods/", views.Methods.as_view(), name="model-methods"),
]
