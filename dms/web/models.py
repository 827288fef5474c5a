from django.db import models


class IdempotencyKey(models.Model):
    """What a REST call with this key created."""

    login = models.CharField(max_length=150)
    key = models.CharField(max_length=255)
    request_digest = models.CharField(max_length=64)
    created_id = models.BigIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["login", "key"], name="one_use_of_a_key")]

    def __str__(self) -> str:
        return self.key
