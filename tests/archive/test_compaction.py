from tests.installation import Installation

# Someone begins to write to another database while the tables are being rewritten, and later ends.
SCRIPT = """
import psycopg2
from django.db import connection
from dms.archive.erasure import database

database.WAIT_SECONDS = 2
other = psycopg2.connect(**connection.get_connection_params() | {"dbname": "template1"})

def write_meanwhile(execute, sql, *rest):
    if sql.startswith("VACUUM"):
        other.cursor().execute("SELECT pg_current_xact_id()")
    return execute(sql, *rest)

with connection.execute_wrapper(write_meanwhile):
    print(database.compact())
other.rollback()
database.WAIT_SECONDS = 60
print(database.compact())
"""


def test_postgresql_is_not_called_clean_while_a_write_keeps_the_planners_old_samples(tmp_path, own_postgres):
    office = Installation(tmp_path / "office", DYAK_DATABASE_URL=own_postgres.url)
    office.run("migrate")
    assert office.run("shell", "-c", SCRIPT).split()[-2:] == ["False", "True"]
