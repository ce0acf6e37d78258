package dev.grainline.jdbc;

import static dev.grainline.jdbc.Warehouse.columns;
import static dev.grainline.jdbc.Warehouse.type;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.grainline.engine.EngineException.Fault;
import dev.grainline.engine.Layout;
import dev.grainline.engine.Row;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlType;
import dev.grainline.sql.TableName;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Every engine gives these same values for the dialect's expressions. */
public abstract class DialectSuite extends EngineSuite {
  /** The order in which the engine reads the bytes of an MD5. */
  protected ByteOrder digestOrder() {
    return ByteOrder.LITTLE_ENDIAN;
  }

  private String none(String type) {
    return sql.cast("NULL", type(type));
  }

  /** A value of a nested type, from its JSON. */
  private String nested(String json, String type) {
    return sql.castExactly(Sql.text(json), type("varchar"), type(type), "bad test: ");
  }

  private String numbers(long first, long last) {
    return Sql.subquery(
            sql.explode(
                "(SELECT " + sql.sequence(first, last) + " AS xs) AS s",
                List.of(),
                new Column("xs", type("array(bigint)")),
                false))
        + " AS numbers";
  }

  @Test
  void movesBits() {
    assertThat(
            values(
                sql.shiftLeft("1", "62"),
                sql.shiftLeft("0", "63"),
                sql.shiftLeft("1 + 2", "1 + 1"),
                sql.shiftRight("9223372036854775807", "62"),
                sql.shiftRight("9223372036854775807", "63"),
                sql.bitAnd("6", "3"),
                sql.bitOr("6", "3"),
                sql.bitCount("9223372036854775807"),
                sql.shiftLeft(none("bigint"), "1")))
        .isEqualTo(list(1L << 62, 0L, 12L, 1L, 0L, 2L, 7L, 63L, null));
  }

  @Test
  void takesElementsBetweenTwoPositions() {
    String array = "ARRAY[3, 2, 1]";
    assertThat(
            values(
                sql.between(array, "2", "3"),
                sql.between(array, "1", "0"),
                sql.between(array, "4", "3")))
        .isEqualTo(list(list(2L, 1L), list(), list()));
  }

  @Test
  void gathersValuesInOrderWithTheirNulls() {
    String rows = "(VALUES (1, 3), (NULL, 2), (5, 1), (7, 0)) AS t (v, r)";
    List<String> arrays =
        Stream.of("int", "bigint", "double", "decimal(38,0)", "varchar")
            .map(name -> sql.inOrder(sql.cast("v", type(name)), type(name), "r", 3, "r > 0"))
            .map(
                array ->
                    "(SELECT " + sql.cast(array, type("array(bigint)")) + " FROM " + rows + ")")
            .toList();
    assertThat(values(arrays.toArray(String[]::new))).hasSize(5).containsOnly(list(5L, null, 1L));
    assertThat(
            values(
                "(SELECT "
                    + sql.inOrder("v", type("int"), "r", 3)
                    + " FROM "
                    + rows
                    + " WHERE r < 0)"))
        .containsOnlyNulls();
  }

  @Test
  void takesArraysApart() {
    String array = "ARRAY[3, NULL, 1, 3]";
    assertThat(
            values(
                sql.element(array, "1"),
                sql.element(array, "5"),
                sql.position(array, "1"),
                sql.position(array, "7"),
                sql.position(array, none("int")),
                sql.slice(array, "3", "5"),
                sql.slice(array, "1", "0"),
                sql.slice(array, "9", "2"),
                sql.length(array),
                sql.length(none("array(int)")),
                sql.arraySum(array, type("bigint")),
                sql.arrayMin(array),
                sql.arrayMax(array),
                sql.arrayMin("ARRAY[" + none("int") + "]"),
                sql.arraySum("ARRAY[1.25, 2.50]", type("decimal(38,2)")),
                sql.arraySum(none("array(int)"), type("bigint"))))
        .isEqualTo(
            list(
                3L,
                null,
                3L,
                null,
                null,
                list(1L, 3L),
                list(),
                list(),
                4L,
                null,
                7L,
                1L,
                3L,
                null,
                new BigDecimal("3.75"),
                null));
  }

