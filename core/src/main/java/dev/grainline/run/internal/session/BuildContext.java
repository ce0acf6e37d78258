package dev.grainline.run.internal.session;

import com.google.gson.JsonObject;
import dev.grainline.check.Check;
import dev.grainline.check.Finding;
import dev.grainline.ledger.Entry;
import dev.grainline.ledger.NodeState;
import dev.grainline.ledger.States;
import dev.grainline.ledger.Update;
import dev.grainline.materialization.Edge;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Node;
import dev.grainline.model.Ref;
import dev.grainline.plan.Availability;
import dev.grainline.plan.Planner;
import dev.grainline.project.Project;
import dev.grainline.run.Bench;
import dev.grainline.run.RunListener;
import dev.grainline.run.Warehouse;
import dev.grainline.run.internal.report.RunRecorder;
import dev.grainline.run.internal.test.Audits;
import dev.grainline.time.IntervalSet;
import java.util.List;
import java.util.Optional;

/** What the work on one source, or one unit of models, is done with. */
public record BuildContext(
    Warehouse warehouse,
    RunRecorder recorder,
    Availability availability,
    Planner planner,
    Bench bench) {
  public Project project() {
    return warehouse.project();
  }

  public States states() {
    return warehouse.states();
  }

  public NodeState state(Node node) {
    return states().get(node.ref());
  }

  /** See {@link Bench#hold}. */
  public void hold(List<? extends Node> nodes) {
    bench.hold(nodes.stream().map(Node::ref).toList());
  }

  /** A failure is true of the run that met it: whatever is attempted again starts with none. */
  public void forgetFailures(Ref key) {
    if (!states().get(key).failed().isEmpty()) {
      bench.record(new Update(key, state -> state.withFailed(IntervalSet.EMPTY)));
    }
  }

  public void markFailed(Ref key, IntervalSet times) {
    if (!times.isEmpty()) {
      Ref owner =
          project().has(key)
              ? key
              : project().models().stream()
                  .map(Node::ref)
                  .filter(model -> States.rebuildOf(model).equals(key))
                  .findFirst()
                  .orElse(key);
      JsonObject body = new JsonObject();
      body.addProperty(
          "reason", recorder.reason(owner).orElse("another model of its publish_group failed"));
      bench.record(
          List.of(new Update(key, state -> state.withFailed(state.failed().union(times)))),
          List.of(new Entry(Entry.FAILURE, owner, body)));
    }
  }

  /** Notes a failure that belongs to no partition; a partitioned model bears it on its next. */
  public void markFailed(Node node) {
    IntervalSet unbuilt = IntervalSet.of(node.timing().span()).minus(state(node).built());
    markFailed(
        node.ref(),
        node.calendar()
            .map(
                calendar ->
                    unbuilt.isEmpty()
                        ? unbuilt
                        : IntervalSet.of(calendar.partitionAt(unbuilt.start())))
            .orElse(IntervalSet.ALL));
  }

  /** Names the columns of its input that a model leaves out for their underscores. */
  public void warnOfWithheld(ModelNode model) {
    List<String> names = model.recipe().withheld(bench.context(), model.firstPartition());
    if (!names.isEmpty()) {
      recorder.say(
          RunListener.Level.WARNING,
          "%s leaves out %s: names that start with two underscores are Grainline's own\n  to keep a column, give it another name in select or in the SQL"
              .formatted(model.name(), String.join(", ", names)));
    }
  }

  /** Tests published rows, and tells whether they pass. What fails is kept from its readers. */
  public boolean audit(Node node, IntervalSet times) {
    List<Finding> findings =
        times.isEmpty()
            ? List.of()
            : Audits.published(bench, node, state(node), node.checks(), times);
    IntervalSet bad = recorder.judge(node, findings);
    bench.record(
        List.of(), times.isEmpty() ? List.of() : Audits.entry(bench, node, times, findings));
    markFailed(node.ref(), bad.isEmpty() ? bad : narrowed(node, findings).orElse(bad));
    return bad.isEmpty();
  }

  /** Wrong rows of a timed source hold back only what reads their times. */
  private Optional<IntervalSet> narrowed(Node node, List<Finding> findings) {
    List<Check> failed = findings.stream().filter(Finding::blocks).map(Finding::check).toList();
    return node.ref().isSource()
            && node.timing().isTimed()
            && failed.stream().allMatch(Check::isRowLevel)
            && isReadByTime(node.ref())
        ? Optional.of(Audits.failingTimes(bench, node, failed))
        : Optional.empty();
  }

  /**
   * Whether each reader, also through views, is held back by trouble at the times that it reads.
   */
  private boolean isReadByTime(Ref input) {
    return project().graph().children(input).stream()
        .map(project()::node)
        .allMatch(
            reader -> {
              boolean byTime =
                  reader.edges().stream()
                      .filter(edge -> edge.input().equals(input))
                      .allMatch(
                          edge ->
                              edge.mode() == Edge.Mode.WINDOW || edge.mode() == Edge.Mode.TESTED);
              return switch (reader.timing().form()) {
                case TABLE -> true;
                case VIEW ->
                    project().graph().children(reader.ref()).isEmpty()
                        || (byTime && isReadByTime(reader.ref()));
                default -> byTime;
              };
            });
  }

  /**
   * Tests a source or a view, whose rows are there before they can be tested, where they changed;
   * or all of them, if the tests did.
   */
  public void auditInPlace(Node node) {
    NodeState state = state(node);
    String tests = Audits.fingerprint(node);
    boolean hasSameTests = state.tests().equals(tests);
    if ((!hasSameTests || !state.stale().isEmpty())
        && audit(node, hasSameTests ? state.stale() : IntervalSet.ALL)) {
      bench.record(
          new Update(node.ref(), current -> current.settled(IntervalSet.ALL).withTests(tests)));
    }
  }
}
