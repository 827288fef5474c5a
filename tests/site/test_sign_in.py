from django.test import Client

from tests.conftest import PASSWORD


def attempt(login, password):
    return Client().post("/sign-in/", {"username": login, "password": password})


def test_repeated_bad_passwords_lock_that_login_out(office):
    assert [attempt("clerk", "wrong").status_code for _ in range(5)] == [200] * 4 + [429]
    assert attempt("clerk", PASSWORD).status_code == 429
    assert attempt("manager", PASSWORD).status_code == 302


def test_pages_follow_the_browsers_language(db):
    assert "<h1>Вход</h1>" in Client().get("/sign-in/", headers={"Accept-Language": "ru"}).text
    assert "<h1>Sign in</h1>" in Client().get("/sign-in/", headers={"Accept-Language": "en"}).text


def test_a_failed_command_names_the_cause(installation):
    installation.run("adduser", "anna", "--role", "clerk")
    for arguments, cause in [
        (["adduser", "anna", "--role", "clerk"], "already exists"),
        (["token", "boris"], "boris"),
        (["import", "absent.csv"], "absent.csv"),
    ]:
        done = installation.attempt(*arguments)
        assert (done.returncode, done.stdout) == (1, "")
        assert cause in done.stderr
        assert "Traceback" not in done.stderr
