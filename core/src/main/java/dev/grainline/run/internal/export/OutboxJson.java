package dev.grainline.run.internal.export;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.grainline.config.Schemas;
import dev.grainline.run.internal.export.Outbox.Part;
import dev.grainline.run.internal.export.Outbox.Shape;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * An {@link Outbox} as it is stored. This is part of format 2: a new field must be safe to lack.
 */
final class OutboxJson {
  private OutboxJson() {}

  static JsonObject write(Outbox outbox) {
    JsonObject json = new JsonObject();
    json.addProperty("stream", outbox.stream());
    json.addProperty("last", outbox.last());
    json.addProperty("slot", outbox.slot());
    outbox.key().ifPresent(key -> json.add("key", Schemas.strings(key)));
    json.add("subscribers", sorted(outbox.subscribers()));
    json.addProperty("erasing", outbox.isErasing());
    // A long backlog repeats the same few shapes.
    List<Shape> shapes =
        outbox.parts().stream()
            .flatMap(part -> Stream.of(part.before(), part.after()))
            .distinct()
            .toList();
    json.add("shapes", array(shapes, OutboxJson::write));
    json.add("parts", array(outbox.parts(), part -> write(part, shapes)));
    return json;
  }

  static Outbox read(JsonObject json) {
    List<Shape> shapes =
        objects(json.get("shapes"))
            .map(shape -> new Shape(texts(shape.get("columns")), texts(shape.get("key"))))
            .toList();
    return new Outbox(
        json.get("stream").getAsString(),
        json.get("last").getAsLong(),
        json.get("slot").getAsInt(),
        Optional.ofNullable(json.get("key")).map(OutboxJson::texts),
        Set.copyOf(texts(json.get("subscribers"))),
        json.get("erasing").getAsBoolean(),
        objects(json.get("parts"))
            .map(
                part ->
                    new Part(
                        part.get("id").getAsString(),
                        part.get("number").getAsLong(),
                        part.get("run").getAsString(),
                        part.get("slot").getAsInt(),
                        part.get("rows").getAsLong(),
                        shapes.get(part.get("before").getAsInt()),
                        shapes.get(part.get("after").getAsInt()),
                        part.get("snapshot").getAsBoolean(),
                        part.get("applied").getAsBoolean(),
                        part.get("erasure").getAsBoolean(),
                        Set.copyOf(texts(part.get("to")))))
            .toList());
  }

  private static JsonObject write(Shape shape) {
    JsonObject json = new JsonObject();
    json.add("columns", Schemas.strings(shape.columns()));
    json.add("key", Schemas.strings(shape.key()));
    return json;
  }

  private static JsonObject write(Part part, List<Shape> shapes) {
    JsonObject json = new JsonObject();
    json.addProperty("id", part.id());
    json.addProperty("number", part.number());
    json.addProperty("run", part.runId());
    json.addProperty("slot", part.slot());
    json.addProperty("rows", part.rows());
    json.addProperty("before", shapes.indexOf(part.before()));
    json.addProperty("after", shapes.indexOf(part.after()));
    json.addProperty("snapshot", part.isSnapshot());
    json.addProperty("applied", part.isApplied());
    json.addProperty("erasure", part.isErasure());
    json.add("to", sorted(part.owedTo()));
    return json;
  }

  private static JsonArray sorted(Set<String> names) {
    return Schemas.strings(names.stream().sorted().toList());
  }

  private static <T> JsonArray array(List<T> values, Function<T, JsonObject> writer) {
    JsonArray array = new JsonArray();
    values.forEach(value -> array.add(writer.apply(value)));
    return array;
  }

  private static Stream<JsonObject> objects(JsonElement array) {
    return array.getAsJsonArray().asList().stream().map(JsonElement::getAsJsonObject);
  }

  private static List<String> texts(JsonElement array) {
    return array.getAsJsonArray().asList().stream().map(JsonElement::getAsString).toList();
  }
}
