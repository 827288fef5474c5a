from django.urls import path

from recommender import views

app_name = "recommender"

urlpatterns = [path("suggestions/form/", views.form_hints, name="form-hints")]
