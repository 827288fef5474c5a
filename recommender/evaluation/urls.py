from django.urls import path

from recommender.evaluation import views

app_name = "evaluation"

urlpatterns = [
    path("quality/", views.quality, name="quality"),
    path("quality/in-use/", views.in_use, name="in-use"),
    path("quality/methods/", views.methods, name="methods"),
]
