from django.urls import path

from recommender import models_page, views

app_name = "recommender"

urlpatterns = [
    path("suggestions/form/", views.form_hints, name="form-hints"),
    path("suggestions/form/<int:pk>/", views.form_hints, name="stored-form-hints"),
    path("documents/<int:pk>/suggested-executors/", views.executor_hints, name="executor-hints"),
    path("documents/<int:pk>/outlook/", views.card_panel, name="card-panel"),
    path("at-risk/", views.at_risk, name="at-risk"),
    path("models/", models_page.models, name="models"),
    path("models/train/", models_page.train, name="train"),
    path("models/<int:pk>/activate/", models_page.activate, name="activate"),
]
