import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="DirectoryAccount",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "source",
                    models.CharField(
                        choices=[("ldap", "LDAP / Active Directory"), ("oidc", "OpenID Connect")],
                        max_length=4,
                        verbose_name="directory",
                    ),
                ),
                ("subject", models.CharField(blank=True, editable=False, max_length=600)),
                (
                    "confirmed_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, editable=False, verbose_name="last confirmed"
                    ),
                ),
                (
                    "suspended",
                    models.BooleanField(default=False, editable=False, verbose_name="locked out by the directory"),
                ),
                (
                    "user",
                    models.OneToOneField(
                        help_text="The directory's person with this login takes it over. Its password in Dyak stops working.",
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="directory_account",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="user",
                    ),
                ),
            ],
            options={
                "verbose_name": "directory account",
                "verbose_name_plural": "directory accounts",
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("subject", ""), _negated=True),
                        fields=("source", "subject"),
                        name="one_login_a_person",
                    )
                ],
            },
        ),
    ]
