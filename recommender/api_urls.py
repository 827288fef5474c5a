from django.urls import path

from recommender import api

urlpatterns = [path("suggestions/", api.Suggestions.as_view(), name="suggestions")]
