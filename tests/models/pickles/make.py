"""Write a pickle for test_upgrades.py to load. Keep those of earlier versions.

cd tests && python -m models.pickles.make VERSION
"""

import gzip
import pickle
import sys
from pathlib import Path

from keras import layers
from models.builds import Tweedie, X, Y, dense, estimator, line, positive, stack
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from tabcourse.models import NetworkClassifier

if __name__ == "__main__":
    custom = estimator(stack(dense, layers.BatchNormalization, loss=Tweedie(), output=positive))
    logistic = stack(loss="binary_crossentropy", output=lambda: layers.Dense(1, "sigmoid"))
    classifier = estimator(logistic, NetworkClassifier, class_weight="balanced")
    pipeline = make_pipeline(StandardScaler(), estimator(line))
    models = [custom.fit(X, Y), classifier.fit(X, Y > 1), pipeline.fit(X, Y)]
    custom.build = classifier.build = None  # closures, which pickle can't store
    answers = [getattr(model, "predict_proba", model.predict)(X) for model in models]
    path = Path(__file__).with_name(f"{sys.argv[1]}.pkl.gz")
    path.write_bytes(gzip.compress(pickle.dumps((X, models, answers)), mtime=0))
