package dev.grainline.project;

import dev.grainline.check.Check;
import dev.grainline.check.Checks;
import dev.grainline.check.Severity;
import dev.grainline.config.SqlSource;
import dev.grainline.config.Text;
import dev.grainline.diagnostic.Diagnostics;
import dev.grainline.diagnostic.Location;
import dev.grainline.engine.TimeSql;
import dev.grainline.materialization.Edge;
import dev.grainline.materialization.Inference;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Node;
import dev.grainline.materialization.Recipe;
import dev.grainline.materialization.RejectsNode;
import dev.grainline.materialization.SourceNode;
import dev.grainline.materialization.Timing;
import dev.grainline.materialization.Versions;
import dev.grainline.model.Declared;
import dev.grainline.model.ModelKeys;
import dev.grainline.model.Ref;
import dev.grainline.model.Reference;
import dev.grainline.template.Template;
import dev.grainline.time.Span;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Gives each source and model its tests. A test waits for whatever else it reads; if that is
 * downstream, so that waiting would be a cycle, the test runs after the run instead.
 */
final class TestAssignment {
  private final Linker linker;
  private final Map<Ref, Node> nodes;
  private final Diagnostics diagnostics;
  private final Map<Ref, Set<Ref>> waitsFor = new HashMap<>();

  private TestAssignment(Linker linker, Diagnostics diagnostics) {
    this.linker = linker;
    this.nodes = linker.nodes();
    this.diagnostics = diagnostics;
  }

  static void attach(
      Declarations declarations, Linker linker, ModelTemplates templates, Diagnostics diagnostics) {
    TestAssignment testing = new TestAssignment(linker, diagnostics);
    Map<Ref, List<Check>> checks = new LinkedHashMap<>();
    for (Declared declared : declarations.all().values()) {
      checks.put(
          declared.ref(),
          new ArrayList<>(
              Checks.declared(declared, templates.of(declared.settings()), diagnostics)));
    }
    List<Ref> order = linker.graph().order();
    declarations
        .sqlFiles("tests")
        .forEach(
            (name, file) -> {
              Template sql = templates.shared().compile(new SqlSource(Text.of(file)), diagnostics);
              List<Ref> read =
                  Linker.references(sql).stream()
                      .map(reference -> RejectsNode.owner(reference.ref()))
                      .toList();
              if (read.isEmpty()) {
                diagnostics.error(
                    Location.of(file.path()),
                    "the test reads no model or source",
                    "select the wrong rows from {{ref.NAME}}");
              } else if (Collections.disjoint(read, declarations.disabled())
                  && Linker.references(sql).stream().filter(each -> !linker.resolves(each)).count()
                      == 0) {
                // It guards the last model that it reads, which is when all of them are there.
                Ref owner =
                    Collections.max(
                        read,
                        Comparator.comparing((Ref ref) -> !ref.isSource())
                            .thenComparingInt(order::indexOf));
                Optional.ofNullable(checks.get(owner))
                    .ifPresent(own -> own.add(Checks.singular(name, sql)));
              }
            });
    checks.forEach(testing::attach);
    linker.allReferences().forEach(testing::checkRejects);
  }

  private void attach(Ref ref, List<Check> declared) {
    List<Check> before = new ArrayList<>();
    List<Check> after = new ArrayList<>();
    List<Edge> edges = new ArrayList<>();
    Node node = nodes.get(ref);
    if (node instanceof ModelNode model) {
      grain(model).ifPresent(before::add);
      declared.addAll(model.recipe().checks());
      declared.addAll(Inference.checks(model));
    }
    for (Check check : declared) {
      List<Reference> cut =
          check.templates().stream().flatMap(sql -> Linker.references(sql).stream()).toList();
      List<Reference> read =
          Stream.concat(cut.stream(), check.references().stream())
              .filter(linker::resolves)
              .toList();
      List<Ref> others =
          read.stream()
              .map(each -> RejectsNode.owner(each.ref()))
              .filter(other -> !other.equals(ref))
              .distinct()
              .toList();
      if (node == null || !nodes.keySet().containsAll(others)) {
        continue;
      }
      checkFit(node, check);
      if (others.stream().anyMatch(other -> ref.isSource() || isDownstream(other, ref))) {
        after.add(check);
        continue;
      }
      before.add(check);
      for (Ref other : others) {
        waitsFor.computeIfAbsent(ref, unused -> new HashSet<>()).add(other);
        boolean gates =
            Project.find(nodes, other).timing().isTimed()
                && cut.stream().anyMatch(each -> each.ref().equals(other));
        edges.add(new Edge(other, Edge.Mode.TESTED, Span.ZERO, Span.ZERO, gates, Optional.empty()));
      }
    }
    if (node instanceof ModelNode model) {
      nodes.put(ref, model.testedBy(before, after, edges));
    } else if (node instanceof SourceNode source) {
      nodes.put(ref, new SourceNode(source.declared(), source.timing(), before, after));
    }
  }

