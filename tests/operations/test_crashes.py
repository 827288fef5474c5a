"""Nothing acknowledged is lost, and nothing is left half done."""

import resource

import requests

from tests.operations.traffic import Traffic


def test_the_server_is_killed_during_registration_and_upload(installation):
    traffic, server = Traffic(installation.api("anna", "clerk")), installation.serve()
    with traffic.flowing(server.url):
        server.kill()
    traffic.check(installation, installation.serve().url)


def test_the_disk_refuses_writes_for_a_while(installation):
    traffic, server = Traffic(installation.api("anna", "clerk")), installation.serve()
    usual = resource.prlimit(server.pid, resource.RLIMIT_FSIZE)
    with traffic.flowing(server.url):
        # From here, no file that the web process writes may pass ten bytes.
        resource.prlimit(server.pid, resource.RLIMIT_FSIZE, (10, usual[1]))
        assert not traffic.register(server.url)
    resource.prlimit(server.pid, resource.RLIMIT_FSIZE, usual)
    assert traffic.register(server.url)
    traffic.check(installation, server.url)
    assert requests.get(f"{server.url}/health/").ok
