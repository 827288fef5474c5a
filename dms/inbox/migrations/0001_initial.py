import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("documents", "0009_delivery_details"),
        ("files", "0002_gaps_and_rereading"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="SourceState",
            fields=[
                (
                    "source",
                    models.CharField(
                        choices=[
                            ("mailbox", "Mailbox"),
                            ("folder", "Scanner's folder"),
                            ("upload", "Added by a clerk"),
                            ("api", "Sent by a program"),
                        ],
                        max_length=10,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("cursor", models.JSONField(default=dict)),
                ("checked_at", models.DateTimeField(null=True)),
                ("error", models.TextField(blank=True)),
                ("left", models.JSONField(default=dict)),
            ],
        ),
        migrations.CreateModel(
            name="Item",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("waiting", "Being read"),
                            ("ready", "Ready"),
                            ("registered", "Registered"),
                            ("attached", "Attached to a card"),
                            ("rejected", "Rejected"),
                            ("regrouped", "Split or joined"),
                        ],
                        default="waiting",
                        max_length=10,
                    ),
                ),
                (
                    "source",
                    models.CharField(
                        choices=[
                            ("mailbox", "Mailbox"),
                            ("folder", "Scanner's folder"),
                            ("upload", "Added by a clerk"),
                            ("api", "Sent by a program"),
                        ],
                        max_length=10,
                    ),
                ),
                ("received_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("sha256", models.CharField(blank=True, max_length=64)),
                ("message_key", models.CharField(blank=True, max_length=64)),
                ("title", models.CharField(max_length=500)),
                ("is_mail", models.BooleanField(default=False)),
                ("note", models.TextField(blank=True)),
                ("pages", models.PositiveIntegerField(null=True)),
                ("offers", models.JSONField(default=dict)),
                ("suggestions", models.JSONField(null=True)),
                ("stamps", models.JSONField(default=list)),
                ("held_until", models.DateTimeField(null=True)),
                ("decided_at", models.DateTimeField(null=True)),
                ("reason", models.CharField(blank=True, max_length=500)),
                (
                    "added_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("attachments", models.ManyToManyField(related_name="+", to="files.attachment")),
                (
                    "decided_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "document",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="documents.document",
                    ),
                ),
                (
                    "held_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("origins", models.ManyToManyField(related_name="parts", to="inbox.item")),
            ],
        ),
        migrations.CreateModel(
            name="ItemFile",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=500)),
                ("is_message", models.BooleanField(default=False)),
                (
                    "content",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="inbox_files", to="files.content"
                    ),
                ),
                (
                    "item",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="files", to="inbox.item"
                    ),
                ),
            ],
            options={
                "ordering": ["is_message", "id"],
            },
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(fields=["state", "received_at"], name="inbox_item_state_1d2378_idx"),
        ),
        migrations.AddConstraint(
            model_name="item",
            constraint=models.UniqueConstraint(
                condition=models.Q(("sha256", ""), _negated=True), fields=("sha256",), name="bytes_arrive_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="item",
            constraint=models.UniqueConstraint(
                condition=models.Q(("message_key", ""), _negated=True),
                fields=("message_key",),
                name="message_arrives_once",
            ),
        ),
    ]
