"""Make SQLite and the in-memory message transport fit to serve many requests at once."""

import functools
import threading

import futurist
import sqlalchemy
from oslo_db.sqlalchemy import enginefacade
from oslo_messaging._drivers import base, impl_fake
from sqlalchemy import engine, event, pool


def reuse_connections():
    """oslo.db opens SQLite anew for each transaction, which parses the whole schema each time."""
    create_engine = sqlalchemy.create_engine

    def create_pooled_engine(url, **options):
        if not str(url).startswith("sqlite"):
            return create_engine(url, **options)
        pooling = {"poolclass": pool.QueuePool, "pool_size": 32, "max_overflow": -1, "pool_use_lifo": True}
        connect_args = {**options.get("connect_args", {}), "check_same_thread": False}
        return create_engine(url, **{**options, **pooling, "pool_pre_ping": False, "connect_args": connect_args})

    sqlalchemy.create_engine = create_pooled_engine

    @event.listens_for(pool.Pool, "checkin")
    def forget_transaction(connection, record):
        record.info.pop("in_transaction", None)  # while this is set, oslo.db sends no BEGIN


def queue_writers():
    """SQLite fails at once a transaction that reads, then finds another writer. So writers lock as they begin."""
    create_session = enginefacade._TransactionFactory._create_session

    @functools.lru_cache(maxsize=None)
    def for_reading(bind):
        return bind.execution_options(only_reads=True)

    def create_marked_session(factory, mode, bind=None):
        session = create_session(factory, mode, bind)
        if mode is not enginefacade._WRITER and bind is None:
            session.bind = for_reading(session.bind)
        return session

    enginefacade._TransactionFactory._create_session = create_marked_session

    @event.listens_for(engine.Engine, "before_cursor_execute", retval=True)
    def lock_at_begin(connection, cursor, statement, parameters, context, many):
        if statement == "BEGIN" and not connection.get_execution_options().get("only_reads"):
            return "BEGIN IMMEDIATE", parameters
        return statement, parameters


def start_threads_only_when_needed():
    """futurist starts a thread for each job until a pool is full, and each idle one then wakes every second."""
    spin_up = futurist.ThreadPoolExecutor._maybe_spin_up

    def spin_up_if_all_are_busy(executor):
        return executor._work_queue.unfinished_tasks >= len(executor._workers) and spin_up(executor)

    futurist.ThreadPoolExecutor._maybe_spin_up = spin_up_if_all_are_busy


def deliver_messages_at_once():
    """The transport's listeners look for messages every 50 ms. Let them sleep until one comes."""
    arrival = threading.Condition()
    deliver = impl_fake.FakeExchange.deliver_message

    def deliver_and_wake(*args, **kwargs):
        with arrival:
            deliver(*args, **kwargs)
            arrival.notify_all()

    def next_message(listener):
        for target in listener._targets:
            context, message, *rest = listener._exchange_manager.get_exchange(target.exchange).poll(
                target, listener._pool
            )
            if message is not None:
                return impl_fake.FakeIncomingMessage(context, message, *rest)
        return None

    @base.batch_poll_helper
    def poll(listener, timeout=None):
        with arrival:
            return arrival.wait_for(lambda: next_message(listener), timeout)

    impl_fake.FakeExchange.deliver_message = deliver_and_wake
    impl_fake.FakeListener.poll = poll
