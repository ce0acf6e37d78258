package dev.grainline.run.internal.build;

import dev.grainline.config.Key;
import dev.grainline.config.SqlSource;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.materialization.Context;
import dev.grainline.materialization.internal.input.RelationNames;
import dev.grainline.project.Project;
import dev.grainline.run.Bench;
import dev.grainline.run.Warehouse;
import dev.grainline.run.internal.report.RunRecorder;
import java.util.List;
import java.util.Optional;

/** The project's {@code on_run_start} and {@code on_run_end} statements. */
public final class RunHooks {
  private RunHooks() {}

  /**
   * Runs the statements up to the first that fails, and tells whether none did. They are written
   * for production.
   */
  public static boolean run(Warehouse warehouse, RunRecorder recorder, Key<List<SqlSource>> key) {
    Project project = warehouse.project();
    List<SqlSource> statements = project.settings().get(key);
    if (statements.isEmpty() || project.places().isEnvironment()) {
      return true;
    }
    try (Bench bench = warehouse.loggedBench(key.name())) {
      for (SqlSource statement : statements) {
        try {
          Context context = bench.context();
          String sql =
              RelationNames.render(
                  project.query(key.name(), statement.text().value()),
                  context,
                  Optional.empty(),
                  hole -> context.whole(project.node(hole.ref().orElseThrow())));
          if (!sql.isBlank()) {
            bench.session().execute(sql);
          }
        } catch (GrainlineException error) {
          if (Attempts.endsTheRun(error)) {
            throw error;
          }
          recorder.problem(statement.at() + ": " + key.name() + " failed: " + error.getMessage());
          return false;
        }
      }
    }
    return true;
  }
}
