from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("documents", "0008_restrict_replies"),
    ]

    operations = [
        migrations.AddField(
            model_name="document",
            name="delivery",
            field=models.CharField(
                blank=True,
                choices=[
                    ("post", "By post"),
                    ("email", "By e-mail"),
                    ("courier", "By courier"),
                    ("in_person", "In person"),
                    ("fax", "By fax"),
                    ("system", "Through a portal or another system"),
                ],
                max_length=10,
                verbose_name="way of delivery",
            ),
        ),
        migrations.AddField(
            model_name="document",
            name="sender_email",
            field=models.EmailField(blank=True, max_length=254, verbose_name="sender's e-mail"),
        ),
        migrations.AddField(
            model_name="document",
            name="sender_phone",
            field=models.CharField(blank=True, max_length=100, verbose_name="sender's phone"),
        ),
        migrations.AddField(
            model_name="document",
            name="sender_signer",
            field=models.CharField(blank=True, max_length=300, verbose_name="signed by"),
        ),
        migrations.AddField(
            model_name="document",
            name="sheets",
            field=models.PositiveSmallIntegerField(blank=True, null=True, verbose_name="sheets"),
        ),
        migrations.AlterField(
            model_name="link",
            name="type",
            field=models.CharField(
                choices=[
                    ("reply", "Reply to"),
                    ("interim_reply", "Interim reply to"),
                    ("duplicate", "Duplicate of"),
                    ("repeat", "Repeat of"),
                    ("response", "In answer to our letter"),
                    ("reregistered", "Re-registered from"),
                ],
                max_length=15,
            ),
        ),
    ]
