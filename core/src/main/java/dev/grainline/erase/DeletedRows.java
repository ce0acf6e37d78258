package dev.grainline.erase;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Outcome;
import dev.grainline.engine.Storage;
import dev.grainline.maintenance.Holding;
import dev.grainline.maintenance.Upkeep;
import dev.grainline.model.Ref;
import dev.grainline.project.Project;
import dev.grainline.run.Bench;
import dev.grainline.run.Warehouse;
import dev.grainline.sql.TableName;
import java.time.Duration;
import java.util.Set;
import java.util.function.Consumer;

/** Frees the storage that may still hold erased rows, as far as that costs no version. */
final class DeletedRows {
  /** Younger files may be those of a write that is under way. */
  private static final Duration ORPHAN_AGE = Duration.ofDays(1);

  private DeletedRows() {}

  /** Removes orphan files; in an environment, which has no rollback, its snapshots too. */
  static void removeFiles(Warehouse warehouse, Set<Ref> affected, Consumer<String> notes) {
    Project project = warehouse.project();
    try (Bench bench = warehouse.bench("erase")) {
      Storage storage = bench.session().storage();
      if (!storage.keepsVersions()) {
        return;
      }
      boolean isEnvironment = project.places().isEnvironment();
      for (Holding holding : Holding.all(warehouse, bench.session())) {
        TableName table = holding.table();
        if (holding
            .owner()
            .filter(owner -> isEnvironment || affected.contains(owner) || !project.has(owner))
            .isEmpty()) {
          continue;
        }
        if (isEnvironment) {
          attempt(
              () -> storage.compact(table, Duration.ZERO),
              "earlier snapshots of " + table + "; once this is put right, erase again",
              notes);
        } else {
          attempt(
              () -> storage.removeOrphans(table, ORPHAN_AGE),
              "orphan files of "
                  + table
                  + "; once this is put right, run grainline maintain --keep 0",
              notes);
        }
      }
    }
  }

  /** Rewrites a warehouse that is one file. */
  static void reclaim(Warehouse warehouse, Consumer<String> notes) {
    attempt(
        () -> Upkeep.reclaim(warehouse),
        "unused blocks of the warehouse's file; once this is put right, run grainline maintain",
        notes);
  }

  private static void attempt(Runnable work, String remaining, Consumer<String> notes) {
    try {
      work.run();
    } catch (GrainlineException error) {
      if (error.outcome() != Outcome.FAILED) {
        throw error;
      }
      notes.accept(remaining + ": " + error.getMessage());
    }
  }
}
