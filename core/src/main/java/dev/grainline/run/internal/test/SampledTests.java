package dev.grainline.run.internal.test;

import dev.grainline.check.Check;
import dev.grainline.materialization.Node;
import dev.grainline.materialization.RejectsNode;
import dev.grainline.model.Ref;
import dev.grainline.project.Project;
import dev.grainline.run.Warehouse;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The tests that a sample would fail with no fault in the rows, and that are skipped for it. */
public final class SampledTests {
  private static final Set<String> COUNTING = Set.of("row_count", "volume", "max_deleted");

  private SampledTests() {}

  /** Whether a source or model has only the rows of a sample. */
  public static boolean isSampled(Warehouse warehouse, Ref ref) {
    Project project = warehouse.project();
    Ref owner = RejectsNode.owner(ref);
    return warehouse
        .sources()
        .sample()
        .filter(
            sample ->
                Stream.concat(Stream.of(owner), project.graph().ancestors(List.of(owner)).stream())
                    .anyMatch(
                        each ->
                            each.isSource()
                                && !sample.columnsOf(project.node(each).declared()).isEmpty()))
        .isPresent();
  }

  /** Whether a test counts sampled rows, or looks for its own among them. */
  public static boolean skips(Warehouse warehouse, Node node, Check check) {
    return (COUNTING.contains(check.kind()) && isSampled(warehouse, node.ref()))
        || check.references().stream().anyMatch(other -> isSampled(warehouse, other.ref()));
  }

  public static List<Check> applied(Warehouse warehouse, Node node, List<Check> checks) {
    return warehouse.sources().sample().isEmpty()
        ? checks
        : checks.stream().filter(check -> !skips(warehouse, node, check)).toList();
  }
}
