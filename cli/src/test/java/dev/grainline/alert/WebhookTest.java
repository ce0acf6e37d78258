package dev.grainline.alert;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.http.HttpHeaders;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class WebhookTest {
  private final List<String> bodies = new CopyOnWriteArrayList<>();

  /** Posts to a server that gives these statuses in turn. */
  private Optional<String> post(String retryAfter, int... statuses) throws IOException {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          bodies.add(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
          exchange.getResponseHeaders().add("Retry-After", retryAfter);
          exchange.sendResponseHeaders(statuses[bodies.size() - 1], -1);
          exchange.close();
        });
    server.start();
    try {
      return Webhook.post("http://127.0.0.1:" + server.getAddress().getPort() + "/", "{}");
    } finally {
      server.stop(0);
    }
  }

  @Test
  void aRateLimitedMessageIsSentAgain() throws IOException {
    assertThat(post("0", 429, 429, 200)).isEmpty();
    assertThat(bodies).containsExactly("{}", "{}", "{}");
  }

  @Test
  void givesUpAfterFourTries() throws IOException {
    assertThat(post("0", 429, 429, 429, 429, 200).orElseThrow()).contains("429", "4 times");
    assertThat(bodies).hasSize(4);
  }

  @Test
  void doesNotSendEarlierThanItIsAskedTo() throws IOException {
    assertThat(post("61", 429, 200).orElseThrow()).contains("over 60 seconds");
    assertThat(bodies).hasSize(1);
  }

  @Test
  void aMessageThatMayHaveArrivedIsNotRepeated() throws IOException {
    assertThat(post("0", 503, 200)).contains("the webhook answered 503");
    assertThat(bodies).hasSize(1);
  }

  @Test
  void readsTheWaitAsSecondsOrADate() {
    Instant now = Instant.parse("2024-01-01T10:00:00.250Z");
    Map.of(
            "30", 30L,
            "Mon, 01 Jan 2024 10:00:05 GMT", 5L,
            "Mon, 01 Jan 2024 09:00:00 GMT", 0L,
            "99999999999999999999", Long.MAX_VALUE,
            "-1", 1L,
            "", 1L)
        .forEach(
            (value, seconds) -> {
              HttpHeaders headers =
                  HttpHeaders.of(Map.of("retry-after", List.of(value)), (name, text) -> true);
              assertThat(Webhook.secondsToWait(headers, now)).as(value).isEqualTo(seconds);
            });
  }
}
