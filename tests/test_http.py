import hmac

import pytest
from hypothesis import given
from hypothesis import strategies as st

GOAL = {"text": "I will read 20 pages by Friday"}


def refused(response):
    assert 400 <= response.status_code < 500
    assert response.json["error"]["message"]
    return response.status_code, response.json["error"]["code"]


def test_http_gives_the_annotators_answer(client, annotator):
    body = {"text": "Which is a gas?", "mode": "question", "choices": ["ice", "steam"]}
    assert client.post("/v1/annotate", json=body).json == annotator.annotate(**body)


def test_health_names_the_model_and_proves_the_helper_for_its_port(client, annotator):
    assert client.get("/v1/health").json["model"]["hash"] == annotator.bundle.hash
    proof = client.get("/v1/health?challenge=" + "c" * 32).json["proof"]
    assert proof == hmac.new(b"ab" * 16, b"chalknote:8737:" + b"c" * 32, "sha256").hexdigest()
    assert refused(client.get("/v1/health?challenge=x")) == (400, "bad_challenge")


def test_labels_list_every_standard(client):
    assert len(client.get("/v1/labels").json["standards"]) == 59


@pytest.mark.parametrize("origin", ["http://localhost", "chrome-extension://abc", "moz-extension://1-2"])
def test_the_own_page_and_extensions_may_call(client, origin):
    response = client.post("/v1/annotate", json=GOAL, headers={"Origin": origin})
    assert response.status_code == 200
    assert "Access-Control-Allow-Origin" not in response.headers


@pytest.mark.parametrize("origin", ["https://school.example", "null", "http://localhost:9000", ""])
def test_other_pages_may_not(client, origin):
    assert refused(client.post("/v1/annotate", json=GOAL, headers={"Origin": origin})) == (403, "forbidden")


def test_another_page_may_link_to_the_helper_but_not_probe_it(client):
    headers = {"Sec-Fetch-Site": "cross-site"}
    assert client.get("/", headers=headers).status_code == 200
    assert refused(client.get("/v1/health", headers=headers))[0] == 403


@pytest.mark.parametrize("path", ["/", "/v1/health"])
@pytest.mark.parametrize("host", ["school.example", "localhost.school.example"])
def test_a_foreign_host_header_is_refused(client, host, path):
    assert refused(client.get(path, headers={"Host": host}))[0] == 400


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (b"{", (400, "bad_json")),
        (b"\xff\xfe\xfd", (400, "bad_json")),
        (b"[" * 100_000, (400, "bad_json")),
        (b"[]", (400, "bad_json")),
        (b"{}", (400, "bad_text")),
        (b'{"text": 3}', (400, "bad_text")),
        (b'{"text": "a", "mode": "poem"}', (400, "bad_mode")),
        (b'{"text": "a", "choices": "abc"}', (400, "bad_choices")),
        (b'{"text": "%s"}' % (b"a" * 10_001), (413, "too_long")),
        (b" " * 300_000, (413, "too_long")),
    ],
    ids=range(10),
)
def test_bad_input_gets_a_reason(client, body, expected):
    assert refused(client.post("/v1/annotate", data=body, content_type="application/json")) == expected


def test_only_json_posts_to_known_routes_are_taken(client):
    assert refused(client.post("/v1/annotate", data='{"text": "a"}', content_type="text/plain"))[0] == 415
    assert refused(client.get("/v1/annotate"))[0] == 405
    assert refused(client.get("/nothing"))[0] == 404


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text() | st.just("goal") | st.just("\ud83d"),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=4,
)


@given(st.fixed_dictionaries({}, optional={"text": JSON, "mode": JSON, "choices": JSON}))
def test_no_body_causes_a_500(client, body):
    assert client.post("/v1/annotate", json=body).status_code in (200, 400)


def test_a_fault_is_logged_without_the_text(client, annotator, monkeypatch, caplog):
    def fail(text):
        raise RuntimeError(text)

    monkeypatch.setattr(annotator, "annotate", fail)
    response = client.post("/v1/annotate", json=GOAL)
    assert "RuntimeError" in caplog.text
    assert "Friday" not in caplog.text + response.text
