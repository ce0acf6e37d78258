package dev.grainline.sources;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.grainline.conformance.Conformance;
import dev.grainline.conformance.TestProject;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The faults that a real store does not show on demand. */
class StoreFaultsTest extends Conformance {
  private interface Answer {
    void give(HttpExchange request) throws IOException;
  }

  private final AtomicInteger requests = new AtomicInteger();
  private final HttpServer server =
      HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);

  StoreFaultsTest() throws IOException {}

  @AfterEach
  void stop() {
    server.stop(0);
  }

  private TestProject served(Answer listing, Answer object) {
    server.createContext(
        "/",
        request -> {
          requests.incrementAndGet();
          try (request) {
            (request.getRequestURI().getQuery() == null ? object : listing).give(request);
          }
        });
    server.start();
    return project()
        .settings(
            "connections: {lake: {type: s3, endpoint: 'http://127.0.0.1:%s', region: x, access_key: k, secret_key: top-secret}}"
                .formatted(server.getAddress().getPort()))
        .source("s", "connection: lake\npath: s3://b/*.csv\ncolumns: {id: int}")
        .model("kept", "materialization: table\nfrom: source.s");
  }

  private static void send(HttpExchange request, int status, String body) throws IOException {
    request.sendResponseHeaders(status, body.length());
    request.getResponseBody().write(body.getBytes(UTF_8));
  }

  private static void page(HttpExchange request, String key, String next) throws IOException {
    send(
        request,
        200,
        """
        <ListBucketResult><IsTruncated>%s</IsTruncated><NextContinuationToken>%s</NextContinuationToken>
        <Contents><Key>%s</Key><Size>6</Size><ETag>"v1"</ETag><LastModified>2024-01-01T00:00:00Z</LastModified></Contents>
        </ListBucketResult>"""
            .formatted(!next.isEmpty(), next, key));
  }

  @Test
  void pagesAreFollowedAndACutDownloadIsFetchedAgain() {
    AtomicInteger downloads = new AtomicInteger();
    TestProject p =
        served(
            request -> {
              boolean isSecond = request.getRequestURI().getQuery().contains("token=more");
              page(request, isSecond ? "b.csv" : "a.csv", isSecond ? "" : "more");
            },
            request -> {
              request.sendResponseHeaders(200, 6);
              String body = downloads.getAndIncrement() == 0 ? "id\n1" : "id\n12\n";
              request.getResponseBody().write(body.getBytes(UTF_8));
              request.getResponseBody().flush();
            });
    p.call("compile");
    assertThat(requests).hasValue(0);
    p.call("run");
    assertThat(p.table("kept", "id")).containsExactly(row(12), row(12));
    p.call("run");
    assertThat(downloads).hasValue(3);
  }

  @Test
  void anotherVersionThanTheListedOneIsRefused() {
    served(
            request -> page(request, "a.csv", ""),
            request -> {
              boolean asksForIt = "\"v1\"".equals(request.getRequestHeaders().getFirst("If-Match"));
              request.getResponseHeaders().add("ETag", asksForIt ? "\"v2\"" : "\"v1\"");
              send(request, 200, "id\n13\n");
            })
        .fails(1, "run")
        .says("s3://b/a.csv", "changed");
  }

  @Test
  void aPageThatIsNoListingIsNotAnEmptyOne() {
    served(request -> send(request, 200, "<html><body>Sign in</body></html>"), request -> {})
        .fails(1, "run")
        .says("not a whole listing");
  }

  @Test
  void aSecretThatTheStoreRepeatsIsLeftOut() {
    served(
            request ->
                send(
                    request,
                    403,
                    "<Error><Code>No</Code><Message>bad top-secret</Message></Error>"),
            request -> {})
        .fails(1, "run")
        .says("bad ***")
        .neverSays("top-secret");
  }
}
