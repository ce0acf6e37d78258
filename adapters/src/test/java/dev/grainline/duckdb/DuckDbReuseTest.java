package dev.grainline.duckdb;

import static dev.grainline.jdbc.Warehouse.columns;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.engine.EngineException.Fault;
import dev.grainline.engine.Layout;
import dev.grainline.engine.Publication;
import dev.grainline.engine.Row;
import dev.grainline.engine.Session;
import dev.grainline.jdbc.EngineSuite;
import dev.grainline.jdbc.Warehouse;
import dev.grainline.sql.Column;
import dev.grainline.sql.TableName;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No session can tell that lookups are remembered, or that its connection has served another. */
class DuckDbReuseTest extends EngineSuite {
  private static final List<Column> ID = columns("id int");

  @Override
  protected Warehouse warehouse(Path directory) {
    return Warehouse.duckDb(directory);
  }

  private void elsewhere(Consumer<Session> work) {
    try (Session other = session()) {
      work.accept(other);
    }
  }

  private Object inNextSession(String select) {
    try (Session next = session()) {
      return next.query(select).get(0).get(0);
    }
  }

  private TableName known(String name) {
    TableName table = warehouse.table(name);
    session.create(table, ID, Layout.PLAIN);
    assertThat(session.columns(table)).contains(ID);
    return table;
  }

  @Test
  void lookupsFollowWhatAnotherSessionMakesAltersAndDrops() {
    TableName table = warehouse.table("followed");
    assertThat(session.exists(table)).isFalse();
    elsewhere(other -> other.create(warehouse.table("FOLLOWED"), ID, Layout.PLAIN));
    assertThat(session.exists(table)).isTrue();
    assertThat(session.columns(table)).contains(ID);

    elsewhere(other -> other.execute("SELECT 1; ALTER TABLE " + table.sql() + " ADD n int"));
    assertThat(session.columns(table)).contains(columns("id int, n int"));

    elsewhere(other -> other.query("DROP TABLE " + table.sql()));
    assertThat(session.exists(table)).isFalse();
    assertThat(session.columns(table)).isEmpty();
  }

  @Test
  void aScriptThatFailsHalfwayHasStillChangedItsTable() {
    TableName table = known("halfway");
    String script = "ALTER TABLE " + table.sql() + " ADD n int; SELECT nope";
    elsewhere(other -> failure(Fault.STATEMENT, () -> other.execute(script)));
    assertThat(session.columns(table)).contains(columns("id int, n int"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aTableThatIsMadeInAPublicationIsSeenOnceThatCommits(boolean commits) {
    TableName table = warehouse.table("made_" + commits);
    try (Session other = session();
        Publication publication = other.begin()) {
      other.create(table, ID, Layout.PLAIN);
      assertThat(session.exists(table)).isFalse();
      if (commits) {
        publication.commit();
      }
    }
    assertThat(session.exists(table)).isEqualTo(commits);
  }

  @Test
  void aPublicationLoadsItsOwnColumnsAndOthersSeeThemOnceItCommits() {
    TableName table = known("altered");
    try (Session other = session();
        Publication publication = other.begin()) {
      other.addColumn(table, columns("n int").get(0));
      assertThat(session.columns(table)).contains(ID);
      other.load(table, ID, List.of(Row.of(1L)).iterator());
      publication.commit();
    }
    assertThat(session.columns(table)).contains(columns("id int, n int"));
    assertThat(value("SELECT id FROM " + table.sql())).isEqualTo(1L);
  }

  @Test
  void aConnectionThatOnlyReadIsUsedAgain() {
    String select = "SELECT current_connection_id()";
    assertThat(inNextSession(select)).isEqualTo(inNextSession(select));
  }

  @Test
  void noSettingOrTemporaryTableReachesTheNextSession() {
    elsewhere(other -> other.execute("SET TimeZone = 'Asia/Tokyo'"));
    assertThat(inNextSession("SELECT current_setting('TimeZone')"))
        .isEqualTo(Warehouse.ZONE.getId());

    elsewhere(other -> other.scratch(ID));
    assertThat(inNextSession("SELECT count(*) FROM duckdb_tables() WHERE temporary")).isEqualTo(0L);
  }

  @Test
  void noOpenTransactionReachesTheNextSession() {
    TableName table = known("abandoned");
    elsewhere(
        other -> {
          other.begin();
          other.execute("INSERT INTO " + table.sql() + " VALUES (1)");
        });
    assertThat(inNextSession("SELECT count(*) FROM " + table.sql())).isEqualTo(0L);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT setseed(0.5)",
        "SELECT sow()",
        "INSERT INTO %s SELECT 1 FROM (SELECT SetSeed(0.5) AS s) WHERE s IS NULL"
      })
  void noSeedMakesTheNextSessionRepeatItsIds(String statement) {
    String seeding = statement.formatted(known("seeded").sql());
    session.execute("CREATE OR REPLACE MACRO sow() AS setseed(0.5)");
    String select = "SELECT CAST(uuid() AS varchar)";

    elsewhere(other -> other.execute(seeding));
    Object first = inNextSession(select);
    elsewhere(other -> other.execute(seeding));
    assertThat(inNextSession(select)).isNotEqualTo(first);
  }
}
