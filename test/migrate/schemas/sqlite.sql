-- One of everything that a SQLite file can define.
PRAGMA user_version = 12;
CREATE TABLE people (
  id INTEGER PRIMARY KEY AUTOINCREMENT, -- A comment stays.
  email TEXT COLLATE NOCASE UNIQUE ON CONFLICT IGNORE,
  name VARCHAR(40) NOT NULL CHECK (name <> ''),
  size INT DEFAULT (1 + 2),
  doubled INT AS (size * 2) STORED,
  tripled INT AS (size * 3),
  CONSTRAINT small CHECK (size < 1000)
);
CREATE UNIQUE INDEX by_name ON people (lower(name)) WHERE size > 1;
CREATE INDEX by_size ON people (size DESC);
CREATE TABLE "odd ""bookings""" (
  person INTEGER REFERENCES people ON DELETE CASCADE DEFERRABLE INITIALLY DEFERRED,
  room INT,
  anything ANY,
  PRIMARY KEY (person, room)
) STRICT, WITHOUT ROWID;
CREATE TABLE log (id INTEGER PRIMARY KEY, what);
CREATE VIRTUAL TABLE stories USING fts5(body);

INSERT INTO people (email, name, size) VALUES ('Ann@x', 'Ann', 1), ('bo@x', 'Bo', 2), ('gone@x', 'Gone', 3);
DELETE FROM people WHERE size = 3;
INSERT INTO "odd ""bookings""" VALUES (1, 1, 'text'), (2, 1, 'more');
INSERT INTO stories (rowid, body) VALUES (7, 'red fox');

CREATE VIEW names (id, name) AS SELECT id, name FROM people;
CREATE TRIGGER renaming INSTEAD OF UPDATE ON names BEGIN UPDATE people SET name = NEW.name WHERE id = NEW.id; END;
CREATE TRIGGER logged AFTER INSERT ON people BEGIN INSERT INTO log (what) VALUES ('first'); END;
