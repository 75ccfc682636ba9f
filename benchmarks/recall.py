"""How long recall takes with many indexed issues, against the same queries with few.

The issues are synthetic: their words are drawn from the shipped cases, and their vectors are the
cases' real ones plus noise. Queries are embedded for real.

    python benchmarks/recall.py [--issues 50000]
"""

import argparse
import os
import random
import statistics
import sys
import tempfile
import time

import numpy as np

from load_doctor.knowledge.matching.library import load_cases
from load_doctor.knowledge.recall import catalogue, embedder, index, search, vectors
from load_doctor.knowledge.recall.api import recall
from load_doctor.knowledge.recall.entry import Recallable, of_case, of_issue

BATCH = 5000
TOPICS = 100


def fill(topics: list[Recallable], count: int) -> None:
    centres = np.array(embedder.load().embed([topic.text for topic in topics]))
    words = [word for topic in topics for word in topic.text.split()]
    noise = np.random.default_rng(0)
    with catalogue.opened() as issues:
        for start in range(0, count, BATCH):
            numbers = np.arange(start, min(start + BATCH, count))
            entries = [issue(n, topics[n % len(topics)], words) for n in numbers.tolist()]
            near = centres[numbers % len(topics)] + noise.normal(0, 0.03, (len(numbers), 384))
            index.put(vectors.chosen(), entries, near / np.linalg.norm(near, axis=1)[:, None])
            for entry in entries:
                issues.put(entry)
            issues.commit()


def issue(number: int, topic: Recallable, words: list[str]) -> Recallable:
    title = " ".join(random.choices(words, k=8))
    url = f"https://example.com/issues/{number}"
    return of_issue(url, title=title, url=url, error=topic.text, resolution="", code=topic.code)


def measure(name: str, topics: list[Recallable]) -> float:
    """Each topic is asked twice: as a known signature, and as bare words."""
    times = []
    for topic in topics:
        for codes in ([topic.code], []):
            start = time.perf_counter()
            recall(topic.text, codes=codes, notice=sys.exit)
            times.append((time.perf_counter() - start) * 1000)
    median, slow = statistics.median(times), statistics.quantiles(times, n=20)[-1]
    print(f"{name:>14}: median {median:.0f} ms, 95th percentile {slow:.0f} ms")
    return median


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--issues", type=int, default=50_000)
    count = parser.parse_args().issues
    random.seed(0)
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(DOCTOR_HOME=home, DOCTOR_CHROMA_URL="")
        embedder.load(insist=True)
        search.prepare()
        topics = [of_case(*case) for case in random.sample(list(load_cases().items()), TOPICS)]
        fill(topics, TOPICS)
        few = measure(f"{TOPICS} issues", topics[:40])
        fill(topics, count)
        many = measure(f"{count} issues", topics[:40])
    print(f"{count // TOPICS} times the issues take {many / few:.1f} times as long")


if __name__ == "__main__":
    main()
