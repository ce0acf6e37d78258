package dev.grainline.sql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.sql.internal.bind.Binder;
import dev.grainline.sql.internal.bind.Bound;
import dev.grainline.sql.internal.bind.Fingerprints;
import dev.grainline.sql.internal.bind.InputColumn;
import dev.grainline.sql.internal.bind.Output;
import dev.grainline.sql.internal.bind.Relation;
import dev.grainline.sql.internal.parse.Grammar;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Holds the binder's columns, lineage and fingerprints to what DuckDB does with random queries. */
class GeneratedQueriesTest {
  private static final int QUERIES = Integer.getInteger("grainline.queries", 70);
  private static final Map<String, List<String>> TABLES =
      Map.of("t", List.of("a", "b", "c"), "u", List.of("a", "d", "e"));

  private record Result(List<String> names, List<String> types, List<List<String>> rows) {
    List<String> values(List<Integer> columns) {
      return rows.stream()
          .map(row -> columns.stream().map(row::get).collect(joining(",")))
          .sorted()
          .toList();
    }
  }

  private final Random random = new Random(Long.getLong("grainline.seed", 1));
  private final RandomQueries queries = new RandomQueries(random);
  private Connection connection;

  @BeforeEach
  void load() throws SQLException {
    connection = DriverManager.getConnection("jdbc:duckdb:");
    try (Statement statement = connection.createStatement()) {
      statement.execute("set threads = 1");
      for (String table : List.of("t", "u")) {
        statement.execute(
            "create table " + table + " (" + String.join(" int, ", TABLES.get(table)) + " int)");
        for (int i = 0; i < 7; i++) {
          String row =
              random
                  .ints(3, 0, 5)
                  .mapToObj(value -> value == 0 ? "null" : "" + value)
                  .collect(joining(","));
          statement.execute("insert into " + table + " values (" + row + ")");
        }
      }
    }
  }

  @AfterEach
  void close() throws SQLException {
    connection.close();
  }

  private Optional<Result> run(String sql) {
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      Result result = new Result(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
      for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
        result.names().add(rows.getMetaData().getColumnLabel(i));
        result.types().add(rows.getMetaData().getColumnTypeName(i).replace("INTEGER", "int"));
      }
      while (rows.next()) {
        List<String> row = new ArrayList<>();
        for (int i = 1; i <= result.names().size(); i++) {
          row.add(String.valueOf(rows.getString(i)));
        }
        result.rows().add(row);
      }
      return Optional.of(result);
    } catch (SQLException refused) {
      return Optional.empty();
    }
  }

  private static Bound bind(String sql) {
    return Binder.query(
        sql,
        Grammar.DUCKDB,
        (name, isTag) ->
            new Relation(
                name,
                TABLES.get(name).stream()
                    .map(column -> new Relation.Attribute(column, SqlType.Simple.INT))
                    .toList(),
                false));
  }

  @Test
  void whatTheEngineAcceptsHasNoProblemAndTheEnginesColumns() {
    int understood = 0;
    int refused = 0;
    for (int i = 0; i < 3 * QUERIES; i++) {
      String sql = i % 2 == 0 ? queries.next() : queries.mutate(queries.next());
      Bound bound = bind(sql);
      Result result = run(sql).orElse(null);
      refused += bound.problems().isEmpty() ? 0 : 1;
      if (result != null && bound.isUnderstood()) {
        understood++;
        assertThat(bound.problems()).as(sql).isEmpty();
        assertThat(bound.output())
            .map(column -> column.name().orElseThrow())
            .as(sql)
            .isEqualTo(result.names());
        for (int c = 0; c < result.types().size(); c++) {
          String type = result.types().get(c);
          bound
              .output()
              .get(c)
              .type()
              .ifPresent(
                  claimed -> assertThat(type).as(sql).isEqualToIgnoringCase(claimed.toString()));
        }
      }
    }
    assertThat(understood).isGreaterThan(3 * QUERIES / 2);
    assertThat(refused).isGreaterThan(QUERIES / 4);
  }

  @Test
  void anInputColumnThatIsNeitherAnOriginNorUsedChangesNothing() {
    int compared = 0;
    for (int i = 0; i < QUERIES; i++) {
      String sql = queries.next();
      String table = random.nextBoolean() ? "t" : "u";
      InputColumn changed = new InputColumn(table, TABLES.get(table).get(random.nextInt(3)));
      Result before = run(sql).orElse(null);
      if (before == null) {
        continue;
      }
      String other = "with %s as (select * replace (5 - %s as %2$s) from main.%1$s) from (%s)";
      Result after = run(other.formatted(table, changed.name(), sql)).orElse(null);
      Bound open = Binder.query(sql, Grammar.DUCKDB, (name, isTag) -> Relation.open(name));
      assertThat(open.problems()).as(sql).isEmpty();
      for (Bound bound : List.of(bind(sql), open)) {
        List<Integer> untouched = new ArrayList<>();
        for (Output column : bound.output()) {
          Set<InputColumn> read = new HashSet<>(bound.uses());
          read.addAll(column.origins());
          if (bound.isComplete()
              && !read.contains(changed)
              && !read.contains(InputColumn.any(table))) {
            untouched.add(bound.output().indexOf(column));
          }
        }
        if (after != null && !untouched.isEmpty()) {
          compared++;
          assertThat(after.values(untouched))
              .as("%s in %s", changed, sql)
              .isEqualTo(before.values(untouched));
        }
      }
    }
    assertThat(compared).isGreaterThan(QUERIES / 2);
  }

  @Test
  void columnsWithEqualFingerprintsHaveEqualValues() {
    int compared = 0;
    for (int i = 0; i < 6 * QUERIES; i++) {
      String sql = queries.next();
      String edited = queries.mutate(sql);
      List<String> before = fingerprints(sql);
      List<String> after = fingerprints(edited);
      List<Integer> same =
          IntStream.range(0, Math.min(before.size(), after.size()))
              .filter(c -> before.get(c).equals(after.get(c)))
              .boxed()
              .toList();
      Optional<Result> old = same.isEmpty() ? Optional.empty() : run(sql);
      Optional<Result> fresh = old.flatMap(unused -> run(edited));
      if (fresh.isPresent()) {
        compared++;
        assertThat(fresh.get().values(same))
            .as("%s%n%s", sql, edited)
            .isEqualTo(old.orElseThrow().values(same));
      }
    }
    assertThat(compared).isGreaterThan(QUERIES / 2);
  }

  private static List<String> fingerprints(String sql) {
    Bound bound = bind(sql);
    Fingerprints fingerprints = bound.fingerprints().orElse(null);
    return fingerprints == null
        ? List.of()
        : bound.output().stream().map(fingerprints::column).toList();
  }
}
