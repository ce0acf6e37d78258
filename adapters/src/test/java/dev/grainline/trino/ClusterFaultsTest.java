package dev.grainline.trino;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.grainline.config.Settings;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Location;
import dev.grainline.engine.Access.Mode;
import dev.grainline.engine.Adapter;
import dev.grainline.engine.Engine;
import dev.grainline.engine.Session;
import dev.grainline.jdbc.Warehouse;
import dev.grainline.model.Places;
import dev.grainline.sql.Column;
import dev.grainline.sql.TableName;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Against a stub: a metastore that keeps things back, and commits that fail. */
class ClusterFaultsTest {
  private static final String NO_ROWS = rows();
  private static final String DONE = "\"columns\": [], \"updateType\": \"DONE\"";
  private static final String NOT_FOUND = error(46, "no such table", "");
  private static final String BROKEN = error(0x0100_0000, "the metastore is down", "");
  private static final String RIVAL = "lease_0123456789ab_4242_ba9876543210";
  private static final TableName LOG = new TableName("s", "log");

  @TempDir Path directory;
  private final List<String> statements = new CopyOnWriteArrayList<>();
  private final Map<String, String> answers = new ConcurrentHashMap<>();
  private final Queue<String> writes = new ConcurrentLinkedQueue<>();
  private final HttpServer stub =
      HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);

  ClusterFaultsTest() throws IOException {
    stub.createContext(
        "/v1/statement",
        exchange -> {
          String sql = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
          statements.add(sql);
          byte[] body =
              ("{\"id\": \"q\", \"infoUri\": \"http://127.0.0.1/\", \"stats\": {\"state\": \"FINISHED\", \"progressPercentage\": 0, \"runningPercentage\": 0}, "
                      + answer(sql)
                      + "}")
                  .getBytes(UTF_8);
          exchange.getResponseHeaders().add("Content-Type", "application/json");
          exchange.sendResponseHeaders(200, body.length);
          exchange.getResponseBody().write(body);
          exchange.close();
        });
    stub.start();
  }

  @AfterEach
  void stop() {
    stub.stop(0);
  }

  private String answer(String sql) {
    return answers.entrySet().stream()
        .filter(entry -> sql.contains(entry.getKey()))
        .map(Map.Entry::getValue)
        .findFirst()
        .orElseGet(
            () -> {
              if (sql.contains("INSERT")) {
                return writes.remove();
              }
              if (sql.contains("SHOW CREATE")) {
                return NOT_FOUND;
              }
              return sql.contains("CREATE") || !sql.contains("SELECT") ? DONE : NO_ROWS;
            });
  }

  /** Rows of two texts, each written as a JSON array. */
  private static String rows(String... rows) {
    String column =
        "{\"name\": \"c\", \"type\": \"varchar\", \"typeSignature\": {\"rawType\": \"varchar\", \"arguments\": [{\"kind\": \"LONG\", \"value\": 2147483647}]}}";
    return "\"columns\": [%1$s, %1$s], \"data\": [%2$s]".formatted(column, String.join(", ", rows));
  }

  private static String one(String first, String second) {
    return rows("[\"%s\", \"%s\"]".formatted(first, second));
  }

  private static String error(int code, String message, String cause) {
    return """
        "error": {"message": "%2$s", "errorCode": %1$s, "failureInfo": {"type": "io.trino.spi.TrinoException", "suppressed": [], "stack": [],
          "cause": {"type": "org.apache.iceberg.exceptions.%3$sException", "suppressed": [], "stack": []}}}"""
        .formatted(code, message, cause);
  }

  private Warehouse warehouse(String query) {
    Adapter adapter = new TrinoAdapter();
    return new Warehouse(
            adapter, Settings.empty(Location.of("grainline.yml")), directory, new Places("s"))
        .with("catalog", "iceberg")
        .with("url", "jdbc:trino://127.0.0.1:" + stub.getAddress().getPort() + query);
  }

  private <T> T ask(Mode mode, Function<Session, T> question) {
    try (Engine engine = warehouse("").open(mode);
        Session session = engine.session("test", statement -> {})) {
      return question.apply(session);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"READ", "WRITE"})
  void aTableIsAbsentOnlyWhenTrinoSaysSo(Mode mode) {
    Function<Session, Optional<List<Column>>> columns = session -> session.columns(LOG);
    assertThat(ask(mode, columns)).isEmpty();

    answers.put("TABLE " + LOG.sql(), BROKEN);
    assertThatThrownBy(() -> ask(mode, columns)).hasMessageContaining("the metastore is down");
    answers.put("TABLE " + LOG.sql(), one("CREATE TABLE log", ""));
    assertThatThrownBy(() -> ask(mode, session -> session.exists(LOG)))
        .hasMessageContaining("no entry for s.log");
    answers.put("information_schema.tables", one("log", "BASE TABLE"));
    assertThatThrownBy(() -> ask(mode, columns)).hasMessageContaining("no columns for s.log");
  }

  @Test
  void aLeaseIsLiveUntilItIsShownToHaveExpired() {
    answers.put("information_schema.tables", one(RIVAL, "VIEW"));
    for (String view : List.of(NO_ROWS, BROKEN, one("COMMENT 'run r until 99999999999999'", ""))) {
      answers.put("SHOW CREATE VIEW", view);
      assertThatThrownBy(() -> warehouse("").open(Mode.WRITE))
          .isInstanceOf(GrainlineException.class);
    }
    assertThat(statements).noneMatch(sql -> sql.contains("DROP") && sql.contains(RIVAL));
    answers.put("SHOW CREATE VIEW", one("COMMENT 'run r until 1'", ""));
    warehouse("").open(Mode.WRITE).close();
    assertThat(statements).anyMatch(sql -> sql.contains("DROP") && sql.contains(RIVAL));
  }

  @Test
  void aListingWithoutTheRunsOwnMarkerGivesNoLease() {
    answers.put("SHOW CREATE TABLE", error(13, "it is a view", ""));
    assertThatThrownBy(() -> warehouse("").open(Mode.WRITE))
        .hasMessageContaining("no entry for s_grainline.lease_");
  }

  @Test
  void repeatsOnlyACommitThatWasRefused() {
    int failed = 0x0504_000C;
    Function<Session, Long> insert = session -> session.execute("INSERT INTO t VALUES 1");
    writes.addAll(
        List.of(error(failed, "", "CommitFailed"), error(failed, "", "Validation"), DONE));
    assertThat(ask(Mode.WRITE, insert)).isZero();
    for (String cause : List.of("CommitStateUnknown", "RuntimeIO")) {
      writes.add(error(failed, cause, cause));
      assertThatThrownBy(() -> ask(Mode.READ, insert)).hasMessage(cause);
    }
    assertThat(statements).filteredOn(sql -> sql.contains("INSERT")).hasSize(5);
  }

  @Test
  void sparesYoungFilesWhileAnotherClientWrites() {
    answers.put("information_schema.tables", one("log", "BASE TABLE"));
    answers.put("runtime.queries", one("q7", "insert into s.log select 1"));
    try (Engine engine = warehouse("").open(Mode.READ);
        Session session = engine.session("test", statement -> {})) {
      assertThatThrownBy(() -> session.storage().removeOrphans(LOG, Duration.ZERO))
          .hasMessageContaining("q7");
      session.storage().removeOrphans(LOG, Duration.ofDays(1));
    }
    assertThat(statements)
        .filteredOn(sql -> sql.contains("remove_orphan_files"))
        .singleElement()
        .asString()
        .contains("86400s");
  }

  private DriverSettings settings(String query) {
    return DriverSettings.of(warehouse(query).target(), "ours", "grainline");
  }

  @Test
  void logsInOnceAndAsTheTokensSubject() {
    assertThat(settings("?externalAuthentication=true").properties())
        .containsEntry("externalAuthenticationTokenCache", "MEMORY")
        .doesNotContainKey("user");
    assertThat(
            settings("?externalAuthentication=true&externalAuthenticationTokenCache=SYSTEM")
                .properties())
        .doesNotContainKey("externalAuthenticationTokenCache");
    assertThat(settings("?accessToken=t").properties()).doesNotContainKey("user");
    assertThat(settings("").properties()).containsEntry("user", System.getProperty("user.name"));
  }

  @Test
  void takesTagsFromTheUrl() {
    DriverSettings settings = settings("?clientTags=etl%2Cc++&SSL=false&source=theirs");
    assertThat(settings.url()).endsWith("?SSL=false");
    assertThat(settings.properties())
        .containsEntry("clientTags", "etl,c++,grainline")
        .containsEntry("source", "ours");
  }
}
