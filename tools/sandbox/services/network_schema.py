"""Make Neutron's tables from its models, since its migrations don't run on SQLite: network_schema.py URL."""

import sys

import sqlalchemy
from neutron.db.migration.models import head

head.get_metadata().create_all(sqlalchemy.create_engine(sys.argv[1]))
