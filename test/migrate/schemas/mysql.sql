-- One of everything that MySQL and MariaDB can define. A directive marks what only one of them has.
SET sql_mode = 'STRICT_ALL_TABLES';
CREATE TABLE people (
  id int unsigned AUTO_INCREMENT PRIMARY KEY,
  email varchar(200) NOT NULL,
  name varchar(40) CHARACTER SET latin1 COLLATE latin1_bin DEFAULT 'it''s \\ here' COMMENT 'A, (name)',
  feeling enum('sad', 'glad') DEFAULT 'glad',
  rights set('read', 'write'),
  size smallint(4) zerofill CHECK (size < 1000),
  doubled int AS (size * 2) STORED,
  tripled int AS (size * 3) VIRTUAL,
  secret int INVISIBLE,
  token binary(3) DEFAULT x'ff0080',
  face varchar(4) DEFAULT (concat('a', 'b')),
  story text,
  details json,
  seen timestamp(3) NULL DEFAULT CURRENT_TIMESTAMP(3) ON UPDATE CURRENT_TIMESTAMP(3),
  KEY z_first (size DESC),
  UNIQUE KEY by_start (email(8)),
  KEY a_second (name, story(10)) COMMENT 'For lists',
  FULLTEXT KEY words (story),
  CONSTRAINT has_at CHECK (email LIKE '%@%')
) DEFAULT CHARSET utf8mb4 COLLATE utf8mb4_unicode_ci COMMENT 'Who''s who' ROW_FORMAT COMPACT AUTO_INCREMENT 5;
/*!80013 CREATE INDEX by_lower ON people ((lower(name))) INVISIBLE */ /*M! DO 0 */;
CREATE TABLE `odd ``bookings` (
  id int PRIMARY KEY,
  person int unsigned,
  turn int AUTO_INCREMENT UNIQUE,
  place point NOT NULL,
  SPATIAL KEY (place),
  FOREIGN KEY (person) REFERENCES people (id) ON DELETE CASCADE
);
CREATE TABLE events (id int, day date, PRIMARY KEY (id, day)) PARTITION BY RANGE COLUMNS (day) (
  PARTITION old VALUES LESS THAN ('2020-01-01'), PARTITION rest VALUES LESS THAN (MAXVALUE));
CREATE TABLE log (id int AUTO_INCREMENT PRIMARY KEY, what varchar(20));
/*M! CREATE SEQUENCE tickets INCREMENT 10 */ /*!80000 DO 0 */;
/*M! CREATE TABLE queue (ticket bigint DEFAULT nextval(tickets) PRIMARY KEY, a date, b date, PERIOD FOR stay (a, b)) */ /*!80000 DO 0 */;
/*M! INSERT INTO queue (a, b) VALUES ('2020-01-01', '2020-01-02') */ /*!80000 DO 0 */;

INSERT INTO people (email, size, story, rights) VALUES ('Ann@x', 1, 'red fox', 'read,write'), ('bo@x', 2, NULL, ''), ('gone@x', 3, NULL, NULL);
DELETE FROM people WHERE size = 3;
INSERT INTO `odd ``bookings` (id, person, place) VALUES (1, 5, point(1, 2));
INSERT INTO events VALUES (1, '2019-01-01'), (2, '2021-01-01');

CREATE FUNCTION half(n int) RETURNS int DETERMINISTIC RETURN n DIV 2;
CREATE VIEW z_names AS SELECT id, name, half(size) AS half FROM people;
CREATE SQL SECURITY INVOKER VIEW first_names AS SELECT name FROM z_names WHERE id = 5 WITH CHECK OPTION;
CREATE TRIGGER z_logged AFTER INSERT ON people FOR EACH ROW BEGIN INSERT INTO log (what) VALUES ('first'); END;
CREATE TRIGGER a_logged AFTER INSERT ON people FOR EACH ROW INSERT INTO log (what) VALUES ('second');
CREATE EVENT tidy_up ON SCHEDULE EVERY 1 YEAR STARTS '2037-01-01 00:00:00' DO DELETE FROM log;
SET sql_mode = 'ANSI_QUOTES,NO_BACKSLASH_ESCAPES';
CREATE PROCEDURE tidy() BEGIN DELETE FROM "log" WHERE what = 'a\'; END;
