package dev.grainline.kafka.internal;

import dev.grainline.config.Key;
import dev.grainline.config.Named;
import dev.grainline.config.Settings;
import dev.grainline.config.Shapes;
import dev.grainline.spi.Sink;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Kafka. No class of its client is loaded until a channel is opened. */
public final class KafkaSink implements Sink {
  static final Key<List<String>> SERVERS =
      Key.of("servers", Shapes.NAMES, "The brokers to start from, as HOST:PORT.").required();
  static final Key<List<Named<String>>> PROPERTIES =
      Key.of(
              "properties",
              Shapes.mapOf(Shapes.TEXT),
              "Settings of Kafka's producer, such as security.protocol. Write secrets as ${NAME}.")
          .orElse(List.of());

  private static final Pattern SECRET =
      Pattern.compile("(?i).*(password|secret|token|jaas|\\.key$).*");
  private static final Pattern QUOTED = Pattern.compile("[\"']([^\"']+)[\"']|=([^\\s;\"']+)");

  @Override
  public String name() {
    return "kafka";
  }

  @Override
  public List<Key<?>> keys() {
    return List.of(SERVERS, PROPERTIES);
  }

  /** A complaint about a JAAS setting may quote any one of its values. */
  @Override
  public List<String> secrets(Settings connection) {
    return connection.get(PROPERTIES).stream()
        .filter(each -> SECRET.matcher(each.name()).matches())
        .map(Named::value)
        .flatMap(
            value ->
                Stream.concat(
                    Stream.of(value),
                    QUOTED
                        .matcher(value)
                        .results()
                        .map(part -> Objects.requireNonNullElse(part.group(1), part.group(2)))))
        .toList();
  }

  @Override
  public Channel open(Settings connection, String topic, String producer) {
    return KafkaChannel.open(connection, topic, producer);
  }
}