  @Test
  void makesArrays() {
    String array = "ARRAY[3, NULL, 1, 3]";
    assertThat(
            values(
                sql.sequence(-1, 1),
                sql.length(sql.sequence(1, 25_000)),
                sql.element(sql.sequence(1, 25_000), "10001"),
                sql.concat("ARRAY[1]", "ARRAY[2]"),
                sql.reverse(array),
                sql.reverse(none("array(int)")),
                sql.flatten(nested("[[1], null, [2, null]]", "array(array(int))")),
                sql.flatten(none("array(array(int))")),
                sql.sortedSet(array),
                sql.sortedSet(none("array(int)")),
                sql.transform(array, "x", "x + 1"),
                sql.filter(array, "x", "x > 1"),
                sql.cast(sql.array(List.of()), type("array(date)"))))
        .isEqualTo(
            list(
                list(-1L, 0L, 1L),
                25_000L,
                10_001L,
                list(1L, 2L),
                list(3L, 1L, null, 3L),
                null,
                list(1L, 2L, null),
                null,
                list(1L, 3L),
                null,
                list(4L, null, 2L, 4L),
                list(3L, 3L),
                list()));
  }

  @Test
  void makesRowsAndMaps() {
    String row = sql.row(columns("\"order id\" int, at date"), List.of("1", "NULL"));
    assertThat(
            values(
                row,
                sql.field(row, "order id"),
                sql.textMap(List.of("'a'"), List.of("'b'")),
                sql.textMap(List.of(), List.of())))
        .isEqualTo(list(Row.of(1L, null), 1L, Map.of("a", "b"), Map.of()));
  }

  @Test
  void ordersRowsWithNullFieldsLast() {
    List<Column> fields = columns("a int, b varchar");
    String rows =
        "(SELECT %s AS r UNION ALL SELECT %s) t"
            .formatted(sql.row(fields, List.of("1", "NULL")), sql.row(fields, List.of("1", "'x'")));
    SqlType type = new SqlType.RowOf(fields);
    String order = sql.comparable("r", type);
    assertThat(
            session.query(
                "SELECT %s, %s, %s FROM %s"
                    .formatted(
                        sql.min("r", type),
                        sql.max("r", type),
                        sql.collect("r", type, order, "TRUE"),
                        rows)))
        .containsExactly(
            Row.of(Row.of(1L, "x"), Row.of(1L, null), list(Row.of(1L, "x"), Row.of(1L, null))));
  }

  @Test
  void comparesNestedValues() {
    String type = "map(varchar,array(row(a int, d date)))";
    UnaryOperator<String> comparable =
        json -> sql.comparable(nested(json.formatted("[{\"a\": 1}, null]"), type), type(type));
    String one = comparable.apply("{\"a\": %s, \"b\": null}");
    String same = comparable.apply("{\"b\": null, \"a\": %s}");
    String other = comparable.apply("{\"b\": %s, \"a\": null}");
    assertThat(values(one + " = " + same, one + " = " + other, one + " < " + other))
        .isEqualTo(list(true, false, true));
    assertThat(
            value(
                "SELECT count(DISTINCT v) FROM (SELECT %s AS v UNION ALL SELECT %s UNION ALL SELECT %s) t"
                    .formatted(one, same, other)))
        .isEqualTo(2L);
  }

