package dev.grainline.alert;

import java.net.ProxySelector;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Posts JSON. The URL is a secret, so no exception's message is passed on. */
final class Webhook {
  private static final int PATIENCE_SECONDS = 5;
  private static final int TOO_MANY_REQUESTS = 429;
  private static final int MOST_TRIES = 4;
  private static final int MOST_SECONDS_WAITED = 60;

  /** Slack takes one message a second. */
  private static final int USUAL_WAIT_SECONDS = 1;

  private Webhook() {}

  /**
   * Posts, following no redirect, and gives the reason if that failed. Only a message that was
   * turned away by a rate limit is sent again: after any other failure it may have arrived.
   */
  static Optional<String> post(String url, String json) {
    try {
      HttpRequest request =
          HttpRequest.newBuilder(URI.create(url))
              .header("Content-Type", "application/json; charset=utf-8")
              .POST(HttpRequest.BodyPublishers.ofString(json))
              .build();
      return deliver(request);
    } catch (IllegalArgumentException malformed) {
      return Optional.of("its webhook is not an http or https URL");
    } catch (TimeoutException slow) {
      return Optional.of("the webhook did not answer in " + PATIENCE_SECONDS + " seconds");
    } catch (ExecutionException failed) {
      Throwable cause = Objects.requireNonNullElse(failed.getCause(), failed);
      return Optional.of(
          "the webhook cannot be reached (" + cause.getClass().getSimpleName() + ")");
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      return Optional.of("interrupted");
    }
  }

  /** {@code Retry-After} holds seconds, or a date. */
  static long secondsToWait(HttpHeaders headers, Instant now) {
    String value = headers.firstValue("Retry-After").orElse("").strip();
    if (value.matches("\\d+")) {
      return value.length() > 18 ? Long.MAX_VALUE : Long.parseLong(value);
    }
    try {
      Instant then = DateTimeFormatter.RFC_1123_DATE_TIME.parse(value, Instant::from);
      return Math.max(0, Duration.between(now, then).plusMillis(999).toSeconds());
    } catch (DateTimeParseException unsaid) {
      return USUAL_WAIT_SECONDS;
    }
  }

  private static Optional<String> deliver(HttpRequest request)
      throws InterruptedException, ExecutionException, TimeoutException {
    HttpClient client =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(ProxySelector.getDefault())
            .build();
    long secondsLeft = MOST_SECONDS_WAITED;
    for (int tries = 1; ; tries++) {
      HttpResponse<Void> answer = send(client, request);
      int status = answer.statusCode();
      if (status != TOO_MANY_REQUESTS) {
        return status / 100 == 2 ? Optional.empty() : Optional.of("the webhook answered " + status);
      }
      long wait = secondsToWait(answer.headers(), Instant.now());
      if (tries == MOST_TRIES) {
        return Optional.of("the webhook answered 429, its rate limit, " + tries + " times");
      } else if (wait > secondsLeft) {
        return Optional.of(
            "the webhook answered 429, its rate limit, and asks for a wait of over "
                + MOST_SECONDS_WAITED
                + " seconds in all");
      }
      TimeUnit.SECONDS.sleep(wait);
      secondsLeft -= wait;
    }
  }

  private static HttpResponse<Void> send(HttpClient client, HttpRequest request)
      throws InterruptedException, ExecutionException, TimeoutException {
    CompletableFuture<HttpResponse<Void>> answer =
        client.sendAsync(request, HttpResponse.BodyHandlers.discarding());
    try {
      return answer.get(PATIENCE_SECONDS, TimeUnit.SECONDS);
    } finally {
      answer.cancel(true);
    }
  }
}
