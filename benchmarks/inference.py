"""The default embedder against a bare `encode()` of the same model, on a BEIR folder.

python -m benchmarks.inference FOLDER MODELS_DIR [--passages 512]
"""

import argparse
import statistics
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import islice
from pathlib import Path

import psutil
from search.evaluation.beir import DataSet

from search.inference import default_embedder, load_embedder, prepare
from search.inference.store import originals_folder

WORKER_THREADS = 2
WORKER_BATCH = 32


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def report(
    name: str,
    embed_one: Callable[[str], object],
    embed_all: Callable[[Sequence[str]], object],
    queries: Sequence[str],
    passages: Sequence[str],
) -> None:
    embed_all(passages[:WORKER_BATCH])
    rate = len(passages) / seconds(partial(embed_all, passages))
    latency = statistics.median(seconds(partial(embed_one, query)) for query in queries)
    print(f"{name}: {rate:.0f} passages/s, median query {latency * 1000:.2f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("models_dir", type=Path)
    parser.add_argument("--passages", type=int, default=512)
    options = parser.parse_args()
    data = DataSet(options.folder)
    queries = [question.text for question in data.questions()][:100]
    passages = [document.text[:1000] for document in islice(data.documents(), options.passages)]
    spec = prepare(default_embedder("en"), "embedder", options.models_dir)

    loading = seconds(lambda: load_embedder(spec, options.models_dir).embed_query("first"))
    print(f"Load and first query: {loading:.2f} s, {psutil.Process().memory_info().rss >> 20} MB")
    embedder = load_embedder(spec, options.models_dir)
    print(f"Tokens a passage: {statistics.mean(embedder.count_tokens(passages)):.0f}")

    def as_a_worker_does(texts: Sequence[str]) -> object:
        batches = [texts[i : i + WORKER_BATCH] for i in range(0, len(texts), WORKER_BATCH)]
        with ThreadPoolExecutor(WORKER_THREADS) as threads:
            return list(threads.map(embedder.embed_passages, batches))

    report("Citewell", embedder.embed_query, as_a_worker_does, queries, passages)

    from sentence_transformers import SentenceTransformer

    for dtype in "float32", "auto":
        bare = SentenceTransformer(
            spec.name,
            revision=spec.revision,
            cache_folder=str(originals_folder(options.models_dir)),
            model_kwargs={"dtype": dtype},
        )
        report(f"encode(), dtype {dtype}", bare.encode, bare.encode, queries, passages)


if __name__ == "__main__":
    main()
