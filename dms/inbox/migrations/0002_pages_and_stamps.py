from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("inbox", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="StampKey",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=64)),
            ],
        ),
        migrations.AddField(
            model_name="item",
            name="is_restored",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="itemfile",
            name="pages",
            field=models.PositiveIntegerField(null=True),
        ),
    ]
