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
import dev.grainline.run.internal.session.HookStatements;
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
    SqlSource current = statements.get(0);
    try (Bench bench = warehouse.loggedBench(key.name())) {
      HookStatements hooks = new HookStatements(bench.session());
      for (SqlSource statement : statements) {
        current = statement;
        Context context = bench.context();
        hooks.execute(
            statement.at(),
            () ->
                RelationNames.render(
                    project.query(key.name(), statement.text().value()),
                    context,
                    Optional.empty(),
                    hole -> context.whole(project.node(hole.ref().orElseThrow()))));
      }
      hooks.finish();
    } catch (GrainlineException error) {
      if (Attempts.endsTheRun(error)) {
        throw error;
      }
      recorder.problem(current.at() + ": " + key.name() + " failed: " + error.getMessage());
      return false;
    }
    return true;
  }
}
