"""The decision log: durable before traffic moves, tamper-evident, and able to forget a person.

records       `Decision` and `Outcome`, as the gateway reports them
log           `AuditLog`, which writes them: the only part on a request's path
ledger        the database, keys and notices that all other parts work on; `schema`, `settings`
rows          a record as a row and back, its personal parts sealed with keys from the `vault`
hashing       the keyed hashes: fingerprints, index terms, signatures, links
chain         a writer's keyed hash chain; `checkpoints` keep the heads outside the database
verify        walks the chains and names the first bad row
index         derived from the log by `upkeep`: the `postings` of each row's `terms`, and `tallies`
query         filters, pages and streams of `entries`; `summary` for charts, `follow` for a SIEM
export        JSON Lines, CSV and `ocsf`; `dates` reads times as people type them
erasure       forgets a subject; `retention` prunes old rows
notices       tells other processes at once that a sanction or an erasure happened
"""
