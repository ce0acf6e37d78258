package dev.grainline.environment;

import dev.grainline.check.UniqueKeys;
import dev.grainline.engine.EngineException;
import dev.grainline.engine.Session;
import dev.grainline.engine.TimeSql;
import dev.grainline.ledger.Published;
import dev.grainline.materialization.ModelNode;
import dev.grainline.model.Ref;
import dev.grainline.project.Project;
import dev.grainline.project.internal.dbt.DbtArtifacts;
import dev.grainline.project.internal.dbt.DbtLink;
import dev.grainline.project.internal.dbt.DbtNode;
import dev.grainline.run.Bench;
import dev.grainline.run.Warehouse;
import dev.grainline.sql.Column;
import dev.grainline.sql.SqlType;
import dev.grainline.sql.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Compares models with the tables that dbt has built for the models of the same names. */
record DbtComparison(Warehouse warehouse, Bench bench, int samples, Consumer<String> notes) {
  List<Difference> of(Set<Ref> selected) {
    Project project = warehouse.project();
    DbtArtifacts dbt = new DbtLink(project.directory(), project.settings()).artifacts();
    Map<Ref, DbtNode> theirs = new TreeMap<>();
    dbt.nodes().stream()
        .filter(node -> node.isBuilt() && !node.isEphemeral())
        .forEach(node -> theirs.put(Ref.model(dbt.modelName(node)), node));
    List<String> absent =
        theirs.keySet().stream().filter(ref -> !project.has(ref)).map(Ref::name).toList();
    if (!absent.isEmpty()) {
      notes.accept("not compared, since only dbt has them: " + String.join(", ", absent));
    }
    List<Difference> found = new ArrayList<>();
    for (ModelNode model : project.models()) {
      DbtNode node = theirs.get(model.ref());
      if (node != null && selected.contains(model.ref())) {
        try {
          found.addAll(compare(model, node));
        } catch (EngineException error) {
          if (warehouse.isCancelled()) {
            throw error;
          }
          found.add(
              unreadable(
                  model,
                  "it cannot be compared: " + error.getMessage().lines().findFirst().orElse("")));
        }
      }
    }
    return found;
  }

  private List<Difference> compare(ModelNode model, DbtNode node) {
    Session session = bench.session();
    Optional<List<Column>> before = session.columns(node.table());
    Optional<TableName> table =
        warehouse.states().get(model.ref()).published().map(Published::table);
    if (before.isEmpty() && !session.exists(node.table())) {
      notes.accept(model.name() + " is not compared: dbt has not built " + node.table());
      return List.of();
    }
    if (table.filter(own -> own.toString().equalsIgnoreCase(node.table().toString())).isPresent()) {
      notes.accept(model.name() + " is not compared: it has taken the place of dbt's table");
      return List.of();
    }
    Optional<List<Column>> after = table.flatMap(session::columns);
    if (before.isEmpty() || after.isEmpty()) {
      String what =
          before.isEmpty() ? "dbt's view cannot be read" : "it has not been built here; run first";
      return List.of(unreadable(model, what));
    }
    List<Difference> found = new ArrayList<>();
    List<RowDiff.Shared> shared = new ArrayList<>();
    for (Column column : after.get()) {
      Optional<Column> old = Column.find(before.get(), column.name());
      old.ifPresent(each -> shared.add(new RowDiff.Shared(each, column)));
      if (old.isEmpty() && !(column.isNamed(TimeSql.DS) && model.calendar().isPresent())) {
        found.add(
            Comparison.ofColumn(
                model, Difference.Kind.COLUMN_ADDED, column, column.type().toString()));
      } else if (old.filter(each -> !each.type().equals(column.type())).isPresent()) {
        found.add(
            Comparison.ofColumn(
                model,
                Difference.Kind.COLUMN_RETYPED,
                column,
                old.get().type() + " -> " + column.type()));
      }
    }
    before.get().stream()
        .filter(column -> Column.find(after.get(), column.name()).isEmpty())
        .forEach(
            column ->
                found.add(
                    Comparison.ofColumn(
                        model, Difference.Kind.COLUMN_REMOVED, column, column.type().toString())));
    if (!shared.isEmpty()) {
      RowDiff diff = new RowDiff(session, model.name(), shared, samples);
      found.addAll(
          keys(model, node, shared)
              .flatMap(key -> diff.of(node.table().sql(), table.orElseThrow().sql(), key).stream())
              .findFirst()
              .orElseThrow());
    }
    return found;
  }

  private static Difference unreadable(ModelNode model, String reason) {
    return new Difference(
        model.name(),
        Difference.Kind.CHANGED,
        Optional.empty(),
        OptionalLong.empty(),
        List.of(reason));
  }

  /**
   * What may pair the rows, the best first. Floats are equal up to rounding only outside the key.
   */
  private static Stream<List<String>> keys(
      ModelNode model, DbtNode node, List<RowDiff.Shared> shared) {
    Stream<List<String>> declared =
        Stream.concat(
            Stream.of(
                model.declared().grain(),
                node.config().texts("unique_key"),
                node.json().texts("primary_key")),
            UniqueKeys.of(model.declared()).stream());
    List<String> exact =
        shared.stream()
            .filter(column -> column.type() != SqlType.Simple.DOUBLE)
            .map(column -> column.after().name())
            .toList();
    return Stream.concat(
            declared.filter(key -> !key.isEmpty()),
            Stream.of(exact, shared.stream().map(column -> column.after().name()).toList()))
        .distinct();
  }
}
