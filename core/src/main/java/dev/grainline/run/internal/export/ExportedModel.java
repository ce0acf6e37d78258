package dev.grainline.run.internal.export;

import static java.util.stream.Collectors.toSet;

import dev.grainline.engine.TimeSql;
import dev.grainline.ledger.NodeState;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Timing;
import dev.grainline.materialization.Versions;
import dev.grainline.model.internal.ExportKeys;
import dev.grainline.project.Definitions;
import dev.grainline.project.internal.ExportTarget;
import dev.grainline.run.Warehouse;
import dev.grainline.run.internal.export.Outbox.Basis;
import dev.grainline.sql.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A model of the project, with the places that it is sent to and what is kept for them. */
record ExportedModel(ModelNode model, List<ExportTarget> targets, ExportStore store) {
  /** Those of the models that are sent anywhere, and that the ledger knows. */
  static List<ExportedModel> among(Warehouse warehouse, List<ModelNode> models) {
    return models.stream()
        .filter(model -> model.declared().settings().has(ExportKeys.EXPORTS))
        .map(
            model ->
                new ExportedModel(
                    model,
                    warehouse.project().exports(model),
                    new ExportStore(warehouse, warehouse.states().identity(model.ref()))))
        .filter(each -> !each.targets.isEmpty())
        // A new model may have the name that a renamed one began with.
        .filter(each -> each.store.owner().map(each.model.ref()::equals).orElse(true))
        .toList();
  }

  NodeState state() {
    return store.warehouse().states().get(model.ref());
  }

  Set<String> places() {
    return targets.stream().map(ExportTarget::name).collect(toSet());
  }

  /**
   * How its table's rows are named, unless that cannot be told. An edit of the grain counts once it
   * is built; and rows of earlier definitions may stay, so under one grain the key never shrinks.
   */
  Optional<Basis> basis(List<Column> columns, Optional<Basis> sent) {
    String structure = state().published().orElseThrow().structure();
    Optional<Basis> kept = sent.filter(old -> old.structure().equals(structure));
    boolean isAsDeclared = structure.equals(Definitions.structure(model));
    if (kept.isEmpty() && !isAsDeclared) {
      return Optional.empty();
    }
    List<String> names = new ArrayList<>(kept.map(Basis::key).orElse(List.of()));
    if (isAsDeclared) {
      names.addAll(declaredKey());
    }
    List<String> key =
        names.stream()
            .flatMap(name -> Column.find(columns, name).stream())
            .map(Column::name)
            .distinct()
            .toList();
    return Optional.of(
        new Basis(model.name(), key, structure, store.warehouse().project().zone().getId()));
  }

  /** The grain, with the time at which a row holds where the grain repeats over time. */
  private List<String> declaredKey() {
    List<String> names = new ArrayList<>(model.key().orElseThrow());
    Timing timing = model.timing();
    if (timing.form() == Timing.Form.VERSIONS) {
      names.add(Versions.VALID_FROM);
    } else if (timing.form() != Timing.Form.CURRENT && timing.size().isPresent()) {
      names.add(TimeSql.DS);
    }
    return names;
  }
}
