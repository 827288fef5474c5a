from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("people", "0004_correspondent_inn")]

    operations = [
        migrations.AddField("correspondent", "is_withheld", models.BooleanField(default=False, editable=False)),
    ]
