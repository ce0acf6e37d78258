package dev.grainline.jdbc;

import static dev.grainline.jdbc.Warehouse.columns;
import static dev.grainline.jdbc.Warehouse.type;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.grainline.engine.EngineException.Fault;
import dev.grainline.engine.Layout;
import dev.grainline.engine.Row;
import dev.grainline.engine.Session;
import dev.grainline.sql.Column;
import dev.grainline.sql.TableName;
import dev.grainline.time.PartitionSize;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Statements, catalog changes and loads. */
public abstract class SessionSuite extends EngineSuite {
  private static final List<Column> ID = columns("id int");

  /** Whether the test's warehouse has privileges, and a role named analyst. */
  protected boolean hasPrivileges() {
    return false;
  }

  protected boolean countsChangedRows() {
    return true;
  }

  private List<Row> rows(TableName table) {
    return session.query("SELECT * FROM " + table.sql() + " ORDER BY 1");
  }

  @Test
  void sendsSqlAsItIsWrittenAndShowsItToTheObserver() {
    String select = "SELECT ':a ? <b> \\', 1 AS \"c:d?\" -- it's :e?";
    List<String> seen = new ArrayList<>();
    try (Session observed = engine.session("a, b", seen::add)) {
      assertThat(observed.query(select)).containsExactly(Row.of(":a ? <b> \\", 1L));
    }
    assertThat(seen).containsExactly(select);
  }

  @Test
  void reportsTypesAsTheyWouldBeStored() {
    assertThat(
            session.describe(
                "SELECT CAST(1 AS smallint) AS a, sum(1) AS b, CAST(1 AS real) AS c, 'x' AS d, NULL AS e, ARRAY[NULL] AS f,"
                    + " CAST(1 AS decimal(5,2)) AS g, TIMESTAMP '2024-01-01 00:00:00' AS h, current_timestamp AS i"))
        .isEqualTo(
            columns(
                "a int, b bigint, c double, d varchar, e varchar, f array(varchar), g decimal(5,2), h timestamp, i timestamptz"));
    assertThat(session.describe("SELECT 1 AS a WHERE " + sql.require("FALSE", "'it ran'")))
        .hasSize(1);
  }

  @Test
  void classifiesErrors() {
    failure(Fault.STATEMENT, () -> session.query("SELEC 1"));
    assertThat(failure(Fault.STATEMENT, () -> session.describe("SELECT nope"))).contains("nope");
    failure(Fault.STATEMENT, () -> session.execute("INSERT INTO missing.t VALUES (1)"));
    assertThat(
            failure(
                Fault.DATA,
                () -> session.query("SELECT CAST(v AS int) FROM (VALUES ('1'), ('oops')) t (v)")))
        .contains("oops");
    failure(Fault.DATA, () -> session.query("SELECT v + 1 FROM (VALUES (2147483647), (1)) t (v)"));
  }

  @Test
  void reportsAnErrorThatComesAfterManyRows() {
    String numbers =
        sql.explode(
            "(SELECT " + sql.sequence(1, 1000) + " AS xs) AS s",
            List.of(),
            new Column("xs", type("array(bigint)")),
            false);
    String select =
        "SELECT a.__element FROM (%1$s) a, (%1$s) b WHERE %2$s"
            .formatted(numbers, sql.require("a.__element + b.__element < 2000", "'late'"));
    assertThat(failure(Fault.DATA, () -> session.stream(select, columns -> {}, row -> {})))
        .isEqualTo("late");
  }

  @Test
  void managesTablesAndViews() {
    String schema = warehouse.places().schema() + "_Other";
    TableName table = warehouse.table("Some \"Table\"");
    TableName moved = new TableName(schema, "moved");
    TableName view = new TableName(schema, "v");
    assertThat(session.columns(table)).isEmpty();
    assertThat(session.tables(schema)).isEmpty();
    session.create(table, ID, Layout.PLAIN);
    assertThat(session.execute("INSERT INTO " + table.sql() + " VALUES (1), (2)"))
        .isEqualTo(countsChangedRows() ? 2 : 0);
    session.create(table, columns("other date"), Layout.PLAIN);
    session.rename(table, moved);
    assertThat(session.columns(table)).isEmpty();
    assertThat(session.columns(moved)).contains(ID);

    session.create(view, ID, Layout.PLAIN);
    session.createView(view, "SELECT id + 1 AS next FROM " + moved.sql());
    assertThat(session.tables(schema)).containsExactly(moved, view);
    TableName renamed = warehouse.table("renamed");
    session.rename(view, renamed);
    assertThat(rows(renamed)).containsExactly(Row.of(2L), Row.of(3L));
    session.drop(renamed);
    session.drop(renamed);
    assertThat(session.columns(renamed)).isEmpty();
    session.dropSchema(schema);
    assertThat(session.tables(schema)).isEmpty();
    session.create(moved, ID, Layout.PLAIN);
    assertThat(rows(moved)).isEmpty();
    assertThat(session.grant(moved, "select", List.of("analyst"))).isEqualTo(hasPrivileges());
    session.dropSchema(schema);
  }

