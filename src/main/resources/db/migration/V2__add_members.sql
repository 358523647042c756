-- The running state of a clustered control plane. None of it is part of a backup.

-- A member counts until its row expires. Only the database's clock is ever compared with that time.
create table members (
    name text collate "C" primary key,
    process text not null,
    expires_at timestamptz not null,
    document text not null
);

-- Which member's process may take over as the controller. Its writes are fenced by the epoch, not by this.
create table lease (
    only_row boolean primary key default true check (only_row),
    holder text not null,
    expires_at timestamptz not null
);

-- The latest commits and takeovers of members, numbered without gaps. From these, a standby learns what to read again.
create table changes (
    number bigint primary key,
    epoch_before bigint not null,
    epoch bigint not null,
    -- One line for each resource: its kind, namespace and name, with a space between them.
    resources text not null
);
alter table changes alter resources set storage external, alter resources set statistics 0;
