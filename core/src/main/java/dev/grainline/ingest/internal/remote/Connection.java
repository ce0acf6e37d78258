package dev.grainline.ingest.internal.remote;

import dev.grainline.config.Settings;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.spi.ConnectionType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/**
 * One entry of {@code connections}.
 *
 * @param title what messages call it
 * @param settings reads its variables from the environment, so it is asked only to connect
 */
public record Connection(String title, ConnectionType type, Supplier<Settings> settings) {
  /**
   * A failure, with what the store or database said and without the secrets. It has no cause, since
   * that would bring them into a log.
   */
  public GrainlineException failure(String what, IOException cause) {
    String said = Objects.toString(cause.getMessage(), cause.getClass().getSimpleName());
    List<String> secrets = new ArrayList<>(type.secrets(settings.get()));
    secrets.removeIf(String::isBlank);
    secrets.sort(Comparator.comparingInt(String::length).reversed());
    for (String secret : secrets) {
      said = said.replaceAll("(?<!\\p{Alnum})" + Pattern.quote(secret) + "(?!\\p{Alnum})", "***");
    }
    return GrainlineException.failed(
        what + " through " + title + ": " + said.strip().replaceAll("\\R\\s*", "\n  "));
  }
}
