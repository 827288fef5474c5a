from django.urls import path

from recommender.evaluation import api

urlpatterns = [
    path("quality/", api.Quality.as_view(), name="quality"),
    path("quality/evaluations/", api.Evaluations.as_view(), name="evaluations"),
]
