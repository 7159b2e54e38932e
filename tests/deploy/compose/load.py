"""Reads that go on while a test does something to the cluster."""

import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from cdgrs.errors import CdgrsError
from tests.waiting import eventually

PATIENCE = 300
_PAUSE_SECONDS = 0.1
_READS_AT_EACH_END = 10


@contextmanager
def no_failed_read(client, domains, members):
    """Ask each domain again and again, from before the body until after it. Each must always give a list."""
    stop, reads, failures = threading.Event(), Counter(), []

    def keep_reading(domain):
        while not stop.wait(_PAUSE_SECONDS):
            try:
                if not client.recommend(domain, members).recommendations:
                    failures.append(f"{domain}: an empty list")
            except CdgrsError as error:
                failures.append(f"{domain}: {error}")
            reads[domain] += 1

    def read_some_more():
        before = {domain: reads[domain] for domain in domains}
        eventually(lambda: all(reads[d] >= before[d] + _READS_AT_EACH_END for d in domains), PATIENCE)

    with ThreadPoolExecutor(len(domains)) as pool:
        readers = [pool.submit(keep_reading, domain) for domain in domains]
        try:
            read_some_more()
            yield
            read_some_more()
        finally:
            stop.set()
    for reader in readers:
        reader.result()
    assert not failures, f"{len(failures)} of {reads.total()} reads failed: {Counter(failures)}"
