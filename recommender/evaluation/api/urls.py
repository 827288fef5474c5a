from django.urls import path

from recommender.evaluation.api import views

urlpatterns = [
    path("quality/", views.Quality.as_view(), name="quality"),
    path("quality/evaluations/", views.Evaluations.as_view(), name="evaluations"),
]
