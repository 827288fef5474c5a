"""The services of docker-compose.yml, run as plain processes."""

import os
import subprocess

import pytest
import requests
import yaml

from tests.conftest import require_program
from tests.installation import ROOT, Installation, eventually
from tests.operations.traffic import Traffic

SERVICES = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
SECRETS = {"DYAK_SECRET_KEY": "k", "POSTGRES_PASSWORD": "p", "REDIS_PASSWORD": "r", "DYAK_URL": "https://example.org"}


@pytest.mark.parametrize("missing", [None, *SECRETS])
def test_the_compose_file_is_valid_only_with_its_secrets(missing, tmp_path):
    (tmp_path / "env").write_text("".join(f"{name}={value}\n" for name, value in SECRETS.items() if name != missing))
    command = [require_program("docker-compose"), "--env-file", tmp_path / "env", "config", "--quiet"]
    done = subprocess.run(command, cwd=ROOT, env={"PATH": os.environ["PATH"]}, capture_output=True, text=True)
    assert (done.returncode == 0) == (missing is None), done.stderr
    assert (missing or "") in done.stderr


def test_two_web_processes_and_two_workers_outlive_redis_and_postgresql(tmp_path, own_postgres, own_redis, request):
    variables = {"DYAK_DATABASE_URL": own_postgres.url, "DYAK_REDIS_URL": own_redis.url, "DYAK_URL": "http://127.0.0.1"}
    office = Installation(tmp_path / "office", **variables)
    request.addfinalizer(office.stop)
    office.run(*SERVICES["migrate"]["command"])
    # The later --host wins, which keeps the test on loopback.
    first, second = (office.serve(*SERVICES["web"]["command"][1:], "--host", "127.0.0.1").url for _ in range(2))
    worker, *_ = (office.start(*SERVICES[name]["command"]) for name in ("worker", "trainer", "scheduler"))
    api = office.api("anna", "clerk")
    traffic = Traffic(api)
    eventually(lambda: office.attempt(*SERVICES["worker"]["healthcheck"]["test"][2:]).returncode == 0)

    with traffic.flowing(first, second):
        own_redis.stop()
    assert traffic.register(first)
    own_redis.start()
    office.skip_job_timeout()
    traffic.check(office, second)

    with traffic.flowing(first, second):
        own_postgres.stop()
    assert requests.get(f"{first}/health/").status_code == 503
    refusal = api.get(f"{first}/api/v1/documents/", headers={"Accept-Language": "en"})
    assert (refusal.status_code, refusal.json()) == (503, {"detail": "The database is not answering."})
    assert "The database is not answering." in office.attempt("pulse").stderr
    own_postgres.start()
    office.skip_job_timeout()
    assert traffic.register(first)
    traffic.check(office, second)

    with traffic.flowing(first, second):
        worker.kill()
    office.start(*SERVICES["worker"]["command"])
    office.skip_job_timeout()
    traffic.check(office, first)


def test_behind_an_https_proxy_plain_and_oversized_requests_are_turned_away(tmp_path, request):
    office = Installation(tmp_path / "office", DYAK_URL="https://дьяк.пример.рф", DYAK_MAX_FILE_MB="1")
    request.addfinalizer(office.stop)
    url, host = f"{office.serve('--web-only').url}/sign-in/", {"Host": "дьяк.пример.рф".encode("idna").decode()}
    plain = requests.get(url, headers=host, allow_redirects=False)
    assert plain.headers["Location"] == f"https://{host['Host']}/sign-in/"
    proxied = requests.get(url, headers=host | {"X-Forwarded-Proto": "https"}, allow_redirects=False)
    assert (proxied.status_code, "Secure" in proxied.headers["Set-Cookie"]) == (200, True)
    assert proxied.headers["Strict-Transport-Security"] == "max-age=31536000"
    headers = host | {"X-Forwarded-Proto": "https", "Accept-Language": "en"}
    oversized = requests.post(url, headers=headers, files={"file": bytes(20 * 2**20)})
    assert (oversized.status_code, "at most 1 MB" in oversized.text) == (413, True)


def environment_of_web(tmp_path, **variables):
    (tmp_path / "env").write_text("".join(f"{name}={value}\n" for name, value in (SECRETS | variables).items()))
    command = [require_program("docker-compose"), "--env-file", tmp_path / "env", "config"]
    services = yaml.safe_load(subprocess.check_output(command, cwd=ROOT, env={"PATH": os.environ["PATH"]}))["services"]
    return services["web"]["environment"]


def test_compose_passes_the_add_ons_and_the_offices_own_certificates(tmp_path):
    certificates = dict.fromkeys(["LDAPTLS_CACERT", "REQUESTS_CA_BUNDLE", "SSL_CERT_FILE"], "/data/ca.pem")
    chosen = {"DYAK_ADD_ONS": ""} | certificates
    assert chosen.items() <= environment_of_web(tmp_path, **chosen).items()
    by_default = environment_of_web(tmp_path)
    assert [by_default.get(name) for name in chosen] == ["recommender,rubrics", None, None, None]
