package dev.grainline.lineage;

import dev.grainline.aggregate.Aggregate;
import dev.grainline.aggregate.AggregateKeys;
import dev.grainline.config.Named;
import dev.grainline.config.Settings;
import dev.grainline.config.SqlSource;
import dev.grainline.engine.TimeSql;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Node;
import dev.grainline.materialization.Timing;
import dev.grainline.model.Keys;
import dev.grainline.model.Model;
import dev.grainline.model.ModelKeys;
import dev.grainline.model.Ref;
import dev.grainline.model.Reference;
import dev.grainline.sql.Column;
import dev.grainline.sql.SqlText;
import dev.grainline.sql.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Follows one model's columns through its input, its kind, and its {@code expr} columns. */
final class ModelTrace {
  private static final String DS = TimeSql.DS;
  private static final String STATE = "__state";
  private static final List<String> VALIDITY = List.of("valid_from", "valid_to", "is_current");
  private static final Set<String> OF_TIME = Set.of("dates", "bits", "growth", "history");

  private final ModelNode node;
  private final Model model;
  private final Written keys;
  private final Function<Ref, List<Field>> relations;
  private final Function<Ref, Node> nodes;
  private final QueryTrace queries;

  ModelTrace(ModelNode node, Function<Ref, List<Field>> relations, Function<Ref, Node> nodes) {
    this.node = node;
    this.model = node.declared();
    this.keys = new Written(model.settings());
    this.relations = relations;
    this.nodes = nodes;
    this.queries = new QueryTrace(relations);
  }

  List<Field> fields(Optional<List<Column>> stored) {
    List<Field> input = keys.has("branches") ? branches() : input(model.settings(), List.of());
    List<Field> fields = new ArrayList<>(ofKind(input, stored.orElse(List.of())));
    if (node.timing().form() == Timing.Form.PARTITIONED) {
      Optional<Field> own = Field.find(input, DS).filter(unused -> !node.isRetimed());
      fields.removeIf(field -> field.isNamed(DS));
      fields.add(
          Field.from(DS, own.map(List::of).orElse(time(input)))
              .typed(TimeSql.dsColumn(node.timing().size().orElseThrow()).type()));
    }
    addExpressions(fields);
    if (stored.isPresent()) {
      return stored.get().stream().map(c -> traced(fields, c.name()).typed(c.type())).toList();
    }
    model.columns().forEach(column -> Field.put(fields, traced(fields, column.name())));
    model.typedColumns().forEach(c -> Field.put(fields, traced(fields, c.name()).typed(c.type())));
    return fields;
  }

  private static Field traced(List<Field> fields, String name) {
    String measure = name.replaceFirst(STATE + "$", "");
    return Field.find(fields, name)
        .or(() -> Field.find(fields, measure))
        .orElse(Field.from(name, List.of()).guessed())
        .named(name);
  }

  private List<Field> ofKind(List<Field> input, List<Column> stored) {
    if (node.recipe().isEntityHistory()) {
      return history(input);
    }
    return switch (node.kindName()) {
      case "cumulative", "rollup", "reduced" -> aggregated(pick(input, model.grain()), input);
      case "exploded" -> exploded(input, stored);
      case "nested" -> nested(input);
      default -> aggregated(input, input);
    };
  }

  private List<Field> input(Settings settings, List<String> alsoCarried) {
    Optional<Reference> from = settings.find(ModelKeys.FROM);
    if (from.isEmpty()) {
      return queries.query(node.template(settings.get(ModelKeys.SQL)));
    }
    List<Field> joined = joined(settings);
    if (!settings.has(ModelKeys.SELECT)) {
      return joined;
    }
    List<Field> selected = new ArrayList<>();
    for (Named<SqlSource> item : settings.get(ModelKeys.SELECT)) {
      selected.add(expression(item.name(), item.value(), joined, Optional.of(from.get().ref())));
    }
    List<String> carried = new ArrayList<>(alsoCarried);
    carried.add(model.find(Keys.TIME).orElse(timeOf(from.get().ref())));
    carried.add(DS);
    for (Field field : pick(joined, carried)) {
      if (Field.find(selected, field.name()).isEmpty()) {
        selected.add(field);
      }
    }
    return selected;
  }

  private List<Field> joined(Settings settings) {
    List<Field> fields = new ArrayList<>(relations.apply(settings.get(ModelKeys.FROM).ref()));
    for (Named<Settings> join : settings.get(ModelKeys.JOIN)) {
      Ref other = Ref.parse(join.name()).orElseThrow();
      List<Field> available = relations.apply(other);
      if (join.value().has(ModelKeys.JOINED_COLUMNS)) {
        for (Named<String> pair : join.value().get(ModelKeys.JOINED_COLUMNS)) {
          fields.add(
              Field.find(available, pair.value())
                  .orElse(QueryTrace.undeclared(other, pair.value()))
                  .named(pair.name()));
        }
      } else {
        List<String> skipped = new ArrayList<>(VALIDITY);
        skipped.addAll(List.of(DS, timeOf(other)));
        join.value().get(ModelKeys.USING).forEach(pair -> skipped.add(pair.value()));
        fields.addAll(without(available, skipped));
      }
    }
    return fields;
  }

