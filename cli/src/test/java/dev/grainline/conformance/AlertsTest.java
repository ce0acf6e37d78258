package dev.grainline.conformance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonParser;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** {@code alerts}, against a server of the test's own. */
class AlertsTest extends Conformance {
  private record Post(String path, String text) {}

  private final List<Post> posts = new CopyOnWriteArrayList<>();
  private HttpServer server;

  @BeforeEach
  void listen() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          String path = exchange.getRequestURI().getPath();
          String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
          posts.add(
              new Post(
                  path, JsonParser.parseString(body).getAsJsonObject().get("text").getAsString()));
          if (!path.contains("drop")) {
            exchange.sendResponseHeaders(path.contains("broken") ? 500 : 200, -1);
          }
          exchange.close();
        });
    server.start();
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  private String url(String path) {
    return "http://127.0.0.1:" + server.getAddress().getPort() + "/" + path;
  }

  private static String limited(int most) {
    return """
        materialization: incremental
        from: source.events
        tests: [{expression: amount < %d, name: "<!channel> & *small*"}]
        """
        .formatted(most);
  }

  @Test
  void eachWebhookGetsOneMessageWithNoRowData() {
    TestProject p = project().events("1,2024-01-01 10:00:00,987654,ios");
    p.settings("alerts:\n  webhook: ${ALL}\n  owners:\n    finance: ${FINANCE}");
    p.env("ALL", url("s3cret-all")).env("FINANCE", url("s3cret-finance"));
    p.model("paid", limited(10) + "owner: finance").model("billed", limited(10) + "owner: finance");
    p.model("totals", "materialization: incremental\nfrom: ref.paid").model("other", limited(10));

    p.fails(1, "run").says("987654", "Sent the alert for finance").neverSays("s3cret");
    assertThat(posts)
        .extracting(Post::path)
        .containsExactlyInAnyOrder("/s3cret-all", "/s3cret-finance");
    for (Post post : posts) {
      assertThat(post.text()).contains("&lt;!channel&gt; &amp;").doesNotContain("987654", "<!");
      if (post.path().endsWith("finance")) {
        assertThat(post.text())
            .contains("paid:", "billed:", "holds up `totals`")
            .doesNotContain("other");
      } else {
        assertThat(post.text()).contains("other:").doesNotContain("paid");
      }
    }
    assertThat(p.read(".grainline/run_results.json")).doesNotContain("s3cret");

    posts.clear();
    List.of("paid", "billed", "other").forEach(name -> p.model(name, limited(1_000_000)));
    p.call("run");
    assertThat(posts).isEmpty();
  }

  @Test
  void aWebhookThatFailsChangesNothingButAWarning() {
    TestProject p = project().events("1,2024-01-01 10:00:00,oops,ios").settings("alerts: ${HOOK}");
    p.model("paid", limited(10));
    p.fails(1, "run").says("needs the environment variable HOOK");
    p.env("HOOK", url("broken")).fails(1, "run").says("answered 500").neverSays("/broken");
    assertThat(posts.get(0).text())
        .contains("source.events", "holds up `paid`")
        .doesNotContain("oops");
    p.env("HOOK", url("drop")).fails(1, "run").says("cannot be reached").neverSays("/drop");
    p.env("HOOK", "s3cret nonsense").fails(1, "run").says("not an http").neverSays("s3cret");
  }

  @Test
  void mistakesShowNoUrl() {
    TestProject p = project().settings("alerts:\n  owners: " + url("s3cret"));
    p.fails(2, "compile").says("grainline.yml:").neverSays("s3cret");
    p.settings("alerts:\n  webhook: hooks/s3cret\n  targets: [prd]");
    p.fails(2, "compile").says("a URL").neverSays("s3cret");
    p.settings("alerts:\n  targets: [prd]").fails(2, "compile").says("no target \"prd\"");
  }
}
