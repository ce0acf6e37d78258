package dev.grainline.unit;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Outcome;
import dev.grainline.engine.Access;
import dev.grainline.engine.Engine;
import dev.grainline.engine.EngineException;
import dev.grainline.engine.Row;
import dev.grainline.engine.Session;
import dev.grainline.ingest.Sources;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Rows;
import dev.grainline.model.Places;
import dev.grainline.model.Ref;
import dev.grainline.model.Source;
import dev.grainline.project.Project;
import dev.grainline.project.UnitTest;
import dev.grainline.run.RunListener;
import dev.grainline.run.TestResult;
import dev.grainline.run.Warehouse;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/** Runs unit tests in a private, empty warehouse on the target's engine. */
public final class UnitTester {
  private final Project project;
  private final Clock clock;
  private final RunListener listener;

  public UnitTester(Project project, Clock clock, RunListener listener) {
    this.project = project;
    this.clock = clock;
    this.listener = listener;
  }

  /**
   * Runs the tests of the selected models; with none, no engine is opened.
   *
   * @param onStart is given what cancels them
   */
  public List<TestResult> test(Set<Ref> selected, Consumer<Runnable> onStart) {
    List<ModelNode> models =
        project.models().stream()
            .filter(model -> selected.contains(model.ref()) && !UnitTest.of(model).isEmpty())
            .toList();
    if (models.isEmpty()) {
      return List.of();
    }
    String id = "unit_" + HexFormat.of().toHexDigits(new Random().nextInt());
    Places aside = new Places(project.places().schema() + "_" + id);
    Sources sources = Warehouse.sources(project, clock);
    Map<Ref, List<Column>> glanced = new HashMap<>();
    Function<Source, List<Column>> fileColumns =
        source -> glanced.computeIfAbsent(source.ref(), unused -> sources.glance(source));
    List<TestResult> results = new ArrayList<>();
    try (Engine engine =
        project
            .target()
            .open(
                new Access(
                    Access.Mode.SCRATCH,
                    project.directory(),
                    project.zone(),
                    aside,
                    id,
                    Duration.ZERO))) {
      onStart.accept(engine::cancel);
      for (ModelNode model : models) {
        for (UnitTest test : UnitTest.of(model)) {
          long started = System.nanoTime();
          Optional<String> failure;
          try (Session session = engine.session(model.name(), statement -> {})) {
            failure = attempt(model, test, new Sandbox(project, session, fileColumns), session);
          }
          Optional<String> message =
              failure.map(
                  text ->
                      test.at()
                          + ": the unit test "
                          + test.name()
                          + " of "
                          + model.name()
                          + " failed: "
                          + text);
          message.ifPresent(text -> listener.message(RunListener.Level.ERROR, text));
          results.add(
              new TestResult(
                  model.name(),
                  test.name(),
                  failure.isPresent() ? TestResult.Status.FAILED : TestResult.Status.PASSED,
                  message.orElse(""),
                  (System.nanoTime() - started) / 1e9));
        }
      }
    }
    return results;
  }

  private Optional<String> attempt(
      ModelNode model, UnitTest test, Sandbox sandbox, Session session) {
    try {
      Rows result = sandbox.build(model, test);
      List<Column> named =
          test.expected().stream()
              .flatMap(List::stream)
              .map(cell -> result.require(cell.name(), cell.at()))
              .distinct()
              .toList();
      List<Column> compared = named.isEmpty() ? result.visible() : named;
      List<Row> actual =
          session.query(
              Sql.select(compared.stream().map(Column::sql).toList(), result.as("result")));
      return new RowMismatch(compared, new WrittenValues(session, project.zone()))
          .between(test.expected(), actual);
    } catch (EngineException error) {
      if (error.fault() == EngineException.Fault.SYSTEM) {
        throw error;
      }
      return Optional.of(
          error.getMessage().strip()
              + (error.fault() == EngineException.Fault.STATEMENT
                  ? "\n  if an input lacks a column or has another type for it, declare that column, or name it in a given row"
                  : ""));
    } catch (GrainlineException error) {
      if (error.outcome() == Outcome.CANCELLED) {
        throw error;
      }
      return Optional.of(error.getMessage());
    }
  }
}