  private static Optional<Check> grain(ModelNode model) {
    Timing timing = model.timing();
    return model
        .key()
        .map(
            key -> {
              List<String> columns = new ArrayList<>(key);
              if (timing.form() == Timing.Form.VERSIONS) {
                columns.add(Versions.VALID_FROM);
              } else if (timing.calendar().isEmpty()
                  && timing.size().isPresent()
                  && !columns.contains(TimeSql.DS)) {
                // A view or a table of a partitioned model repeats its grain in each of those
                // partitions.
                columns.add(TimeSql.DS);
              }
              return Checks.grain(
                  columns, model.recipe().grainMayHoldNull(), model.declared().at(ModelKeys.GRAIN));
            });
  }

  private void checkFit(Node node, Check check) {
    Optional<Recipe> recipe =
        node instanceof ModelNode model ? Optional.of(model.recipe()) : Optional.empty();
    if (check.severity() == Severity.QUARANTINE
        && recipe.filter(Recipe::allowsQuarantine).isEmpty()) {
      diagnostics.error(
          check.at(),
          "the rows of " + node.name() + " (" + node.kindName() + ") cannot be quarantined",
          "quarantine them in an incremental model or a table, and read that");
    }
    if (check.spansTable() && node.timing().keepsVersions()) {
      diagnostics.error(
          check.at(),
          "a table of versions is tested whole, as it was known in each partition",
          "remove scope");
    }
    if (check.needsPartitions() && !check.spansTable() && node.calendar().isEmpty()) {
      diagnostics.error(
          check.at(),
          check.name() + " compares partitions, and " + node.name() + " has none",
          "use row_count, or test a partitioned model");
    }
    if (check.needsHistory() && recipe.filter(Recipe::isEntityHistory).isEmpty()) {
      diagnostics.error(
          check.at(),
          check.name() + " is for scd1, scd2, scd3, snapshot and changes",
          "use row_count or volume");
    }
    for (Template template : check.templates()) {
      for (Template.Hole hole : template.holes()) {
        boolean fits =
            switch (hole.kind()) {
              case REF, SOURCE, THIS -> true;
              case COLUMN -> check.column().isPresent();
              case DS, NEXT_DS -> node.calendar().isPresent();
              case AS_OF ->
                  node.calendar().isPresent()
                      && nodes.get(Ref.model(hole.name())) instanceof ModelNode other
                      && other.recipe().hasStateAsOf();
              case PREVIOUS -> false;
            };
        if (!fits) {
          diagnostics.error(
              hole.at(),
              hole + " has no meaning in this test",
              "{{column}} is for a column's test; {{ds}}, {{next_ds}} and {{as_of.NAME}} are for a partitioned model's");
        }
      }
    }
  }

  private void checkRejects(Reference reference) {
    Node owner = nodes.get(RejectsNode.owner(reference.ref()));
    if (owner != null && !owner.ref().equals(reference.ref()) && !owner.quarantines()) {
      diagnostics.error(
          reference.at(),
          owner.name() + " sets no rows aside, so it has no rejects",
          owner.ref().isSource()
              ? "give it on_bad_row: quarantine"
              : "give one of its tests severity: quarantine");
    }
  }

  private boolean isDownstream(Ref other, Ref ref) {
    Deque<Ref> open = new ArrayDeque<>(List.of(other));
    Set<Ref> seen = new HashSet<>();
    while (!open.isEmpty()) {
      Ref next = open.pop();
      if (seen.add(next)) {
        open.addAll(linker.graph().parents(next));
        open.addAll(waitsFor.getOrDefault(next, Set.of()));
      }
    }
    return seen.contains(ref);
  }
}
