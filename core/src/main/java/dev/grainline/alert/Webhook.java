package dev.grainline.alert;

import java.net.ProxySelector;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Posts JSON. The URL is a secret, so no exception's message is passed on. */
final class Webhook {
  private static final int PATIENCE_SECONDS = 5;

  private Webhook() {}

  /** Posts once, following no redirect, and gives the reason if that failed. */
  static Optional<String> post(String url, String json) {
    CompletableFuture<HttpResponse<Void>> answer;
    try {
      HttpRequest request =
          HttpRequest.newBuilder(URI.create(url))
              .header("Content-Type", "application/json; charset=utf-8")
              .POST(HttpRequest.BodyPublishers.ofString(json))
              .build();
      answer =
          HttpClient.newBuilder()
              .version(HttpClient.Version.HTTP_1_1)
              .proxy(ProxySelector.getDefault())
              .build()
              .sendAsync(request, HttpResponse.BodyHandlers.discarding());
    } catch (IllegalArgumentException malformed) {
      return Optional.of("its webhook is not an http or https URL");
    }
    try {
      int status = answer.get(PATIENCE_SECONDS, TimeUnit.SECONDS).statusCode();
      return status / 100 == 2 ? Optional.empty() : Optional.of("the webhook answered " + status);
    } catch (TimeoutException slow) {
      answer.cancel(true);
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
}
