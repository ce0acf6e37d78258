package dev.grainline.dbt.internal;

import dev.grainline.project.internal.dbt.DbtNode;
import dev.grainline.project.internal.dbt.Json;
import dev.grainline.sql.Value;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Brings over unit tests whose rows are written out. */
final class DbtUnitTests {
  private DbtUnitTests() {}

  static void write(Importing in) {
    for (Json json : in.dbt().manifest().fields("unit_tests").values()) {
      DbtNode test = new DbtNode(json);
      Optional<String> obstacle =
          in.parents(test).stream()
              .findFirst()
              .map(model -> write(in, test, model))
              .orElse(Optional.of("its model is not enabled"));
      obstacle.ifPresentOrElse(
          reason -> in.leaveOut(test, "the unit test " + test.name() + ", since " + reason),
          () -> in.report().count("unit test"));
    }
  }

  /** Adds a test to its model, or tells why it cannot be. */
  private static Optional<String> write(Importing in, DbtNode test, DbtNode model) {
    Json json = test.json();
    if (in.names().of(model).isSource()
        || model.config().text("incremental_strategy").equals("microbatch")) {
      return Optional.of("its model is not built by its SQL alone");
    }
    if (json.fields("overrides").entrySet().stream()
        .flatMap(part -> part.getValue().fields().entrySet().stream())
        .anyMatch(entry -> !entry.getKey().equals("is_incremental") || entry.getValue().isTrue())) {
      return Optional.of("it overrides macros or vars");
    }
    if (Stream.concat(json.items("given").stream(), json.items("expect").stream())
        .anyMatch(rows -> rows.text("format").equals("sql"))) {
      return Optional.of("its rows are SQL");
    }
    Draft entry =
        new Draft().set("name", test.name()).set("description", json.text("description").strip());
    Draft given = entry.in("given");
    for (Json input : json.items("given")) {
      Optional<String> tag = in.translator(test).relation(input.text("input"));
      if (tag.isEmpty() && !input.items("rows").isEmpty()) {
        return Optional.of("it gives rows for " + input.text("input"));
      }
      tag.ifPresent(known -> given.set(known.replaceAll("[{}]", ""), rows(input)));
    }
    in.made()
        .declare(in.names().of(model), "")
        .add("unit_tests", entry.set("expect", rows(json.at("expect"))));
    return Optional.empty();
  }

  /** The cells of CSV are text, and are read as YAML would read them. */
  private static Value rows(Json fixture) {
    List<Value> rows = new ArrayList<>();
    for (Json row : fixture.items("rows")) {
      Map<String, Value> cells = new LinkedHashMap<>();
      row.fields()
          .forEach(
              (name, cell) ->
                  cells.put(
                      name,
                      !fixture.text("format").equals("csv")
                          ? cell.value()
                          : cell.text().isEmpty() ? new Value.Null() : Value.infer(cell.text())));
      rows.add(new Value.Fields(cells));
    }
    return new Value.Items(rows);
  }
}
