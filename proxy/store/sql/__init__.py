"""An agent's own SQL, run in a database that holds only what that agent may read.

statement   early, clear errors and the tables named; never the authority
copy        the private copy of screened rows
worker      the process that runs one query under SQLite's authorizer and limits
pool        starts, reuses and kills workers
service     the route: which rows, and when a cached copy still serves
"""
