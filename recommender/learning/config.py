"""Every parameter of the learner. A model file does not hold them: after a change, raise `models.MODEL_FILE`."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class TextConfig:
    max_documents: int = 120_000
    # The newest documents are indexed in detail; of older ones only the lemmas of the beginning.
    detailed_documents: int = 6500
    max_characters: int = 6000
    older_characters: int = 1200
    # How much of two texts' similarity comes from lemmas, their pairs, runs of four letters, and the opening words.
    analyzer_weights: tuple[float, ...] = (2 / 6, 1 / 6, 2 / 6, 1 / 6)
    opening_words: int = 20
    # A run of letters in more texts than this says little, and comparing by it takes most of the time.
    max_ngram_df: int = 400
    # A text n times as long as nearly all that were trained on has its similarity multiplied by this power of n.
    length_boost: float = 0.55
    neighbours: int = 60
    indexed_terms: int = 80
    query_terms: int = 40


@dataclass(frozen=True)
class FieldsConfig:
    max_columns: int = 16
    max_values: int = 3
    # A field is used when its values repeat on this share of the cards.
    min_repeats: float = 0.02
    hours_per_bucket: int = 3
    crossed_fields: int = 5


@dataclass(frozen=True)
class KernelConfig:
    max_labels: int = 500
    # Decisions made since training that it keeps.
    max_updates: int = 1500
    # The weights of text and fields are fitted to this many decisions, in this many rounds.
    tuning_sample: int = 1000
    tuning_rounds: int = 6
    noise_range: tuple[float, float] = (0.15, 1.0)
    quadratic: float = 0.5
    constant: float = 0.02
    # (Weight, time scale as a share of the window's span) of the parts of similarity that fade.
    time_decays: tuple[tuple[float, float], ...] = ((0.28, 0.4), (0.12, 0.02))
    # A question asked long after the last decision counts as asked this share of the span after it.
    max_lead: float = 0.03
    neighbours: int = 30


@dataclass(frozen=True)
class LogisticConfig:
    min_samples: int = 2000
    max_samples: int = 30_000
    max_labels: int = 500
    # Features times labels. The commonest features are kept.
    max_weights: int = 4_000_000
    min_count: int = 3
    cross_scale: float = 0.4
    term_scale: float = 4.0
    learning_rate: float = 0.35
    batch_size: int = 32


@dataclass(frozen=True)
class CountsConfig:
    max_decisions: int = 300_000
    # How many of the latest decisions under one key are counted.
    depth: int = 256
    # A decision loses half its weight after this many later ones under the same key.
    half_lives: tuple[int, ...] = (3, 25, 150)
    # A label's uses in the latest decisions are set against its usual rate, with this many added to both.
    trend_window: int = 50
    trend_smoothing: float = 5.0
    popularity_windows: tuple[int, ...] = (300, 1500)


@dataclass(frozen=True)
class WordVectorsConfig:
    # A lemma is the mean of this many of its forms. Vectors are whitened over this many of the commonest forms.
    forms: int = 4
    common_words: int = 20_000


@dataclass(frozen=True)
class KeyWordsConfig:
    count: int = 64
    # The first word of a text counts this much extra, and the extra fades over so many words.
    opening_boost: float = 3.0
    opening_words: int = 40
    verbs: float = 0.3
    # The frequency in general Russian at which a word counts half.
    smoothing: float = 1e-4


@dataclass(frozen=True)
class EmbeddingsConfig:
    # With more decisions than this the office's own words say it all.
    max_samples: int = 1000
    alpha: float = 1.0
    # Of the names of a card's rubrics, beside its text.
    rubric_weight: float = 0.8
    # A lower score may be chance, and does not make a candidate.
    min_score: float = 0.1


@dataclass(frozen=True)
class NamesConfig:
    # The weights of a name's words are their IDF among the names to this power, scaled to one in this norm.
    idf_power: float = 2.0
    norm: float = 1.3
    # Added to a word's total similarity to the names' words, by whose root its similarities are divided.
    spread: float = 0.1
    # Matches far below this count alike.
    floor: float = 0.003
    # The weight of a match in choosing candidates, which falls once there are this many decisions.
    retrieval: float = 6.0
    fading: int = 200
    # A single word of a name reaches this by chance about once in a hundred texts.
    min_executor_match: float = 0.12
    # Until there is a replay to learn from, probabilities are cut if no name matches this well:
    # less so the longer the list, and not at all from this many names.
    clear_match: float = 0.1
    long_list: int = 100
    # From log matches to the probabilities by name alone, and on how many decisions these are added up.
    sharpness: float = 1.3
    sample: int = 500


@dataclass(frozen=True)
class ReplayConfig:
    window: int = 6000
    # Where the answer has always been the same there is little to learn.
    one_label_window: int = 500
    steps: int = 25
    warm_up: float = 0.12
    # The shares of questions that know only what was decided before their step, and that have a half-filled card.
    stale: float = 0.5
    half_filled: float = 0.12


@dataclass(frozen=True)
class RerankerConfig:
    candidates: int = 24
    # With fewer replayed questions the features keep their prior weights.
    min_samples: int = 8
    folds: int = 3
    hidden: int = 48
    epochs: int = 16
    learning_rate: float = 0.006
    weight_decay: float = 3.0
    # With this many questions the learning rate is halved: a few should move the priors only a little.
    few_samples: int = 100
    calibrated_ranks: int = 3
    # How firmly each of the calibration's weights is held to its prior.
    calibration_decay: tuple[float, ...] = (80, 3, 15, 15, 5)
    # A card less familiar than both this and that quantile of the replay has its probabilities scaled down.
    familiar: float = 0.3
    novelty_quantile: float = 0.02
    min_trust: float = 0.25
    # A suggestion is `sure` from the probability above which this share of at least so many replayed ones was right.
    sure_precision: float = 0.9
    min_sure_samples: int = 30


@dataclass(frozen=True)
class PriorsConfig:
    """The reranker's weights in an office with no history, which its own history then moves. Any other is zero.

    They are a conditional logit fitted to short stretches of public journals, with directories both short and long,
    complete and not. The executors' are scaled to be honest about the next few dozen letters: in an office, later
    decisions keep coming in. None of those journals has addressees.
    """

    # For kinds and rubrics.
    subject: Mapping[str, float] = field(
        default_factory=lambda: {
            "bias": -0.15,
            "kernel.log_score": 2.1,
            "kernel.log_score_if_alone": 1.15,
            "kernel.siblings": 2.85,
            "embeddings.log_score": 2.0,
            "neighbours.votes[sharp]": 0.7,
            "counts.share_150[any]": -1.25,
            "popularity.labels": -2.55,
            "popularity.novelty": -2.6,
            "names.lift": 1.55,
            "names.lift_if_new": 0.2,
            "names.exposure": -1.5,
        }
    )
    executor: Mapping[str, float] = field(
        default_factory=lambda: {
            "bias": -1.9,
            "kernel.log_score": 1.4,
            "kernel.log_score_if_alone": 1.8,
            "kernel.siblings": 1.65,
            "embeddings.log_score": 1.75,
            "neighbours.votes[sharp]": 0.65,
            "popularity.uses": -0.6,
            "popularity.young": -1.75,
            "popularity.labels": -0.35,
            "popularity.novelty": -0.5,
            "popularity.trend": 0.65,
            "names.lift": 0.55,
            "names.lift_if_new": 1.85,
            "names.exposure": -0.9,
            "roles.is[addressee]": 1.0,
        }
    )


@dataclass(frozen=True)
class RulesConfig:
    # The probability that the directories alone can give.
    max_prior: float = 0.7
    # How many documents with its key words outweigh a rubric's prior.
    keyword_strength: float = 4.0
    # The directories stop speaking for an executor who has been chosen this often.
    settled_uses: int = 5
    new_colleague: float = 0.1


@dataclass(frozen=True)
class DurationsConfig:
    window: int = 20_000
    min_finished: int = 10
    min_tested: int = 20
    test_share: float = 0.2
    # How far the card counts where it helps, but does not explain most of the error.
    usual_trust: float = 0.75
    intervals: int = 16
    max_features: int = 6000
    min_count: int = 5
    first_words: int = 30
    # Each pair among this many of a card's values is an input too, on this scale.
    crossed_values: int = 10
    cross_scale: float = 0.3
    hidden: int = 32
    epochs: int = 6
    learning_rate: float = 0.01
    weight_decay: float = 20.0
    # A history shorter than this gives too few steps, and has its epochs multiplied and a lighter decay.
    small_history: int = 2000
    small_history_repeats: int = 4
    small_decay: float = 10.0
    # A case's weight halves over this share of the history, or over this many cases if that is more.
    half_life: float = 0.1
    min_half_life: int = 300
    # A small history younger than this has not seen its slow work end, and allows it this many days.
    unseen_days: float = 60


@dataclass(frozen=True)
class Config:
    text: TextConfig = TextConfig()
    fields: FieldsConfig = FieldsConfig()
    kernel: KernelConfig = KernelConfig()
    logistic: LogisticConfig = LogisticConfig()
    counts: CountsConfig = CountsConfig()
    word_vectors: WordVectorsConfig = WordVectorsConfig()
    key_words: KeyWordsConfig = KeyWordsConfig()
    embeddings: EmbeddingsConfig = EmbeddingsConfig()
    names: NamesConfig = NamesConfig()
    replay: ReplayConfig = ReplayConfig()
    reranker: RerankerConfig = RerankerConfig()
    priors: PriorsConfig = PriorsConfig()
    rules: RulesConfig = RulesConfig()
    durations: DurationsConfig = DurationsConfig()
    # Cards scored together.
    batch_size: int = 128


CONFIG = Config()
