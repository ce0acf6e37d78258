package dev.grainline.maintenance;

import static java.util.Objects.requireNonNull;

import dev.grainline.ledger.States;
import dev.grainline.ledger.Update;
import dev.grainline.model.Ref;
import dev.grainline.project.Project;
import dev.grainline.run.Bench;
import dev.grainline.run.Warehouse;
import dev.grainline.run.internal.table.TableOwnership;
import dev.grainline.sql.TableName;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Finds and drops what was kept for models and sources that have left the project. */
public final class Pruning {
  private Pruning() {}

  /** The tables and views that nothing in the project claims or reads. */
  public static List<Holding> find(Warehouse warehouse) {
    Project project = warehouse.project();
    try (Bench bench = warehouse.bench("prune")) {
      TableOwnership.confirm(warehouse, bench, warning -> {});
      Map<Boolean, List<Holding>> byClaim =
          Holding.all(warehouse, bench.session()).stream()
              .collect(Collectors.partitioningBy(holding -> holding.isClaimed(project)));
      List<Holding> claimed = requireNonNull(byClaim.get(true));
      List<Holding> unclaimed = requireNonNull(byClaim.get(false));
      Set<Optional<Ref>> read =
          unclaimed.stream()
              .filter(holding -> isSourceTable(project, holding.table()))
              .map(Holding::owner)
              .collect(Collectors.toSet());
      return unclaimed.stream()
          .filter(holding -> claimed.stream().noneMatch(other -> other.isAt(holding.table())))
          .filter(holding -> !read.contains(holding.owner()))
          .toList();
    }
  }

  /** Drops them, and only then forgets their owners, so that a kill leaves no table unlisted. */
  public static void drop(Warehouse warehouse, List<Holding> holdings) {
    Set<Ref> owners =
        holdings.stream().flatMap(each -> each.owner().stream()).collect(Collectors.toSet());
    try (Bench bench = warehouse.bench("prune")) {
      holdings.forEach(holding -> bench.session().drop(holding.table()));
      bench.record(
          warehouse.states().all().keySet().stream()
              .filter(key -> owners.contains(States.ownerOf(key)))
              .map(Update::forget)
              .toList(),
          List.of());
    }
  }

  /** A removed model's table may live on as a source. */
  private static boolean isSourceTable(Project project, TableName table) {
    return project.sources().stream()
        .anyMatch(source -> source.isTable(table, project.places().home()));
  }
}
