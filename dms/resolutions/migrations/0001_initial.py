import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import dms.people.named


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("documents", "0002_usual_journals"),
        ("people", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="CalendarDay",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("day", models.DateField(unique=True, verbose_name="day")),
                ("is_working", models.BooleanField(default=False, verbose_name="is a working day")),
                ("note", models.CharField(blank=True, max_length=200, verbose_name="note")),
            ],
            options={
                "verbose_name": "special day",
                "verbose_name_plural": "production calendar: days",
                "ordering": ["day"],
            },
        ),
        migrations.CreateModel(
            name="CalendarYear",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("year", models.PositiveSmallIntegerField(unique=True, verbose_name="year")),
                (
                    "confirmed",
                    models.BooleanField(
                        default=False,
                        help_text="Tick it when the days have been checked against the decree on days off and regional holidays.",
                        verbose_name="confirmed",
                    ),
                ),
            ],
            options={
                "verbose_name": "calendar year",
                "verbose_name_plural": "production calendar: years",
                "ordering": ["-year"],
            },
        ),
        migrations.CreateModel(
            name="Term",
            fields=[
                (
                    "length",
                    models.PositiveSmallIntegerField(
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(366),
                        ],
                        verbose_name="length",
                    ),
                ),
                (
                    "unit",
                    models.CharField(
                        choices=[
                            ("days", "Calendar days"),
                            ("working_days", "Working days"),
                            ("months", "Months"),
                            ("percent", "Per cent of the lead's term"),
                        ],
                        default="days",
                        max_length=12,
                        verbose_name="counted in",
                    ),
                ),
                ("first_day_counts", models.BooleanField(default=False, verbose_name="the first day counts")),
                (
                    "shift",
                    models.CharField(
                        choices=[
                            ("back", "Back to the last working day"),
                            ("forward", "Forward to the next working day"),
                            ("none", "Leave it on the day off"),
                        ],
                        default="back",
                        max_length=7,
                        verbose_name="a term that ends on a day off moves",
                    ),
                ),
                (
                    "document",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="term",
                        serialize=False,
                        to="documents.document",
                    ),
                ),
                ("rule", models.TextField()),
                ("starts_on", models.DateField()),
                ("ends_on", models.DateField()),
                ("due_on", models.DateField()),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Resolution",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("text", models.TextField(blank=True)),
                (
                    "author",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="people.party"
                    ),
                ),
                (
                    "document",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="resolutions", to="documents.document"
                    ),
                ),
                (
                    "written_by",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="people.party",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Task",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("level", models.PositiveSmallIntegerField(default=1)),
                ("item", models.PositiveSmallIntegerField(default=1)),
                (
                    "role",
                    models.CharField(
                        choices=[("lead", "Lead"), ("co", "Co-executor"), ("information", "For information")],
                        default="lead",
                        max_length=12,
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("open", "In progress"),
                            ("reported", "Report under review"),
                            ("done", "Done"),
                            ("returned", "Returned as misrouted"),
                            ("replaced", "Reassigned"),
                            ("cancelled", "Cancelled"),
                            ("archived", "Archive"),
                        ],
                        default="open",
                        max_length=10,
                    ),
                ),
                ("text", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("due_on", models.DateField(null=True)),
                ("completed_at", models.DateTimeField(null=True)),
                ("closed_at", models.DateTimeField(null=True)),
                ("returned_at", models.DateTimeField(null=True)),
                ("reason", models.TextField(blank=True, db_default="", default="")),
                ("external_id", models.CharField(blank=True, max_length=200)),
                (
                    "appointed",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="tasks",
                        to="people.party",
                    ),
                ),
                (
                    "author",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="people.party"
                    ),
                ),
                (
                    "document",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="tasks", to="documents.document"
                    ),
                ),
                (
                    "executor",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="people.party"
                    ),
                ),
                (
                    "given_by",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="people.party",
                    ),
                ),
                (
                    "parent",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="children",
                        to="resolutions.task",
                    ),
                ),
                (
                    "replaces",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="resolutions.task"
                    ),
                ),
                (
                    "resolution",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="tasks", to="resolutions.resolution"
                    ),
                ),
                (
                    "urgency",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="documents.urgency",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Report",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("submitted", "Awaiting a decision"),
                            ("accepted", "Accepted"),
                            ("returned", "Returned for rework"),
                            ("lapsed", "No longer needed"),
                        ],
                        default="submitted",
                        max_length=10,
                    ),
                ),
                ("text", models.TextField()),
                ("made_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("comment", models.TextField(blank=True)),
                ("decided_at", models.DateTimeField(null=True)),
                (
                    "author",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="people.party"
                    ),
                ),
                (
                    "decided_by",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="people.party",
                    ),
                ),
                (
                    "decided_for",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="people.party",
                    ),
                ),
                (
                    "on_behalf_of",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="people.party",
                    ),
                ),
                (
                    "task",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="reports", to="resolutions.task"
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Extension",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("asked", "Awaiting a decision"),
                            ("granted", "Granted"),
                            ("refused", "Refused"),
                            ("lapsed", "No longer needed"),
                        ],
                        default="asked",
                        max_length=10,
                    ),
                ),
                ("reason", models.TextField()),
                ("old_due_on", models.DateField()),
                ("new_due_on", models.DateField()),
                ("asked_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("decided_at", models.DateTimeField(null=True)),
                ("comment", models.TextField(blank=True, default="")),
                ("correction", models.BooleanField(default=False)),
                ("statutory", models.BooleanField(default=False)),
                (
                    "asked_by",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="people.party"
                    ),
                ),
                (
                    "decided_by",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="people.party",
                    ),
                ),
                (
                    "document",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="extensions", to="documents.document"
                    ),
                ),
                (
                    "notice",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="documents.document",
                    ),
                ),
                (
                    "task",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="extensions",
                        to="resolutions.task",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="TermRule",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=500, verbose_name="name")),
                ("key", dms.people.named.FoldedName(blank=True, db_index=True, editable=False)),
                (
                    "length",
                    models.PositiveSmallIntegerField(
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(366),
                        ],
                        verbose_name="length",
                    ),
                ),
                (
                    "unit",
                    models.CharField(
                        choices=[
                            ("days", "Calendar days"),
                            ("working_days", "Working days"),
                            ("months", "Months"),
                            ("percent", "Per cent of the lead's term"),
                        ],
                        default="days",
                        max_length=12,
                        verbose_name="counted in",
                    ),
                ),
                ("first_day_counts", models.BooleanField(default=False, verbose_name="the first day counts")),
                (
                    "shift",
                    models.CharField(
                        choices=[
                            ("back", "Back to the last working day"),
                            ("forward", "Forward to the next working day"),
                            ("none", "Leave it on the day off"),
                        ],
                        default="back",
                        max_length=7,
                        verbose_name="a term that ends on a day off moves",
                    ),
                ),
                (
                    "purpose",
                    models.CharField(
                        choices=[
                            ("work", "Work on a document or an item"),
                            ("co_executor", "A co-executor's share of the term"),
                            ("appeal_registration", "Appeal: registration after receipt"),
                            ("appeal_reply", "Appeal: reply"),
                            ("appeal_extension", "Appeal: longest extension"),
                            ("appeal_forwarding", "Appeal: forwarding to the competent body"),
                        ],
                        default="work",
                        max_length=20,
                        verbose_name="sets the term of",
                    ),
                ),
                (
                    "journal",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="documents.journal",
                        verbose_name="only for journal",
                    ),
                ),
                (
                    "kind",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="documents.kind",
                        verbose_name="only for kind",
                    ),
                ),
                (
                    "urgency",
                    models.ForeignKey(
                        blank=True,
                        help_text="When several rules fit, urgency outweighs kind, and kind outweighs journal.",
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="documents.urgency",
                        verbose_name="only for urgency",
                    ),
                ),
            ],
            options={
                "verbose_name": "term rule",
                "verbose_name_plural": "term rules",
            },
        ),
        migrations.AddIndex(
            model_name="task",
            index=models.Index(fields=["appointed", "state"], name="resolutions_appoint_88afd3_idx"),
        ),
        migrations.AddIndex(
            model_name="task",
            index=models.Index(fields=["state", "due_on", "closed_at"], name="tasks_by_term"),
        ),
    ]
