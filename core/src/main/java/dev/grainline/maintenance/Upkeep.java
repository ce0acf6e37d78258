package dev.grainline.maintenance;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.engine.Session;
import dev.grainline.engine.Storage;
import dev.grainline.environment.Environment;
import dev.grainline.maintenance.internal.Tags;
import dev.grainline.model.Ref;
import dev.grainline.run.Bench;
import dev.grainline.run.Warehouse;
import dev.grainline.run.internal.table.TableOwnership;
import dev.grainline.sql.TableName;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;

/** Compacts the tables that Grainline writes, and gives back the space of what was deleted. */
public final class Upkeep {
  private Upkeep() {}

  /**
   * Compacts the tables of these models and sources, and with all of them the ledger too. An engine
   * that keeps no versions has no files by table, and nothing is done.
   *
   * @param keep how old a version must be to expire
   * @param done hears of each table when it is finished
   */
  public static void compact(
      Warehouse warehouse,
      Set<Ref> selected,
      Duration keep,
      BiConsumer<TableName, Storage.Compaction> done) {
    try (Bench bench = warehouse.bench("maintain")) {
      Storage storage = bench.session().storage();
      if (!storage.keepsVersions()) {
        return;
      }
      TableOwnership.confirm(warehouse, bench, warning -> {});
      Map<String, List<Tags.Pin>> tags = Tags.all(warehouse.ledger());
      boolean isAll = selected.containsAll(warehouse.project().graph().order());
      for (Holding holding : Holding.all(warehouse, bench.session())) {
        if ((isAll || holding.owner().filter(selected::contains).isPresent())
            && holding.role() != Holding.Role.VIEW) {
          done.accept(
              holding.table(),
              storage.compact(
                  holding.table(),
                  keep,
                  holding
                      .owner()
                      .map(owner -> Tags.versions(tags, warehouse.states().identity(owner)))
                      .orElse(Set.of())));
        }
      }
    }
  }

  /** Gives back the space of deleted rows, and tells the warehouse's sizes. */
  public static Optional<Storage.Sizes> reclaim(Warehouse warehouse) {
    try (Bench bench = warehouse.bench("maintain")) {
      Session session = bench.session();
      return session
          .storage()
          .reclaim(
              () ->
                  Holding.all(warehouse, session).stream()
                      .filter(holding -> holding.role() != Holding.Role.VIEW)
                      .map(Holding::table)
                      .toList());
    }
  }

  /** The tables that removed models and sources have left. */
  public static List<Holding> prunable(Warehouse warehouse) {
    return Pruning.find(warehouse);
  }

  /** Drops some of the {@link #prunable} tables. */
  public static void prune(Warehouse warehouse, List<Holding> holdings) {
    Pruning.drop(warehouse, holdings);
  }

  /** Drops the environment that the warehouse is open on. */
  public static void dropEnvironment(Warehouse warehouse) {
    if (!warehouse.project().places().isEnvironment()) {
      throw GrainlineException.invalid("production is no environment: name the one to drop");
    }
    Environment.drop(warehouse);
  }
}