  private List<Field> branches() {
    List<Field> fields = new ArrayList<>();
    fields.add(Field.from(keys.text("branch_column").orElse("branch"), List.of()));
    List<Field> properties = new ArrayList<>();
    for (Settings branch : keys.sections("branches")) {
      List<String> listed = new Written(branch).names("properties");
      properties.addAll(pick(joined(branch), listed));
      for (Field field : input(branch, List.of())) {
        if (branch.has(ModelKeys.SELECT)
            || !field.isAmong(listed)
            || field.isAmong(model.grain())) {
          List<Field> parts = new ArrayList<>(pick(fields, List.of(field.name())));
          parts.add(field);
          Field.put(fields, Field.from(field.name(), parts));
        }
      }
    }
    fields.add(Field.from("properties", properties));
    return fields;
  }

  private List<Field> aggregated(List<Field> passed, List<Field> input) {
    List<Field> fields = new ArrayList<>(passed);
    for (Named<Settings> column : model.columns()) {
      Written written = new Written(column.value());
      Optional<Aggregate> aggregate = written.one(AggregateKeys.AGG, Aggregate.class);
      if (aggregate.isEmpty()) {
        continue;
      }
      Optional<Ref> events = written.one("from", Reference.class).map(Reference::ref);
      List<Field> rows = new ArrayList<>(events.map(relations).orElse(input));
      if (Field.find(rows, DS).isEmpty()) {
        rows.add(
            Field.from(DS, events.map(e -> pick(rows, List.of(timeOf(e)))).orElse(time(input))));
      }
      List<SqlSource> operands = new ArrayList<>(column.value().get(AggregateKeys.OF));
      List<Field> parts = new ArrayList<>();
      if (OF_TIME.contains(aggregate.get().name())) {
        parts.addAll(pick(rows, List.of(DS)));
      } else if (operands.isEmpty() && node.kindName().equals("deduped")) {
        parts.addAll(pick(rows, List.of(column.name())));
      }
      column.value().find(AggregateKeys.WHERE).ifPresent(operands::add);
      operands.forEach(sql -> parts.add(expression(column.name(), sql, rows, events)));
      Field.put(fields, Field.from(column.name(), parts));
    }
    return fields;
  }

  private List<Field> exploded(List<Field> input, List<Column> stored) {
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
    made.forEach(column -> Field.put(fields, Field.from(column, List.of(collection))));
    return fields;
  }

  private List<Field> nested(List<Field> input) {
    Written nest = new Written(keys.one("nest", Settings.class).orElseThrow());
    List<String> gathered = new ArrayList<>(nest.names("columns"));
    nest.text("of").ifPresent(gathered::add);
    Field array = Field.from(nest.text("as").orElseThrow(), pick(input, gathered));
    gathered.addAll(nest.names("order_by"));
    gathered.removeAll(model.grain());
    List<Field> fields = new ArrayList<>(without(input, gathered));
    Field.put(fields, array);
    return fields;
  }

  private List<Field> history(List<Field> shaped) {
    List<String> steering = new ArrayList<>(keys.names("order_by"));
    Optional<SqlSource> deletedWhen = keys.one("deleted_when", SqlSource.class);
    Set<String> marks =
        deletedWhen
            .map(sql -> SqlText.names(node.template(sql).render(hole -> "NULL")))
            .orElse(Set.of());
    steering.addAll(marks);
    List<Field> input = input(model.settings(), steering);
    steering.add(DS);
    node.recipe().inputs().get(0).time().ifPresent(steering::add);
    steering.addAll(model.grain());
    List<Field> values = without(input, steering);
    List<Field> tracked = keys.has("track") ? pick(values, keys.names("track")) : values;
    List<Field> time = time(shaped);
    List<Field> deletion = pick(input, List.copyOf(marks));

    List<Field> fields = new ArrayList<>(pick(input, model.grain()));
    if (node.kindName().equals("changes")) {
      fields.add(Field.from("changed_at", time));
      fields.add(Field.from("change_type", deletion));
    }
    fields.addAll(values);
    switch (node.kindName()) {
      case "scd2" -> VALIDITY.forEach(name -> fields.add(Field.from(name, time)));
      case "scd3" -> tracked.forEach(field -> fields.add(field.named(field.name() + "_original")));
      case "changes" -> tracked.forEach(field -> fields.add(field.named(field.name() + "_before")));
      default -> {}
    }
    return fields;
  }

  /** An {@code expr} may use one that is declared after it, so they are traced until none grows. */
  private void addExpressions(List<Field> fields) {
    for (int round = 0; round < model.columns().size(); round++) {
      List<Field> before = List.copyOf(fields);
      for (Named<Settings> column : model.columns()) {
        column
            .value()
            .find(ModelKeys.EXPR)
            .ifPresent(
                sql -> Field.put(fields, expression(column.name(), sql, fields, Optional.empty())));
      }
      if (before.equals(fields)) {
        return;
      }
    }
  }

  private Field expression(String name, SqlSource sql, List<Field> row, Optional<Ref> origin) {
    return queries.expression(node.template(sql), row, origin).named(name);
  }

  /** The input's column that places its rows in time, if it has one. */
  private List<Field> time(List<Field> input) {
    return pick(
        input,
        node.recipe().inputs().stream().flatMap(each -> each.time().stream()).distinct().toList());
  }

  private String timeOf(Ref ref) {
    return nodes.apply(ref).timing().timeColumn();
  }

  private static List<Field> pick(List<Field> fields, List<String> names) {
    return names.stream().flatMap(name -> Field.find(fields, name).stream()).toList();
  }

  private static List<Field> without(List<Field> fields, List<String> names) {
    return fields.stream().filter(field -> !field.isAmong(names)).toList();
  }
}
