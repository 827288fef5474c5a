import django.core.validators
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("people", "0002_former_name"),
    ]

    operations = [
        migrations.CreateModel(
            name="Office",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=500, verbose_name="full name")),
                ("short_name", models.CharField(blank=True, max_length=200, verbose_name="short name")),
                ("parent_body", models.CharField(blank=True, max_length=500, verbose_name="higher body")),
                (
                    "place",
                    models.CharField(
                        blank=True, help_text="Where orders are issued.", max_length=200, verbose_name="town"
                    ),
                ),
                ("address", models.CharField(blank=True, max_length=500, verbose_name="address")),
                ("phone", models.CharField(blank=True, max_length=100, verbose_name="phone")),
                ("email", models.EmailField(blank=True, max_length=254, verbose_name="e-mail")),
                ("website", models.CharField(blank=True, max_length=200, verbose_name="website")),
                (
                    "okpo",
                    models.CharField(
                        blank=True,
                        max_length=14,
                        validators=[
                            django.core.validators.RegexValidator(
                                "^([0-9]{8}|[0-9]{10}|[0-9]{14})$", "Check the digits: their number is wrong."
                            )
                        ],
                        verbose_name="OKPO",
                    ),
                ),
                (
                    "ogrn",
                    models.CharField(
                        blank=True,
                        max_length=13,
                        validators=[
                            django.core.validators.RegexValidator(
                                "^([0-9]{13})$", "Check the digits: their number is wrong."
                            )
                        ],
                        verbose_name="OGRN",
                    ),
                ),
                (
                    "inn",
                    models.CharField(
                        blank=True,
                        max_length=10,
                        validators=[
                            django.core.validators.RegexValidator(
                                "^([0-9]{10})$", "Check the digits: their number is wrong."
                            )
                        ],
                        verbose_name="INN",
                    ),
                ),
                ("kpp", models.CharField(blank=True, max_length=9, verbose_name="KPP")),
            ],
            options={
                "verbose_name": "details of the office",
                "verbose_name_plural": "details of the office",
                "constraints": [models.CheckConstraint(condition=models.Q(("id", 1)), name="one_office")],
            },
        ),
    ]
