"""What a child types stays in memory: it is not logged, stored or sent."""

import http.client
import json
import os
import re
import shutil
import subprocess
import sys
import time

import psutil
import pytest

SECRET_WORD = "zebracorn"
TEXT = f"I will draw a {SECRET_WORD} by Friday"


def send(port, body, path="/v1/annotate"):
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=30)
    connection.request("POST", path, body, {"Content-Type": "application/json"})
    status = connection.getresponse().status
    connection.close()
    return status


def test_nothing_is_logged_or_stored_and_only_loopback_is_used(running_helper, tmp_path):
    places = ("HOME", "USERPROFILE", "TMPDIR", "TEMP", "XDG_CACHE_HOME", "XDG_DATA_HOME", "CHALKNOTE_HOME")
    with running_helper(env=dict.fromkeys(places, str(tmp_path)), cwd=tmp_path) as (port, process):
        assert send(port, json.dumps({"text": TEXT})) == 200
        assert send(port, TEXT) == 400
        assert send(port, json.dumps({"text": TEXT * 30_000})) == 413
        assert send(port, "{}", f"/{SECRET_WORD}?text={SECRET_WORD}") == 404
        connections = psutil.Process(process.pid).net_connections()
    assert {end.ip for link in connections for end in (link.laddr, link.raddr) if end} == {"127.0.0.1"}
    assert SECRET_WORD not in process.stdout.read()
    assert [path.name for path in tmp_path.rglob("*") if path.is_file()] == ["secret"]


@pytest.mark.skipif(not shutil.which("strace"), reason="needs strace, to see native code's system calls too")
def test_the_helper_opens_no_connection_and_writes_no_file(running_helper, tmp_path):
    trace = tmp_path / "trace"
    strace = [
        "strace",
        "-fq",
        "--seccomp-bpf",
        "-o",
        trace,
        "-e",
        "trace=connect,sendto,sendmsg,sendmmsg,openat,creat",
    ]
    # onnxruntime keeps quiet under CI on its own, which would hide a regression.
    environment = {"CI": "", "ORT_DISABLE_TELEMETRY": "0", "PYTHONDONTWRITEBYTECODE": "1"}
    with running_helper([*strace, sys.executable, "-m", "chalknote"], environment) as (port, process):
        assert send(port, json.dumps({"text": TEXT})) == 200
        assert send(port, json.dumps({"text": TEXT * 100_000})) == 413
        time.sleep(2)
        psutil.Process(process.pid).children()[0].kill()
        process.wait(60)
    calls = trace.read_text()
    assert "model.onnx" in calls
    assert "AF_INET" not in calls
    written = re.findall(r'"([^"]+)", O_(?:WRONLY|RDWR)', calls)
    assert {path.rpartition("/")[2] for path in written} <= {"secret", "null"}


def test_telemetry_is_off_before_onnxruntime_loads():
    program = """
import os, sys
def watch(event, arguments):
    if event == "import" and arguments[0] == "onnxruntime":
        print(os.environ["ORT_DISABLE_TELEMETRY"])
sys.addaudithook(watch)
import chalknote
"""
    environment = os.environ | {"ORT_DISABLE_TELEMETRY": "0"}
    assert subprocess.check_output([sys.executable, "-c", program], env=environment, text=True).split() == [
        "1"
    ]
