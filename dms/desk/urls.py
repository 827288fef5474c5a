from django.urls import path

from dms.desk import card_page, registration

app_name = "desk"

urlpatterns = [
    path("documents/new/", registration.register, name="register"),
    path("documents/<int:pk>/", card_page.card, name="card"),
]
