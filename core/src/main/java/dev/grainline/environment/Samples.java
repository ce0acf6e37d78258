package dev.grainline.environment;

import static java.util.stream.Collectors.joining;

import dev.grainline.check.Check;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Suggestions;
import dev.grainline.engine.Dialect;
import dev.grainline.ingest.internal.EntitySample;
import dev.grainline.ledger.States;
import dev.grainline.lineage.internal.KeyColumns;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Node;
import dev.grainline.model.EntityKeys;
import dev.grainline.model.Ref;
import dev.grainline.project.Project;
import dev.grainline.run.Warehouse;
import dev.grainline.run.internal.test.SampledTests;
import dev.grainline.sql.Column;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What an environment says of its sample, and how it is compared with production. */
final class Samples {
  private Samples() {}

  static void check(Project project, EntitySample sample) {
    Set<String> entities =
        project.sources().stream()
            .flatMap(source -> EntityKeys.declared(source.declared()).values().stream())
            .collect(Collectors.toCollection(TreeSet::new));
    if (!entities.contains(sample.entity())) {
      throw GrainlineException.invalid(
          "no source has a column with the entity \"%s\"\n  %s"
              .formatted(
                  sample.entity(),
                  entities.isEmpty()
                      ? "in each source, add entity: "
                          + sample.entity()
                          + " to the column that holds its key"
                      : Suggestions.fix(sample.entity(), entities)));
    }
  }

  static List<String> notes(Warehouse warehouse, EntitySample sample) {
    Project project = warehouse.project();
    List<String> notes = new ArrayList<>();
    notes.add(
        "The sample is "
            + sample
            + " of "
            + OwnedNodes.sampled(project, Optional.of(sample)).stream()
                .map(Ref::toString)
                .sorted()
                .collect(joining(", "))
            + ". Other sources are whole.");
    for (Ref ref : project.graph().order()) {
      Node node = project.node(ref);
      List<String> skipped =
          Stream.concat(node.checks().stream(), node.lateChecks().stream())
              .filter(check -> SampledTests.skips(warehouse, node, check))
              .map(Check::name)
              .toList();
      if (!skipped.isEmpty() && !warehouse.states().isBorrowed(ref)) {
        notes.add(ref.name() + ": skipped in a sample: " + String.join(", ", skipped));
      }
    }
    return notes;
  }

  /** Those of a history's observations that are of the sample, as its later ones will be. */
  static String ofObserved(
      Project project,
      States production,
      Dialect dialect,
      EntitySample sample,
      ModelNode model,
      String table,
      List<Column> columns) {
    Map<String, KeyColumns.Role> roles =
        new KeyColumns(project, production, sample.entity(), node -> Optional.empty())
            .observed(model);
    List<Column> keys =
        columns.stream()
            .filter(column -> roles.get(column.name()) == KeyColumns.Role.OWNER)
            .toList();
    boolean isSampled =
        !Collections.disjoint(
            project.graph().ancestors(List.of(model.ref())),
            OwnedNodes.sampled(project, Optional.of(sample)));
    return isSampled && !keys.isEmpty() ? sample.of(table, keys, dialect) : table;
  }

  /** The columns that say which entity a model's row is of; none if its rows mix several. */
  static List<Column> keys(KeyColumns traced, Ref model, List<Column> columns) {
    return columns.stream()
        .filter(column -> traced.of(model).get(column.name()) == KeyColumns.Role.OWNER)
        .toList();
  }
}