  @Test
  void explodes() {
    String from =
        "(SELECT 1 AS id, ARRAY[%s, NULL] AS xs, %s AS m UNION ALL SELECT 2, NULL, NULL) AS t"
            .formatted(
                sql.row(columns("a int, b int"), List.of("7", "8")),
                nested("{\"b\": 2, \"a\": 1}", "map(varchar,int)"));
    Column rows = new Column("xs", type("array(row(a int, b int))"));
    assertThat(session.query(sql.explode(from, columns("id int"), rows, true)))
        .containsExactlyInAnyOrder(
            Row.of(1L, Row.of(7L, 8L), 1L), Row.of(1L, null, 2L), Row.of(2L, null, null));
    String entries =
        sql.explode(from, columns("id int"), new Column("m", type("map(varchar,int)")), false);
    assertThat(session.query(entries))
        .containsExactlyInAnyOrder(
            Row.of(1L, Row.of("a", 1L), 1L), Row.of(1L, Row.of("b", 2L), 2L));
    assertThat(session.describe(entries))
        .isEqualTo(columns("id int, __element row(key varchar, value int), __position int"));
  }

  @Test
  void placesTimesByTheProjectsZone() {
    String instant = sql.instant(Instant.parse("2024-03-10T07:30:00.000001Z"));
    assertThat(
            values(
                instant,
                sql.wallClock(instant, ZoneId.of("Asia/Kolkata")),
                sql.wallClock(instant, ZoneOffset.ofHours(-2)),
                sql.wallClock(instant, ZoneId.of("UTC")),
                sql.epochMicros(instant, type("timestamptz")),
                sql.epochMicros("DATE '1969-12-31'", type("date")),
                sql.epochMicros("TIMESTAMP '2024-03-10 02:30:00.000001'", type("timestamp")),
                sql.cast("TIMESTAMP '2024-07-01 00:00:00'", type("timestamptz"))))
        .isEqualTo(
            list(
                OffsetDateTime.parse("2024-03-10T03:30:00.000001-04:00"),
                LocalDateTime.parse("2024-03-10T13:00:00.000001"),
                LocalDateTime.parse("2024-03-10T05:30:00.000001"),
                LocalDateTime.parse("2024-03-10T07:30:00.000001"),
                1_710_055_800_000_001L,
                -86_400_000_000L,
                1_710_037_800_000_001L,
                OffsetDateTime.parse("2024-07-01T00:00-04:00")));
  }

  @Test
  void writesValuesAsText() {
    List<Column> fields = columns("s varchar, d date, n array(double), e array(int)");
    String row =
        sql.row(
            fields,
            List.of(
                "'é\"\\😀' || chr(10) || chr(1)",
                "DATE '2024-01-31'",
                "ARRAY[1.5e0, NULL]",
                "ARRAY[]"));
    assertThat(
            values(
                sql.text("TRUE", type("boolean")),
                sql.text("-7", type("int")),
                sql.text(sql.cast("-0.05", type("decimal(2,2)")), type("decimal(2,2)")),
                sql.text(sql.cast("3", type("decimal(5,2)")), type("decimal(5,2)")),
                sql.text("TIMESTAMP '2024-01-31 10:00:00'", type("timestamp")),
                sql.text(
                    sql.instant(Instant.parse("2024-01-31T10:00:00.000250Z")), type("timestamptz")),
                sql.text(row, new SqlType.RowOf(fields)),
                sql.text(
                    nested("{\"10\": \"x\", \"9\": null}", "map(int,varchar)"),
                    type("map(int,varchar)")),
                sql.text(none("row(a int)"), type("row(a int)")),
                sql.text(none("array(int)"), type("array(int)")),
                sql.text(none("json"), type("json"))))
        .isEqualTo(
            list(
                "true",
                "-7",
                "-0.05",
                "3.00",
                "2024-01-31T10:00:00",
                "2024-01-31T10:00:00.000250Z",
                "{\"s\":\"é\\\"\\\\😀\\n\\u0001\",\"d\":\"2024-01-31\",\"n\":[1.5,null],\"e\":[]}",
                "{\"9\":null,\"10\":\"x\"}",
                null,
                null,
                null));
  }

  @Test
  void writesDoublesInTheirShortestForm() {
    List<String> texts =
        List.of(
            "0.0",
            "2.0",
            "-1.5",
            "0.1",
            "0.0001",
            "1e-05",
            "12345678.9",
            "1000000000000000.0",
            "1e+16",
            "1.5e+300",
            "-2.5e-100",
            "0.30000000000000004",
            "0.00012345678901234567");
    String doubles =
        sql.array(texts.stream().map(text -> sql.cast(Sql.text(text), type("double"))).toList());
    assertThat(value("SELECT " + sql.transform(doubles, "x", sql.text("x", type("double")))))
        .isEqualTo(texts);
  }

