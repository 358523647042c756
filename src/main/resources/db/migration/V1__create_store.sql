-- Documents are text, not jsonb: jsonb refuses some strings, and no user's content may be able to fail a commit.

-- One row, which every commit updates. That is what fences a writer whose epoch is over.
create table state (
    only_row boolean primary key default true check (only_row),
    installation text not null,
    epoch bigint not null,
    revision bigint not null,
    summary text
);
insert into state (installation, epoch, revision) values (gen_random_uuid(), 0, 0);

create table resources (
    kind text collate "C" not null,
    namespace text collate "C" not null,
    name text collate "C" not null,
    phase text collate "C" not null,
    workload text collate "C",
    cluster text collate "C",
    -- ",key=value,key=value,". Neither keys nor values can hold a comma or an equals sign.
    labels text collate "C" not null,
    document text not null,
    -- Set when only the status has changed since the document was written. They take the place of the document's own.
    status text,
    revision bigint,
    primary key (kind, namespace, name)
);
create index resources_by_workload on resources (workload, namespace, name) where workload is not null;
create index resources_by_cluster on resources (cluster, namespace, name) where cluster is not null;
-- Nearly everything is running or ready. Those are found at once without an index, and do not pay for one.
create index resources_by_phase on resources (kind, phase, namespace, name) where phase not in ('Running', 'Ready');

-- What is reserved on a cluster. It changes with every placement, so it has a short row, with room to update it in place.
create table allocations (
    namespace text collate "C" not null,
    name text collate "C" not null,
    allocation text not null,
    primary key (namespace, name)
) with (fillfactor = 45);

-- The whole specs of the resources whose documents leave secrets out, encrypted with a key that is not in the database.
create table secrets (
    kind text collate "C" not null,
    namespace text collate "C" not null,
    name text collate "C" not null,
    sealed text not null,
    primary key (kind, namespace, name)
);

create table events (
    revision bigint primary key,
    kind text collate "C",
    namespace text collate "C",
    name text collate "C",
    document text not null
);
-- Nearly all events are about instances. These find the others among them, and cost those nothing.
create index events_by_name on events (name, revision) where kind <> 'Instance';
create index events_by_kind on events (kind, revision) where kind <> 'Instance';

-- The last profiles of removed clusters, until the collector has accepted them.
create table unregistrations (
    namespace text collate "C" not null,
    name text collate "C" not null,
    document text not null,
    primary key (namespace, name)
);

-- Replies to writes that had an idempotency key. The key is stored as a digest, so that any key fits the index.
create table receipts (
    digest text collate "C" primary key,
    stored_at timestamptz not null default now(),
    document text not null
);
create index receipts_by_age on receipts (stored_at);

-- No plan depends on what the documents hold, and sorting samples of them is most of the cost of analyzing a table.
alter table resources alter document set statistics 0, alter status set statistics 0, alter labels set statistics 0;
alter table allocations alter allocation set statistics 0;
alter table events alter document set statistics 0;
alter table receipts alter document set statistics 0;
