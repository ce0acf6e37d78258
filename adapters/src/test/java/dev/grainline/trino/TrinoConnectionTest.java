package dev.grainline.trino;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.engine.Access;
import dev.grainline.engine.Access.Mode;
import dev.grainline.engine.Engine;
import dev.grainline.engine.Session;
import dev.grainline.jdbc.Warehouse;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Credentials against the real server; and, against a stub, failures that it cannot be made to
 * have.
 */
class TrinoConnectionTest {
  @TempDir Path directory;

  private Warehouse secure() {
    return Warehouse.trino(directory)
        .with("url", Warehouse.property("grainline.trino.tls.url"))
        .with(
            "properties",
            Warehouse.named(
                Map.of(
                    "SSL",
                    "true",
                    "SSLTrustStorePath",
                    Warehouse.property("grainline.trino.tls.keys"),
                    "SSLTrustStorePassword",
                    LocalServer.PASSWORD)));
  }

  private static String ask(Warehouse warehouse, String select) {
    try (Engine engine = warehouse.open(Mode.READ);
        Session session = engine.session("orders", statement -> {})) {
      return session.query(select).get(0).values().toString();
    }
  }

  @Test
  void signsInWithAPasswordOrAToken() throws GeneralSecurityException {
    assertThat(ask(secure().with("password", LocalServer.PASSWORD), "SELECT current_user"))
        .isEqualTo("[tester]");
    Base64.Encoder base64 = Base64.getUrlEncoder().withoutPadding();
    String claims =
        base64.encodeToString("{\"alg\":\"HS256\"}".getBytes(UTF_8))
            + "."
            + base64.encodeToString("{\"sub\":\"robot\"}".getBytes(UTF_8));
    Mac mac = Mac.getInstance("HmacSHA256");
    mac.init(new SecretKeySpec(LocalServer.SIGNING_KEY.getBytes(UTF_8), "HmacSHA256"));
    String token = claims + "." + base64.encodeToString(mac.doFinal(claims.getBytes(UTF_8)));
    assertThat(ask(secure().with("user", "").with("token", token), "SELECT current_user"))
        .isEqualTo("[robot]");
  }

  @Test
  void explainsARefusalWithoutTheSecret() {
    Warehouse plain = Warehouse.trino(directory);
    Map<Warehouse, String> refusals =
        Map.of(
            secure().with("password", "hunter2"), "Authentication failed",
            secure()
                    .with("properties", Warehouse.named(Map.of("SSL", "true")))
                    .with("password", "hunter2"),
                "certif",
            plain.with("password", "hunter2"), "SSL",
            plain.with("token", "hunter2"), "SSL",
            plain.with("url", "jdbc:trino://127.0.0.1:port?password=hunter2"),
                "jdbc:trino://HOST:PORT",
            plain.with("url", "127.0.0.1"), "jdbc:trino://HOST:PORT");
    refusals.forEach(
        (warehouse, expected) ->
            assertThatThrownBy(() -> ask(warehouse, "SELECT 1"))
                .isInstanceOf(GrainlineException.class)
                .hasMessageContaining(expected)
                .hasMessageNotContainingAny("hunter2", "Exception"));
  }

  @Test
  void setsSessionProperties() {
    Warehouse tuned =
        Warehouse.trino(directory)
            .with("session", Warehouse.named(Map.of("query_max_run_time", "77m")));
    assertThat(ask(tuned, "SHOW SESSION LIKE 'query_max_run_time'")).contains("77m");
  }

  @Test
  void tagsStatementsAndRepeatsOnlyWhatIsSafe() throws IOException {
    int starting = 0x1_000C;
    int lostWorker = 0x1_0016;
    Queue<Integer> errors = new java.util.concurrent.ConcurrentLinkedQueue<>();
    List<String> tags = new CopyOnWriteArrayList<>();
    HttpServer stub =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    stub.createContext(
        "/v1/statement",
        exchange -> {
          tags.add(exchange.getRequestHeaders().getFirst("X-Trino-Client-Tags"));
          byte[] body =
              """
              {"id": "q", "infoUri": "http://127.0.0.1/", "stats": {"state": "FAILED", "progressPercentage": 0, "runningPercentage": 0},
               "error": {"message": "error %1$s", "errorCode": %1$s}}"""
                  .formatted(errors.remove())
                  .getBytes(UTF_8);
          exchange.getResponseHeaders().add("Content-Type", "application/json");
          exchange.sendResponseHeaders(200, body.length);
          exchange.getResponseBody().write(body);
          exchange.close();
        });
    stub.start();
    Warehouse warehouse =
        Warehouse.trino(directory)
            .with("url", "jdbc:trino://127.0.0.1:" + stub.getAddress().getPort());
    Access access = warehouse.access(Mode.READ, Duration.ZERO);
    try (Engine engine = warehouse.adapter().open(warehouse.target(), access);
        Session session = engine.session("orders", statement -> {})) {
      errors.addAll(List.of(starting, lostWorker));
      assertThatThrownBy(() -> session.execute("INSERT INTO t VALUES 1"))
          .hasMessage("error " + lostWorker);
      errors.addAll(List.of(lostWorker, 1));
      assertThatThrownBy(() -> session.query("SELECT 1")).hasMessage("error 1");
    } finally {
      stub.stop(0);
    }
    assertThat(tags)
        .hasSize(4)
        .allSatisfy(each -> assertThat(each).contains("run:" + access.runId(), "model:orders"));
  }
}
