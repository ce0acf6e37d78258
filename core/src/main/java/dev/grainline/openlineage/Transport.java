package dev.grainline.openlineage;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.net.ProxySelector;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/** Delivers events to one place, in order, beside the run. It gives up at the first failure. */
final class Transport {
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  /** How long a finished run waits for events that are still on their way. */
  private static final Duration LONGEST_DRAIN = Duration.ofSeconds(60);

  /** Delivers one event, or says why not, in words that hold no secret. */
  private interface Delivery {
    Optional<String> deliver(String event) throws InterruptedException;
  }

  private final Delivery delivery;
  private volatile Optional<String> failure = Optional.empty();
  private final ExecutorService sender =
      Executors.newSingleThreadExecutor(
          work -> {
            Thread thread = new Thread(work, "openlineage");
            thread.setDaemon(true);
            return thread;
          });

  private Transport(Delivery delivery) {
    this.delivery = delivery;
  }

  static Transport toFile(Path folder, String name) {
    return new Transport(
        event -> {
          try {
            Path file = folder.resolve(name);
            Path parent = file.getParent();
            if (parent != null && !Files.isDirectory(parent)) {
              Files.createDirectories(parent);
            }
            Files.write(
                file,
                (event + "\n").getBytes(UTF_8),
                StandardOpenOption.CREATE,
                StandardOpenOption.APPEND);
            return Optional.empty();
          } catch (IOException | IllegalArgumentException e) {
            return Optional.of("its file cannot be written (" + e.getClass().getSimpleName() + ")");
          }
        });
  }

  /** Follows no redirect, which could take the token elsewhere. */
  static Transport toUrl(String url, Optional<String> token) {
    HttpClient client =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(ProxySelector.getDefault())
            .build();
    return new Transport(
        event -> {
          try {
            HttpRequest.Builder request =
                HttpRequest.newBuilder(URI.create(url))
                    .timeout(PATIENCE)
                    .header("Content-Type", "application/json")
                    .POST(HttpRequest.BodyPublishers.ofString(event));
            token.ifPresent(secret -> request.header("Authorization", "Bearer " + secret.strip()));
            int status =
                client.send(request.build(), HttpResponse.BodyHandlers.discarding()).statusCode();
            return status / 100 == 2 ? Optional.empty() : Optional.of("its url answered " + status);
          } catch (IllegalArgumentException malformed) {
            return Optional.of("its url or its token is malformed");
          } catch (IOException e) {
            return Optional.of("its url cannot be reached (" + e.getClass().getSimpleName() + ")");
          }
        });
  }

  void send(JsonObject event) {
    String text = event.toString();
    sender.execute(
        () -> {
          try {
            if (failure.isEmpty()) {
              failure = delivery.deliver(text);
            }
          } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
          }
        });
  }

  /** Waits for what was sent, and says why if not all of it arrived. */
  Optional<String> finish() {
    sender.shutdown();
    try {
      return sender.awaitTermination(LONGEST_DRAIN.toSeconds(), TimeUnit.SECONDS)
          ? failure
          : Optional.of("it did not take them within " + LONGEST_DRAIN.toSeconds() + " seconds");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return Optional.of("the wait was interrupted");
    } finally {
      sender.shutdownNow();
    }
  }
}