  @Test
  void matchesTheWholeText() {
    assertThat(
            values(
                sql.matches("'ab'", "a|ab"),
                sql.matches("'abc'", "a|ab"),
                sql.matches("'a' || chr(10)", "a"),
                sql.matches("'it''s 12'", "it's \\d+"),
                sql.matches(none("varchar"), "a")))
        .isEqualTo(list(true, false, false, true, null));
  }

  @Test
  void failsWhereARequirementDoesNotHold() {
    String select = "SELECT count(*) FROM (VALUES (1), (2)) t (x) WHERE ";
    assertThat(value(select + sql.require("x < 3", "'never'"))).isEqualTo(2L);
    assertThat(
            failure(
                Fault.DATA,
                () -> value(select + sql.require("x < 2", "'bad ' || CAST(x AS varchar)"))))
        .isEqualTo("bad 2");
  }

  @Test
  void digestsRowsInAnyOrder() throws NoSuchAlgorithmException {
    String select =
        "SELECT " + sql.digest(columns("a varchar, b int")) + " FROM (VALUES %s) t (a, b)";

    BigInteger sum = BigInteger.ZERO;
    for (String row : List.of("1:x|1", "1:x|1", "0:|", "|2")) {
      byte[] md5 = MessageDigest.getInstance("MD5").digest(row.getBytes(UTF_8));
      sum =
          sum.add(
              BigInteger.valueOf(
                  ByteBuffer.wrap(md5).order(digestOrder()).getLong() & Long.MAX_VALUE));
    }

    assertThat(value(select.formatted("(NULL, 2), ('x', 1), ('', NULL), ('x', 1)")))
        .isEqualTo("4:" + sum);
    assertThat(value(select.formatted("('x', 1)") + " WHERE b = 0")).isEqualTo("0:0");
  }

  @Test
  void digestsWideRows() {
    List<Column> wide =
        IntStream.range(0, 300).mapToObj(i -> new Column("c" + i, type("int"))).toList();
    String select =
        "SELECT %s FROM (VALUES (%s%%s)) t (%s)"
            .formatted(sql.digest(wide), "1, ".repeat(299), TableSql.names(wide));
    assertThat(value(select.formatted("1"))).isNotEqualTo(value(select.formatted("2")));
  }

  @Test
  void sketchesAreWithinFourStandardErrorsAndMerge() {
    String sketches =
        "SELECT size, __element %% 3 AS part, %s AS sketch FROM %s, (VALUES (3), (500), (11000), (60000)) AS sizes (size) WHERE __element <= size GROUP BY 1, 2"
            .formatted(sql.sketch("__element / 1", type("double")), numbers(1, 60_000));
    TableName stored = warehouse.table("sketches");
    session.create(stored, session.describe(sketches), Layout.PLAIN);
    session.execute("INSERT INTO " + stored.sql() + " " + sketches);
    session.execute(
        "INSERT INTO %1$s SELECT * FROM %1$s UNION ALL SELECT 3, 0, NULL".formatted(stored.sql()));
    List<Row> merged =
        session.query(
            "SELECT size, %s FROM %s GROUP BY 1"
                .formatted(sql.estimate(sql.mergeSketches("sketch")), stored.sql()));
    assertThat(merged)
        .hasSize(4)
        .allSatisfy(
            row -> assertThat(row.number(1)).isCloseTo(row.number(0), withinPercentage(6.5)));
    assertThat(
            session.query(
                "SELECT %s, %s FROM (VALUES (%s)) t (d)"
                    .formatted(
                        sql.sketch("d", type("date")),
                        sql.estimate(sql.sketch("d", type("date"))),
                        none("date"))))
        .containsExactly(Row.of(null, null));
  }
}
