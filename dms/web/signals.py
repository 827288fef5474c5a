from django.dispatch import Signal

# Sent once in each web process, so that a part can warm itself up before the first request.
serving_started = Signal()
