-- The certificate authority of the installation, with its key, encrypted like the secrets. It is made at its first use.
-- There is a second row only if a server has run with a key that does not open the first.
create table authorities (
    number int primary key,
    sealed text not null
);
