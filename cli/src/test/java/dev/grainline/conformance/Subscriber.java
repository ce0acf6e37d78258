package dev.grainline.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Applies bodies of work, and fails at the first that does not follow from those before it. */
final class Subscriber {
  /** One body: its events, and the line that ends it. */
  record Body(List<JsonObject> events, JsonObject end) {
    /** Each event as its model, its operation and its key. */
    List<String> summary() {
      return events.stream()
          .map(each -> model(each) + " " + each.get("op").getAsString() + " " + each.get("key"))
          .map(line -> line.replace("\"", ""))
          .toList();
    }
  }

  private final Supplier<List<String>> delivered;
  private final Map<String, Map<String, JsonElement>> tables = new HashMap<>();
  private final Set<String> ids = new HashSet<>();
  private List<String> applied = List.of();
  private boolean expectsErasures;

  /** Reads all the bodies that have been delivered, each as its lines, in order. */
  Subscriber(Supplier<List<String>> delivered) {
    this.delivered = delivered;
  }

  static Subscriber of(TestProject project, String folder) {
    return new Subscriber(() -> files(project.directory().resolve(folder)));
  }

  /** From now on, a deletion may hold the key alone. */
  Subscriber expectingErasures() {
    expectsErasures = true;
    return this;
  }

  /** Applies the bodies that are new, and gives them. */
  List<Body> catchUp() {
    List<String> all = delivered.get();
    assertThat(all.stream().limit(applied.size())).as("what was delivered").isEqualTo(applied);
    List<Body> bodies = all.stream().skip(applied.size()).map(Subscriber::parse).toList();
    bodies.forEach(this::apply);
    applied = all;
    return bodies;
  }

  /** Applies what is new, and gives its events in short. */
  List<String> events() {
    return catchUp().stream().flatMap(body -> body.summary().stream()).toList();
  }

  /** A model's rows as JSON, sorted. */
  List<String> rows(String model) {
    return tables.getOrDefault(model, Map.of()).values().stream()
        .map(JsonElement::toString)
        .sorted()
        .toList();
  }

  /**
   * Applies what is new, and checks that it then has the models' rows as {@code sql} spells them.
   */
  List<Body> holds(TestProject project, String... models) {
    List<Body> bodies = catchUp();
    for (String model : models) {
      String rows =
          project.call("sql", "--format", "json", "select * from {{ref." + model + "}} t").out();
      assertThat(rows(model))
          .as(model)
          .isEqualTo(
              JsonParser.parseString(rows).getAsJsonArray().asList().stream()
                  .map(JsonElement::toString)
                  .sorted()
                  .toList());
    }
    return bodies;
  }

  private void apply(Body body) {
    JsonObject end = body.end();
    assertThat(end.get("status").getAsString()).isEqualTo("END");
    assertThat(end.get("event_count").getAsInt()).isEqualTo(body.events().size());
    assertThat(ids.add(end.get("id").getAsString())).as("%s is new", end).isTrue();
    Map<String, Integer> counts = new TreeMap<>();
    for (JsonElement each : end.getAsJsonArray("data_collections")) {
      JsonObject collection = each.getAsJsonObject();
      String model = collection.get("data_collection").getAsString();
      counts.put(model, collection.get("event_count").getAsInt());
      if (collection.get("snapshot").getAsBoolean()) {
        tables.remove(model);
      }
    }
    int order = 0;
    for (JsonObject event : body.events()) {
      JsonObject transaction = event.getAsJsonObject("transaction");
      assertThat(transaction.get("id")).isEqualTo(end.get("id"));
      assertThat(transaction.get("total_order").getAsInt()).isEqualTo(++order);
      counts.merge(model(event), -1, Integer::sum);
      apply(event, tables.computeIfAbsent(model(event), unused -> new HashMap<>()));
    }
    assertThat(counts.values()).as("%s", end).containsOnly(0);
  }

  private void apply(JsonObject event, Map<String, JsonElement> rows) {
    String key = event.get("key").toString();
    JsonElement before = event.get("before");
    JsonElement after = event.get("after");
    JsonElement had = Objects.requireNonNullElse(rows.remove(key), JsonNull.INSTANCE);
    String op = after.isJsonNull() ? "d" : before.isJsonNull() ? "c" : "u";
    assertThat(event.get("op").getAsString()).as("%s", event).isEqualTo(op);
    if (!(expectsErasures && op.equals("d") && before.isJsonNull())) {
      assertThat(before.toString())
          .as("%s", event)
          .isEqualTo(had.toString())
          .isNotEqualTo(after.toString());
    }
    if (!after.isJsonNull()) {
      rows.put(key, after);
    }
  }

  private static String model(JsonObject event) {
    return event.getAsJsonObject("source").get("model").getAsString();
  }

  private static Body parse(String text) {
    List<JsonObject> lines =
        text.lines().map(line -> JsonParser.parseString(line).getAsJsonObject()).toList();
    return new Body(lines.subList(0, lines.size() - 1), lines.get(lines.size() - 1));
  }

  /** The bodies in a folder. */
  static List<String> files(Path folder) {
    List<String> texts = new ArrayList<>();
    try (Stream<Path> files = Files.isDirectory(folder) ? Files.list(folder) : Stream.empty()) {
      for (Path file : files.filter(each -> each.toString().endsWith(".jsonl")).sorted().toList()) {
        texts.add(Files.readString(file));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return texts;
  }
}
