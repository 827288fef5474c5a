from django.urls import path

from dms.sso import views

app_name = "sso"

urlpatterns = [path("sign-in/oidc/", views.oidc, name="oidc")]
