package dev.grainline.spark.internal;

import static dev.grainline.sql.Sql.quote;

import dev.grainline.engine.EngineException;
import dev.grainline.jdbc.Link;
import java.util.HashMap;
import java.util.Map;

/** One connection, and the settings that Grainline has changed on it since it was made. */
final class SparkClient implements AutoCloseable {
  private final Link link;
  private final Map<String, String> settings = new HashMap<>();

  SparkClient(Link link) {
    this.link = link;
  }

  Link link() {
    return link;
  }

  /** Changes a setting, unless it has that value. An empty value resets it. */
  void set(String name, String value) {
    if (!value.equals(settings.getOrDefault(name, ""))) {
      link.execute(value.isEmpty() ? "RESET " + quote(name) : "SET " + quote(name) + "=" + value);
      settings.put(name, value);
    }
  }

  /** The server ends the session of a connection that is lost, so there is nothing to report. */
  @Override
  public void close() {
    try {
      link.close();
    } catch (EngineException lost) {
      settings.clear();
    }
  }
}
