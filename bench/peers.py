"""Times one peer on one corpus, and prints its seconds as JSON: peers.py NAME CORPUS.jsonl.

A peer is timed from the open file to the result in memory. It does not stem, and
neither its start-up nor any saving is counted.
"""

import json
import re
import sys
import time
from collections.abc import Callable, Iterator

CONCEPT_COUNT = 200
MIN_DOCUMENT_FREQUENCY = 5
TOKEN_PATTERN = "[a-z]{3,}"

Scorer = Callable[[], object]
Builder = Callable[[], Scorer]


def read_texts(corpus: str) -> Iterator[str]:
    with open(corpus, encoding="utf-8") as file:
        yield from (json.loads(line)["text"] for line in file)


def prepare_scikit_learn(corpus: str) -> Builder:
    from numpy import float32
    from sklearn.decomposition import TruncatedSVD
    from sklearn.feature_extraction.text import TfidfVectorizer

    def build_model() -> Scorer:
        tf_idf = TfidfVectorizer(
            token_pattern=TOKEN_PATTERN, stop_words="english", min_df=MIN_DOCUMENT_FREQUENCY, dtype=float32
        )
        svd = TruncatedSVD(CONCEPT_COUNT, random_state=0)
        svd.fit_transform(tf_idf.fit_transform(read_texts(corpus)))
        return lambda: tf_idf.transform(read_texts(corpus)) @ svd.components_[1]

    return build_model


def prepare_gensim(corpus: str) -> Builder:
    from gensim import corpora, models
    from gensim.parsing.preprocessing import STOPWORDS
    from numpy import float32

    def tokenize_texts() -> Iterator[list[str]]:
        find_tokens = re.compile(TOKEN_PATTERN).findall
        return ([word for word in find_tokens(text.lower()) if word not in STOPWORDS] for text in read_texts(corpus))

    def build_model() -> Scorer:
        texts = list(tokenize_texts())
        dictionary = corpora.Dictionary(texts)
        dictionary.filter_extremes(no_below=MIN_DOCUMENT_FREQUENCY, no_above=1.0, keep_n=None)
        tf_idf = models.TfidfModel(dictionary=dictionary)
        document_vectors = tf_idf[[dictionary.doc2bow(text) for text in texts]]
        lsi = models.LsiModel(
            document_vectors, num_topics=CONCEPT_COUNT, id2word=dictionary, dtype=float32, random_seed=0
        )
        topic = lsi.projection.u[:, 1].tolist()
        return lambda: [
            sum(topic[term] * weight for term, weight in tf_idf[dictionary.doc2bow(text)]) for text in tokenize_texts()
        ]

    return build_model


PEERS = {"scikit-learn": prepare_scikit_learn, "gensim": prepare_gensim}


def main(name: str, corpus: str) -> None:
    build_model = PEERS[name](corpus)
    start_time = time.perf_counter()
    score_corpus = build_model()
    build_end_time = time.perf_counter()
    score_corpus()
    print(json.dumps({"build": build_end_time - start_time, "score": time.perf_counter() - build_end_time}))


if __name__ == "__main__":
    main(*sys.argv[1:])
