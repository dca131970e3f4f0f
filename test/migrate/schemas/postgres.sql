-- One of everything that a PostgreSQL database can define without a library in C.
CREATE SCHEMA "odd schema";
COMMENT ON SCHEMA "odd schema" IS 'It has a space';
CREATE EXTENSION citext;
CREATE EXTENSION btree_gist;
CREATE COLLATION folded (provider = icu, locale = 'und-u-ks-level2', deterministic = false);
CREATE TYPE mood AS ENUM ('sad', 'glad');
CREATE TYPE pair AS (a int, b text);
CREATE TYPE floatrange AS RANGE (subtype = float8);
CREATE TYPE unused AS ENUM ('never');
CREATE FUNCTION half(int) RETURNS int IMMUTABLE LANGUAGE sql AS 'SELECT $1 / 2';
CREATE FUNCTION is_small(int) RETURNS boolean IMMUTABLE LANGUAGE plpgsql AS 'BEGIN RETURN public.half($1) < 500; END';
CREATE DOMAIN small AS int NOT NULL DEFAULT 3 CHECK (is_small(VALUE));
CREATE SEQUENCE shared_ids START 100 INCREMENT 10;
CREATE SEQUENCE tickets MAXVALUE 999 CYCLE;
CREATE SEQUENCE never_called START 7;
SELECT nextval('tickets'), nextval('tickets');

CREATE TABLE people (
  id int GENERATED ALWAYS AS IDENTITY (INCREMENT 2) PRIMARY KEY,
  email citext UNIQUE,
  name text COLLATE folded NOT NULL CHECK (name <> ''),
  feeling mood DEFAULT 'glad',
  size small,
  doubled int GENERATED ALWAYS AS (size * 2) STORED,
  note text DEFAULT E'back\\slash -- and\na line',
  born timestamptz DEFAULT '2001-02-03 04:05:06+00',
  both_ pair,
  span floatrange,
  tags text[]
) WITH (fillfactor = 70);
ALTER TABLE people ALTER note SET STORAGE EXTERNAL, ALTER size SET STATISTICS 50, REPLICA IDENTITY FULL;
COMMENT ON TABLE people IS 'Who''s who';
COMMENT ON COLUMN people.note IS 'Free text';
CREATE UNIQUE INDEX people_glad ON people (lower(note)) WHERE feeling = 'sad';
CREATE INDEX people_tags ON people USING gin (tags);
CREATE INDEX people_size ON people (size DESC NULLS LAST) INCLUDE (born);
COMMENT ON INDEX people_size IS 'For lists';
CLUSTER people USING people_size;
CREATE STATISTICS people_stats ON size, feeling FROM people;

CREATE TABLE bookings (
  id bigint DEFAULT nextval('shared_ids') PRIMARY KEY,
  person int REFERENCES people MATCH FULL ON DELETE CASCADE DEFERRABLE INITIALLY DEFERRED,
  room int,
  during int4range,
  code int UNIQUE NULLS NOT DISTINCT DEFERRABLE,
  EXCLUDE USING gist (room WITH =, during WITH &&)
);
CREATE TABLE "odd schema"."a ""log""" (id bigint DEFAULT nextval('shared_ids') PRIMARY KEY, what text);
CREATE UNLOGGED TABLE scratch (id serial PRIMARY KEY, n int);
CREATE TABLE typed OF pair (a PRIMARY KEY);
CREATE TABLE animals (id serial PRIMARY KEY, legs int CHECK (legs >= 0));
CREATE TABLE birds (wings int, PRIMARY KEY (id)) INHERITS (animals);

CREATE TABLE events (id int, day date, person int REFERENCES people, PRIMARY KEY (id, day)) PARTITION BY RANGE (day);
CREATE TABLE events_old PARTITION OF events FOR VALUES FROM (MINVALUE) TO ('2020-01-01');
CREATE TABLE events_new PARTITION OF events DEFAULT PARTITION BY HASH (id);
CREATE TABLE events_new_0 PARTITION OF events_new FOR VALUES WITH (MODULUS 1, REMAINDER 0);
CREATE INDEX ON events (person);
CREATE INDEX ON events_old (day);

INSERT INTO people (email, name, size, both_, span, tags) VALUES ('Ann@x', 'Ann', 1, (1, 'a'), '[1,2)', '{a}'), ('bo@x', 'Bo', 2, NULL, NULL, NULL);
INSERT INTO bookings (person, room, during, code) VALUES (1, 1, '[1,5)', 1), (3, 1, '[5,9)', NULL);
INSERT INTO scratch (n) VALUES (-1);
INSERT INTO typed VALUES (1, 'one');
INSERT INTO animals (legs) VALUES (4);
INSERT INTO birds (legs, wings) VALUES (2, 2);
INSERT INTO events VALUES (1, '2019-01-01', 1), (2, '2021-01-01', 3);
COMMIT;
ALTER TABLE scratch ADD CONSTRAINT positive CHECK (n > 0) NOT VALID;

CREATE FUNCTION log_it() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
--
-- TOC entry 1 (class 0 OID 0)
  INSERT INTO "odd schema"."a ""log""" (what) VALUES (TG_OP);
  RETURN NULL;
END $$;
CREATE TRIGGER logged AFTER INSERT OR UPDATE ON people FOR EACH ROW EXECUTE FUNCTION log_it();
CREATE TRIGGER logged AFTER INSERT ON events FOR EACH ROW EXECUTE FUNCTION log_it();
CREATE TRIGGER resting AFTER DELETE ON people EXECUTE FUNCTION log_it();
ALTER TABLE people DISABLE TRIGGER resting;
CREATE RULE no_deletes AS ON DELETE TO typed DO INSTEAD NOTHING;
ALTER TABLE bookings ENABLE ROW LEVEL SECURITY;
CREATE POLICY known ON bookings USING (person IN (SELECT id FROM people));
CREATE VIEW names WITH (security_barrier) AS SELECT id, name FROM people GROUP BY id;
ALTER VIEW names ALTER name SET DEFAULT 'nobody';
CREATE VIEW first_names AS SELECT name FROM names WHERE id = 1;
CREATE MATERIALIZED VIEW sizes AS SELECT size::int, count(*) FROM people GROUP BY 1;
CREATE UNIQUE INDEX ON sizes (size);
CREATE MATERIALIZED VIEW largest AS SELECT max(size) FROM sizes;
CREATE MATERIALIZED VIEW unfilled AS SELECT 1 AS one WITH NO DATA;
CREATE FUNCTION everybody() RETURNS SETOF people LANGUAGE sql AS 'SELECT * FROM people';
CREATE PROCEDURE tidy() LANGUAGE sql BEGIN ATOMIC DELETE FROM scratch; END;
CREATE AGGREGATE product(int) (sfunc = int4mul, stype = int);
CREATE OPERATOR ### (function = half, rightarg = int);
CREATE CAST (pair AS text) WITH INOUT;
CREATE TEXT SEARCH CONFIGURATION plain_words (COPY = simple);
CREATE PUBLICATION feed FOR TABLE animals;
CREATE FUNCTION on_ddl() RETURNS event_trigger LANGUAGE plpgsql AS 'BEGIN END';
CREATE EVENT TRIGGER watched ON table_rewrite EXECUTE FUNCTION on_ddl();
