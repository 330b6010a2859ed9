"""A MariaDB server that only its directory's socket reaches, set up as OpenStack's installers do it."""

import contextlib
import getpass

import pymysql

from tools.sandbox.processes import await_daemon, daemon, run_to_end

DATA = "mariadb"
SOCKET = "mariadb.sock"
OPTIONS = (
    "--no-defaults",
    "--skip-networking",
    "--character-set-server=utf8mb3",
    "--collation-server=utf8mb3_general_ci",
    "--max-connections=2000",
    "--innodb-log-file-size=16M",
    "--innodb-file-per-table=0",
    "--innodb-flush-log-at-trx-commit=0",
    "--debug-no-sync",
)


def url(name):
    """The socket's path is relative, so that the URLs that Nova stores for its cells work in any directory."""
    return f"mysql+pymysql://root@localhost/{name}?unix_socket={SOCKET}&charset=utf8"


def section(name):
    return {"connection": url(name), "max_pool_size": 32, "max_overflow": 256}


@contextlib.contextmanager
def new(directory, names):
    """Run a server with these empty databases, and leave its files whole when the block ends."""
    install = ("mariadb-install-db", *_options(directory), "--auth-root-authentication-method=normal", "--skip-test-db")
    run_to_end(*install, log=directory / "mariadb.log")
    with _server(directory) as process, _connect(directory) as connection, connection.cursor() as cursor:
        for name in names:
            cursor.execute(f"CREATE DATABASE {name}")
        yield
        cursor.execute("SHUTDOWN")
        process.wait()


@contextlib.contextmanager
def running(directory):
    with _server(directory) as process:
        yield process.pid


class Database:
    """The counterpart of tools.sandbox.database.Sqlite."""

    placeholder = "%s"

    def __init__(self, directory, name):
        self._directory = directory
        self._name = name

    @contextlib.contextmanager
    def transaction(self):
        with _connect(self._directory, self._name) as connection, connection.cursor() as cursor:
            cursor.execute("SET foreign_key_checks = 0")  # as on SQLite, an inserted volume can go after any use
            yield cursor
            connection.commit()


@contextlib.contextmanager
def _server(directory):
    log = directory / "mariadb.log"
    # The server works in its data directory. A socket's whole path may be too long for the kernel.
    with daemon("/usr/sbin/mariadbd", *_options(directory), f"--socket=../{SOCKET}", log=log) as process:
        await_daemon(process, (directory / SOCKET).exists, log)
        yield process


def _options(directory):
    return *OPTIONS, f"--datadir={directory / DATA}", f"--user={getpass.getuser()}"


def _connect(directory, name=None):
    return pymysql.connect(unix_socket=str(directory / SOCKET), user="root", database=name)