  @Test
  void takesNoTableForAFile() {
    for (String name : List.of("csv", "parquet", "json")) {
      assertThat(session.columns(warehouse.table(name))).isEmpty();
      assertThat(session.columns(new TableName("absent", name))).isEmpty();
    }
    TableName table = warehouse.table("csv");
    session.create(table, ID, Layout.PLAIN);
    assertThat(session.columns(table)).contains(ID);
  }

  @Test
  void addsAndWidensColumns() {
    TableName table = warehouse.table("widened");
    List<Column> narrow = columns("a int, b int, c date, d array(int), e decimal(3,1)");
    session.create(table, narrow, new Layout(Optional.of("c"), PartitionSize.DAY, List.of()));
    session.load(
        table,
        narrow,
        List.of(Row.of(1L, 2L, LocalDate.of(2024, 1, 1), List.of(3L), new BigDecimal("1.5")))
            .iterator());
    List<Column> wide =
        columns("a bigint, b double, c timestamp, d array(bigint), e decimal(6,2), f json");
    session.addColumn(table, wide.get(5));
    wide.subList(0, 5).forEach(column -> session.widenColumn(table, column));
    assertThat(session.columns(table)).contains(wide);
    assertThat(rows(table))
        .containsExactly(
            Row.of(
                1L,
                2.0,
                LocalDateTime.of(2024, 1, 1, 0, 0),
                List.of(3L),
                new BigDecimal("1.50"),
                null));
  }

  @Test
  void loadsAndReadsEveryType() {
    roundTrip(warehouse.table("types"));
  }

  /** Stores and reads hard values, among them a time that Berlin's clocks skip. */
  protected void roundTrip(TableName table) {
    List<Column> columns =
        columns(
            "i int, b boolean, l bigint, d double, n decimal(38,2), s varchar, day date, t timestamp, z timestamptz, j json,"
                + " a array(row(t timestamp, \"x y\" decimal(5,2), z timestamptz, j json)), m map(date,array(varchar))");
    LocalDateTime skipped = LocalDateTime.parse("2024-03-31T02:30:00.000001");
    OffsetDateTime zoned = OffsetDateTime.parse("2024-11-03T01:30:00.000002-05:00");
    String text = "it's \"é\" \\ 😀\n\t";
    List<Row> rows =
        List.of(
            Row.of(
                1L,
                true,
                Long.MIN_VALUE,
                0.1,
                new BigDecimal("123456789012345678901234567890123456.78"),
                text,
                LocalDate.of(9999, 12, 31),
                skipped,
                zoned,
                "{\"a\": [1]}",
                list(
                    Row.of(skipped, new BigDecimal("1.50"), zoned, "[2]"),
                    null,
                    Row.of(null, null, null, null)),
                Map.of(LocalDate.of(2024, 1, 1), list(text, null, "null"))),
            Row.of(2L, null, null, null, null, null, null, null, null, null, null, null),
            Row.of(
                3L,
                false,
                0L,
                Double.NaN,
                new BigDecimal("-0.01"),
                "",
                LocalDate.of(1, 1, 1),
                LocalDateTime.parse("0001-01-01T00:00"),
                OffsetDateTime.parse("1969-12-31T18:59:59.5-05:00"),
                "null",
                list(),
                Map.of()));
    session.create(table, columns, Layout.PLAIN);
    session.load(table, columns, rows.iterator());
    assertThat(session.columns(table)).contains(columns);
    assertThat(rows(table)).isEqualTo(rows);
  }

  @Test
  void loadsManyRowsIntoSomeColumns() {
    TableName table = warehouse.table("many");
    session.create(table, columns("s varchar, absent date, id bigint"), Layout.PLAIN);
    session.load(
        table,
        columns("id bigint, s varchar"),
        LongStream.rangeClosed(1, 60_000).mapToObj(id -> Row.of(id, "''''''''" + id)).iterator());
    assertThat(
            session.query(
                "SELECT count(*), CAST(sum(id) AS bigint), count(absent), max(s) FROM "
                    + table.sql()))
        .containsExactly(Row.of(60_000L, 1_800_030_000L, 0L, "''''''''9999"));
  }

  @Test
  void loadsNothingOfASmallInputThatFails() {
    TableName table = warehouse.table("unloaded");
    session.create(table, ID, Layout.PLAIN);
    Iterator<Row> rows = Stream.of("1", "2", "x").map(id -> Row.of(Long.valueOf(id))).iterator();
    assertThatThrownBy(() -> session.load(table, ID, rows))
        .isInstanceOf(NumberFormatException.class);
    assertThat(rows(table)).isEmpty();
  }

  @Test
  void scratchTablesGoWithTheirSession() {
    TableName scratch;
    try (Session owner = session()) {
      scratch = owner.scratch(ID);
      owner.load(scratch, ID, List.of(Row.of(5L)).iterator());
      assertThat(owner.columns(scratch)).contains(ID);
      assertThat(owner.query("SELECT * FROM " + scratch.sql())).containsExactly(Row.of(5L));
    }
    assertThat(session.columns(scratch)).isEmpty();
  }

  @Test
  void reportsALoadIntoAMissingTable() {
    failure(
        Fault.STATEMENT,
        () -> session.load(warehouse.table("absent"), ID, List.of(Row.of(1L)).iterator()));
  }
}
