from django.apps import AppConfig


class EvaluationConfig(AppConfig):
    name = "recommender.evaluation"
