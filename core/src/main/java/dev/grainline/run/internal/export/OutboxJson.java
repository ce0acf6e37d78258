package dev.grainline.run.internal.export;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.grainline.config.Schemas;
import dev.grainline.model.Ref;
import dev.grainline.run.internal.export.Outbox.Basis;
import dev.grainline.run.internal.export.Outbox.Body;
import dev.grainline.run.internal.export.Outbox.Names;
import dev.grainline.run.internal.export.Outbox.Part;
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
    outbox.basis().ifPresent(basis -> json.add("basis", write(basis)));
    json.add("subscribers", sorted(outbox.subscribers()));
    outbox.erasure().ifPresent(run -> json.addProperty("erasure", run));
    // A long backlog repeats the same few shapes.
    List<Names> shapes =
        outbox.parts().stream()
            .flatMap(part -> Stream.of(part.before(), part.after()))
            .distinct()
            .toList();
    json.add("shapes", array(shapes, OutboxJson::write));
    json.add("parts", array(outbox.parts(), part -> write(part, shapes)));
    return json;
  }

  static Outbox read(JsonObject json) {
    List<Names> shapes =
        objects(json.get("shapes"))
            .map(
                shape ->
                    new Names(
                        shape.get("model").getAsString(),
                        texts(shape.get("columns")),
                        texts(shape.get("key"))))
            .toList();
    return new Outbox(
        json.get("stream").getAsString(),
        json.get("last").getAsLong(),
        json.get("slot").getAsInt(),
        Optional.ofNullable(json.getAsJsonObject("basis")).map(OutboxJson::basis),
        Set.copyOf(texts(json.get("subscribers"))),
        Optional.ofNullable(json.get("erasure")).map(JsonElement::getAsString),
        objects(json.get("parts"))
            .map(
                part ->
                    new Part(
                        body(part),
                        part.get("slot").getAsInt(),
                        part.get("rows").getAsLong(),
                        shapes.get(part.get("before").getAsInt()),
                        shapes.get(part.get("after").getAsInt()),
                        part.get("applied").getAsBoolean(),
                        Set.copyOf(texts(part.get("to")))))
            .toList());
  }

  private static Basis basis(JsonObject json) {
    return new Basis(
        json.get("model").getAsString(),
        texts(json.get("key")),
        json.get("structure").getAsString(),
        json.get("zone").getAsString());
  }

  private static Body body(JsonObject part) {
    return new Body(
        part.get("id").getAsString(),
        part.get("number").getAsLong(),
        part.get("run").getAsString(),
        texts(part.get("members")).stream().map(Ref::model).toList());
  }

  private static JsonObject write(Basis basis) {
    JsonObject json = new JsonObject();
    json.addProperty("model", basis.model());
    json.add("key", Schemas.strings(basis.key()));
    json.addProperty("structure", basis.structure());
    json.addProperty("zone", basis.zone());
    return json;
  }

  private static JsonObject write(Names shape) {
    JsonObject json = new JsonObject();
    json.addProperty("model", shape.model());
    json.add("columns", Schemas.strings(shape.columns()));
    json.add("key", Schemas.strings(shape.key()));
    return json;
  }

  private static JsonObject write(Part part, List<Names> shapes) {
    JsonObject json = new JsonObject();
    json.addProperty("id", part.body().id());
    json.addProperty("number", part.body().number());
    json.addProperty("run", part.body().runId());
    json.add("members", Schemas.strings(part.body().members().stream().map(Ref::name).toList()));
    json.addProperty("slot", part.slot());
    json.addProperty("rows", part.rows());
    json.addProperty("before", shapes.indexOf(part.before()));
    json.addProperty("after", shapes.indexOf(part.after()));
    json.addProperty("applied", part.isApplied());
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
