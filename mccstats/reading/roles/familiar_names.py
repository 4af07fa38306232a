"""What the labels in a column look like. This is weak evidence, which the values must bear out or can outweigh."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache

from mccstats.metrics.catalog import words_of

_METHOD_WORDS = """svm svc svr knn nn rf dt nb gnb lr lda qda mlp ann dnn cnn rnn gru gcn gat gin gbm gbdt gb xgb lgbm
    lgb cart j48 c45 c50 tree trees forest bayes logistic logreg linear ridge lasso ada bagging stacking voting ensemble
    baseline dummy random majority zeror ours our proposed vanilla smote adasyn ros rus tomek transformer vit vgg gpt t5
    llama erm sgd adam glm glmnet rpart ranger perceptron neural regression classifier tabpfn rocket lora
    none original oracle method model algorithm"""
_METHOD_PARTS = re.compile(
    r"boost|(?:res|dense|mobile|efficient|alex|le|tab|u)-?net|bert|lstm|smote|svm|knn|lightgbm|forest|classifier"
    r"|regressor|sampler|(?:over|under)-?sampling"
    r"|former|gnn|gcn|cnn|automl|autogluon|sklearn|et al|this (?:paper|work)|w/o|\[\d+\]"
    r"|\((?:19|20)\d\d[a-z]?\)",
    re.IGNORECASE,
)
_DATASET_WORDS = """iris wine glass yeast ecoli pima haberman vehicle abalone segment sonar ionosphere heart breast
    cancer diabetes credit german australian adult bank spambase spam letter satimage vowel thyroid wdbc wisconsin
    mammography phoneme car zoo hepatitis liver bupa titanic churn fraud mushroom digits covertype covtype higgs housing
    mnist fmnist svhn imagenet coco voc cora citeseer pubmed imdb reddit collab mutag proteins enzymes ptc amazon yelp
    sst mnli qqp qnli rte cola mrpc squad reuters movielens dataset data set task corpus"""
_DATASET_PARTS = re.compile(r"→|cifar|mnist|imagenet|ogb[ngl]|\.(?:csv|arff|dat|data|npz|mat)$", re.IGNORECASE)
_METHODS, _DATASETS = set(_METHOD_WORDS.split()), set(_DATASET_WORDS.split())

_TEST_PARTS = {"test", "testing", "held", "holdout", "heldout", "oof"}
_PARTITIONS = _TEST_PARTS | {"train", "training", "val", "valid", "validation", "dev"}
_FINISHED = {"finished", "complete", "completed", "success", "succeeded", "done", "ok", "terminated"}
_MOMENT = re.compile(r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{2,4}\b|\d\d?:\d\d|^(?:19|20)\d{6}|^1\d{9}\b")
_CODE = re.compile(r".*[0-9a-f]{24}.*|(?=.*\d)(?=.*[a-f])[0-9a-f-]{8,}|(?=.*\d.*[a-z].*\d)[0-9a-z]{8}")
_SETTING = re.compile(r"[\W\d]*\d[\W\de]*[km]?|.{1,12}= ?[\d.∞]+\W*|[\d.]+[ %-]*(?:shots?|labels?|epochs?)", re.I)
_CONDITION = re.compile(
    r"\b(easy|moderate|medium|hard|difficult|clean|noisy|seen|unseen|before|after|low|high|short|long|zero-shot)\b"
    r"|\d ?[×x] ?\d|\d ?(%|-?shots?\b|-?way\b|min\b|h\b|db\b)|[=<>≤≥] ?\d",
    re.IGNORECASE,
)
_WITH_OR_WITHOUT = re.compile(r"^\+|\bw/|(?<![^\W_])(with|without|no|none|plain|vanilla)(?![^\W_])", re.IGNORECASE)
_OURS = re.compile(r"\b(ours?|proposed|this (work|paper|study|code))\b", re.IGNORECASE)
_HEADING_WORDS = {
    "method": "alg name config variant sampler resampler strategy experiment tool team loss modelo método "
    "metodo méthode modèle modell methode 模型 方法 算法 модель модели метод",
    "learner": "classifier clf model backbone arch architecture net network learner encoder",
    "dataset": "instance lang language domain datos dados 数据集",
    "condition": "scale size shot shots noise ratio rate horizon level share labels setting scenario attack condition",
    "step": "epoch epochs step steps round checkpoint",
    "repeat": "subject session cycle execution",
    "metric": "metric metrics measure métrica scoring scorer",
    "kind": "type family kind category group",
}
HEADING_WORDS = {kind: set(words.split()) for kind, words in _HEADING_WORDS.items()}
SEVERAL_DATASETS = {"datasets", "sets", "benchmarks", "tasks", "corpora", "languages", "domains"}
MOST_JUDGED = 200  # labels


def share_of(labels: Sequence[str], test: Callable[[str], object]) -> float:
    judged = labels[:MOST_JUDGED]
    return sum(bool(test(label)) for label in judged) / max(len(judged), 1)


def _bare_words(label: str) -> set[str]:
    return {word.strip("0123456789") for word in words_of(label)} | set(words_of(label))


@lru_cache(maxsize=2**12)
def is_like_a_method(label: str) -> bool:
    return bool(_METHOD_PARTS.search(label) or _METHODS & _bare_words(label))


@lru_cache(maxsize=2**12)
def is_like_a_dataset(label: str) -> bool:
    return bool(_DATASET_PARTS.search(label) or _DATASETS & _bare_words(label))


@lru_cache(maxsize=2**12)
def is_partition(label: str) -> bool:
    words = words_of(label)
    return len(words) <= 2 and not _PARTITIONS.isdisjoint(words)


def is_test_partition(label: str) -> bool:
    return is_partition(label) and not _TEST_PARTS.isdisjoint(words_of(label))


def is_finished(label: str) -> bool:
    """What a tracker says of a run that came to its end."""
    return label.casefold() in _FINISHED


def is_moment_or_code(label: str) -> bool:
    """A date, a time of day, or a hash."""
    return bool(_MOMENT.match(label) or _CODE.fullmatch(label))


def is_like_a_setting(label: str) -> bool:
    """'0.1', '20%', 'k=3' or '5-shot'."""
    return _SETTING.fullmatch(label) is not None


def is_like_a_condition(label: str) -> bool:
    """'hard', '448×448', 'noise 20%' and the like."""
    return _CONDITION.search(label) is not None


def is_with_or_without(label: str) -> bool:
    """'+ dropout', 'w/o attention' and the like."""
    return _WITH_OR_WITHOUT.search(label) is not None


def is_marked_ours(label: str) -> bool:
    return _OURS.search(label) is not None
