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
