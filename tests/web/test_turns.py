"""Many readers at once."""

from concurrent.futures import ThreadPoolExecutor
from threading import Event, Semaphore

from graphrec.web.app import AT_ONCE


def test_pages_wait_their_turn_but_marks_and_health_do_not(generated, web, monkeypatch):
    search, begun, go_on = generated.search, Semaphore(0), Event()

    def slow_search(*arguments):
        begun.release()
        go_on.wait(60)
        return search(*arguments)

    monkeypatch.setattr(generated, "search", slow_search)
    with ThreadPoolExecutor(AT_ONCE + 2) as pool:
        try:
            pages = [pool.submit(web.get, "/search?q=coral") for _ in range(AT_ONCE + 2)]
            assert all(begun.acquire(timeout=60) for _ in range(AT_ONCE))
            assert web.post("/api/marks", json={"papers": ["syn1"]}).json() == {"changed": 1}
            assert web.get("/healthz").text == "ok"
            assert not begun.acquire(timeout=0.2)
        finally:
            go_on.set()
        assert {page.result().status_code for page in pages} == {200}


def test_a_failed_page_gives_its_turn_back(web):
    for _ in range(AT_ONCE + 1):
        assert web.get("/paper?id=nothing").status_code == 404
