from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("resolutions", "0005_closed_from_above"),
    ]

    operations = [
        migrations.AlterModelOptions(
            name="calendarday",
            options={"ordering": ["day"], "verbose_name": "special day", "verbose_name_plural": "special days"},
        ),
        migrations.AlterModelOptions(
            name="calendaryear",
            options={
                "ordering": ["-year"],
                "verbose_name": "calendar year",
                "verbose_name_plural": "production calendar",
            },
        ),
    ]
