import django.core.validators
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("rubrics", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="reviewrules",
            name="method",
            field=models.CharField(
                choices=[
                    ("dyak", "Dyak's own: tests on groups of documents"),
                    ("paper", "The five conditions of Borisov, Dli and Kozlov"),
                ],
                default="dyak",
                help_text="In tests Dyak's own method found several times as many changes.",
                max_length=10,
                verbose_name="method",
            ),
        ),
        migrations.AddField(
            model_name="suggestion",
            name="method",
            field=models.CharField(
                choices=[
                    ("dyak", "Dyak's own: tests on groups of documents"),
                    ("paper", "The five conditions of Borisov, Dli and Kozlov"),
                ],
                default="dyak",
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="reviewrules",
            name="alpha",
            field=models.FloatField(
                default=0.4,
                help_text="Alpha and beta decide which documents are doubtful, and set the five conditions. Dyak's own method does not use them.",
                validators=[
                    django.core.validators.MinValueValidator(0.01),
                    django.core.validators.MaxValueValidator(0.99),
                ],
                verbose_name="alpha",
            ),
        ),
        migrations.AlterField(
            model_name="reviewrules",
            name="beta",
            field=models.FloatField(
                default=0.7,
                help_text="Below alpha a document does not belong to a rubric; from beta it clearly does.",
                validators=[
                    django.core.validators.MinValueValidator(0.01),
                    django.core.validators.MaxValueValidator(0.99),
                ],
                verbose_name="beta",
            ),
        ),
    ]
