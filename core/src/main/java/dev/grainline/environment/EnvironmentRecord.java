package dev.grainline.environment;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.grainline.config.Schemas;
import dev.grainline.engine.Session;
import dev.grainline.ingest.internal.EntitySample;
import dev.grainline.ledger.Entry;
import dev.grainline.ledger.Ledger;
import dev.grainline.ledger.StateJson;
import dev.grainline.ledger.Trail;
import dev.grainline.ledger.internal.RowsEnd;
import dev.grainline.model.Ref;
import dev.grainline.time.IntervalSet;
import java.time.LocalDateTime;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * What an environment's last run was based on, as its ledger keeps it.
 *
 * @param position how far production's ledger had been read
 * @param unsettled the times that production was then about to change
 * @param from the day or hour that the environment is limited to
 */
record EnvironmentRecord(
    Trail.Position position,
    Map<Ref, IntervalSet> unsettled,
    Set<Ref> own,
    Optional<LocalDateTime> from,
    Map<Ref, LocalDateTime> floors,
    Optional<EntitySample> sample) {
  private static final String KIND = "environment";
  private static final Ref NODE = Ref.model("__environment");

  static Optional<EnvironmentRecord> last(Ledger ledger, Session session) {
    return ledger.entries(session, KIND, Optional.of(NODE)).stream()
        .reduce((earlier, later) -> later)
        .map(recorded -> read(recorded.entry().body()));
  }

  Entry entry() {
    JsonObject body = new JsonObject();
    body.addProperty("origin", position.origin());
    body.addProperty("sequence", position.sequence());
    body.add("ends", write(position.nodes(), EnvironmentRecord::json));
    body.add("unsettled", write(unsettled, StateJson::write));
    body.add("own", Schemas.strings(own.stream().map(Ref::toString).sorted().toList()));
    from.ifPresent(time -> body.addProperty("from", time.toString()));
    body.add("floors", write(floors, time -> new JsonPrimitive(time.toString())));
    sample.ifPresent(share -> body.addProperty("sample", share.toString()));
    return new Entry(KIND, NODE, body);
  }

  private static EnvironmentRecord read(JsonObject body) {
    return new EnvironmentRecord(
        new Trail.Position(
            body.get("origin").getAsString(),
            body.get("sequence").getAsLong(),
            body.has("ends")
                ? read(body.getAsJsonObject("ends"), EnvironmentRecord::end)
                : Map.of()),
        read(body.getAsJsonObject("unsettled"), StateJson::intervals),
        body.getAsJsonArray("own").asList().stream()
            .map(name -> Ref.parse(name.getAsString()).orElseThrow())
            .collect(Collectors.toSet()),
        Optional.ofNullable(body.get("from")).map(EnvironmentRecord::time),
        read(body.getAsJsonObject("floors"), EnvironmentRecord::time),
        Optional.ofNullable(body.get("sample"))
            .map(share -> EntitySample.parse(share.getAsString())));
  }

  private static JsonElement json(RowsEnd end) {
    JsonArray pair = new JsonArray();
    pair.add(end.sequence());
    pair.add(end.rows());
    return pair;
  }

  private static RowsEnd end(JsonElement json) {
    JsonArray pair = json.getAsJsonArray();
    return new RowsEnd(pair.get(0).getAsLong(), pair.get(1).getAsLong());
  }

  private static LocalDateTime time(JsonElement json) {
    return LocalDateTime.parse(json.getAsString());
  }

  private static <T> JsonObject write(Map<Ref, T> values, Function<T, JsonElement> writer) {
    JsonObject json = new JsonObject();
    values.forEach((ref, value) -> json.add(ref.toString(), writer.apply(value)));
    return json;
  }

  private static <T> Map<Ref, T> read(JsonObject json, Function<JsonElement, T> reader) {
    Map<Ref, T> values = new HashMap<>();
    json.asMap()
        .forEach((name, value) -> values.put(Ref.parse(name).orElseThrow(), reader.apply(value)));
    return values;
  }
}
