from django.contrib.auth.views import LogoutView
from django.urls import path

from dms.people import views

app_name = "people"

urlpatterns = [
    path("setup/", views.setup, name="setup"),
    path("sign-in/", views.SignIn.as_view(), name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("profile/", views.profile, name="profile"),
    path("profile/password/", views.change_password, name="password"),
    path("profile/second-factor/", views.switch_second_factor, name="second-factor"),
    path("profile/tokens/<int:pk>/revoke/", views.revoke_token, name="revoke-token"),
]
