package dev.grainline.lineage;

import static dev.grainline.lineage.Field.STATE;
import static dev.grainline.lineage.Field.pick;
import static dev.grainline.lineage.Field.traced;
import static dev.grainline.lineage.Field.without;

import dev.grainline.additivity.Combination;
import dev.grainline.aggregate.Aggregate;
import dev.grainline.aggregate.AggregateKeys;
import dev.grainline.config.Named;
import dev.grainline.config.Settings;
import dev.grainline.config.SqlSource;
import dev.grainline.engine.TimeSql;
import dev.grainline.materialization.Input;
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
import dev.grainline.time.PartitionSize;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Follows one model's columns through its input, its kind, and its {@code expr} columns. */
final class ModelTrace {
  private static final String DS = TimeSql.DS;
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
      PartitionSize size = node.timing().size().orElseThrow();
      fields.removeIf(field -> field.isNamed(DS));
      fields.add(Field.from(DS, placing(input, size)).typed(TimeSql.dsColumn(size).type()));
    }
    addCombined(fields, input);
    addExpressions(fields);
    if (stored.isPresent()) {
      return stored.get().stream().map(c -> traced(fields, c.name()).typed(c.type())).toList();
    }
    node.recipe().combinations().stream()
        .filter(each -> !each.name().equals(each.owner()))
        .forEach(unlisted -> fields.removeIf(field -> field.isNamed(unlisted.name())));
    model.columns().forEach(column -> Field.put(fields, traced(fields, column.name())));
    model.typedColumns().forEach(c -> Field.put(fields, traced(fields, c.name()).typed(c.type())));
    return fields;
  }

  /**
   * The columns that say which partition a row is in: each input's ds if that can, else its time.
   */
  private List<Field> placing(List<Field> input, PartitionSize size) {
    List<Settings> branches = keys.sections("branches");
    List<Input> inputs = node.recipe().inputs();
    if (branches.isEmpty()) {
      boolean hasDs = !node.isRetimed() && (!keys.has("from") || tiles(inputs.get(0), size));
      return Field.find(input, DS).filter(unused -> hasDs).map(List::of).orElse(time(input));
    }
    List<Field> parts = new ArrayList<>();
    for (int i = 0; i < branches.size(); i++) {
      Input branch = inputs.get(i);
      Optional<String> column =
          tiles(branch, size) ? Optional.of(DS) : model.find(Keys.TIME).or(branch::time);
      parts.addAll(pick(input(branches.get(i), List.of()), column.stream().toList()));
    }
    return parts;
  }

  /** Whether an input keeps the partitions of what it reads, and they fit into these. */
  private static boolean tiles(Input input, PartitionSize size) {
    return input
        .origin()
        .map(Node::timing)
        .filter(timing -> input.time().filter(timing.timeColumn()::equalsIgnoreCase).isPresent())
        .flatMap(Timing::size)
        .filter(own -> own.tiles(size))
        .isPresent();
  }

  private List<Field> ofKind(List<Field> input, List<Column> stored) {
    if (node.recipe().isEntityHistory()) {
      return history(input);
    }
    return switch (node.kindName()) {
      case "cumulative", "rollup", "reduced" -> aggregated(pick(input, model.grain()), input);
      case "exploded" -> new ArrayTrace(keys, model.grain()).exploded(input, stored);
      case "nested" -> new ArrayTrace(keys, model.grain()).nested(input);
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
      String time = model.find(Keys.TIME).orElse(timeOf(branch.get(ModelKeys.FROM).ref()));
      for (Field field : input(branch, List.of())) {
        if (branch.has(ModelKeys.SELECT)
            || !field.isAmong(listed)
            || field.isNamed(time)
            || field.isAmong(model.grain())) {
          List<Field> parts = new ArrayList<>(pick(fields, List.of(field.name())));
          parts.add(field);
          Field.put(fields, Field.from(field.name(), parts));
        }
      }
    }
    fields.add(
        Field.from("properties", properties)
            .typed(new SqlType.MapOf(SqlType.Simple.VARCHAR, SqlType.Simple.VARCHAR)));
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
      }
      column.value().find(AggregateKeys.WHERE).ifPresent(operands::add);
      operands.forEach(sql -> parts.add(expression(column.name(), sql, rows, events)));
      Field.put(fields, Field.from(column.name(), parts));
    }
    return fields;
  }

  /** A merged measure comes with its state; a recomputed one from the measures of its formula. */
  private void addCombined(List<Field> fields, List<Field> input) {
    List<Combination> combinations = node.recipe().combinations();
    // A formula may use one that is listed after it.
    for (int round = 0; round < combinations.size(); round++) {
      List<Field> before = List.copyOf(fields);
      for (Combination each : combinations) {
        List<Field> parts = new ArrayList<>();
        if (each instanceof Combination.Merged merged) {
          parts.addAll(pick(input, List.of(merged.column(), merged.column() + STATE)));
          model
              .column(merged.owner())
              .flatMap(column -> column.find(AggregateKeys.WHERE))
              .ifPresent(sql -> parts.add(expression(each.name(), sql, input, Optional.empty())));
        } else if (each instanceof Combination.Recomputed formula) {
          parts.addAll(pick(fields, List.copyOf(formula.operands().values())));
        }
        Field.put(fields, Field.from(each.name(), parts));
      }
      if (before.equals(fields)) {
        return;
      }
    }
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
}
