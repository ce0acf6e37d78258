package dev.grainline.lineage;

import static dev.grainline.lineage.Field.pick;
import static dev.grainline.lineage.Field.traced;
import static dev.grainline.lineage.Field.without;

import dev.grainline.config.Settings;
import dev.grainline.sql.Column;
import dev.grainline.sql.SqlType;
import java.util.ArrayList;
import java.util.List;

/** Follows columns out of an array and into one. */
record ArrayTrace(Written keys, List<String> grain) {
  List<Field> exploded(List<Field> input, List<Column> stored) {
    String name = keys.text("explode").orElseThrow();
    Field collection = traced(input, name);
    List<Field> fields = new ArrayList<>(without(input, List.of(name)));
    SqlType type = collection.type().orElse(SqlType.Simple.VARCHAR);
    List<String> made = new ArrayList<>();
    if (type instanceof SqlType.MapOf) {
      made.addAll(List.of("key", "value"));
    } else if (!keys.has("as")
        && type instanceof SqlType.ArrayOf array
        && array.element() instanceof SqlType.RowOf row) {
      made.addAll(Column.names(row.fields()));
    } else {
      made.add(keys.text("as").orElse(name));
    }
    keys.text("position").ifPresent(made::add);
    // Hand-written SQL does not tell the collection's type; what is left over must come from it.
    Column.names(stored).stream().filter(c -> Field.find(fields, c).isEmpty()).forEach(made::add);
    boolean areNamesKnown = collection.type().isPresent() || keys.has("as") || !stored.isEmpty();
    Field whole = areNamesKnown ? collection : collection.guessed();
    made.forEach(column -> Field.put(fields, Field.from(column, List.of(whole))));
    return fields;
  }

  List<Field> nested(List<Field> input) {
    Written nest = new Written(keys.one("nest", Settings.class).orElseThrow());
    List<String> gathered = new ArrayList<>(nest.names("columns"));
    nest.text("of").ifPresent(gathered::add);
    List<Field> parts = pick(input, gathered);
    Field array = Field.from(nest.text("as").orElseThrow(), parts);
    List<Column> typed =
        parts.stream()
            .flatMap(part -> part.type().map(type -> new Column(part.name(), type)).stream())
            .toList();
    if (!typed.isEmpty() && typed.size() == gathered.size()) {
      array =
          array.typed(
              new SqlType.ArrayOf(nest.has("of") ? typed.get(0).type() : new SqlType.RowOf(typed)));
    }
    gathered.addAll(nest.names("order_by"));
    gathered.removeAll(grain);
    List<Field> fields = new ArrayList<>(without(input, gathered));
    Field.put(fields, array);
    return fields;
  }
}
