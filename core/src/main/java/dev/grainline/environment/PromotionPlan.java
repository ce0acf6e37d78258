package dev.grainline.environment;

import static java.util.stream.Collectors.joining;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.engine.Row;
import dev.grainline.engine.Session;
import dev.grainline.environment.internal.Promoted;
import dev.grainline.ingest.Sources;
import dev.grainline.ledger.Entry;
import dev.grainline.ledger.Loan;
import dev.grainline.ledger.NodeState;
import dev.grainline.ledger.Published;
import dev.grainline.ledger.States;
import dev.grainline.ledger.Trail;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Node;
import dev.grainline.materialization.SourceNode;
import dev.grainline.materialization.Timing;
import dev.grainline.model.Ref;
import dev.grainline.plan.Availability;
import dev.grainline.plan.Edit;
import dev.grainline.project.Project;
import dev.grainline.run.Bench;
import dev.grainline.run.Warehouse;
import dev.grainline.run.internal.build.InputChanges;
import dev.grainline.run.internal.test.Audits;
import dev.grainline.sql.TableName;
import dev.grainline.time.Calendar;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Decides what production takes from an environment, or refuses. It changes nothing. */
final class PromotionPlan {
  /**
   * One source or model to promote.
   *
   * @param built as the environment has it
   * @param arriving what production will know of its partitions and tests
   * @param from where the environment's partitions start, if production keeps its earlier ones
   */
  record Item(Node node, NodeState built, NodeState arriving, Optional<LocalDateTime> from) {
    Promoted report() {
      IntervalSet stale = arriving.stale();
      return new Promoted(
          node.ref(),
          node.calendar()
              .map(calendar -> calendar.count(built.built().minus(built.expired())))
              .orElse(1L),
          stale.isEmpty() || node.ref().isSource()
              ? ""
              : node.calendar()
                  .filter(unused -> !stale.overlaps(IntervalSet.UNDATED))
                  .map(calendar -> calendar.describe(calendar.cover(stale)))
                  .orElse("all"));
    }
  }

  private final Warehouse environment;
  private final Project project;
  private final Bench bench;
  private final States production;
  private final EnvironmentRecord last;
  private final List<String> refusals = new ArrayList<>();

  private PromotionPlan(Warehouse environment, Bench bench) {
    this.environment = environment;
    this.project = environment.project();
    this.bench = bench;
    this.production = Environment.production(environment, bench.session());
    this.last =
        EnvironmentRecord.last(environment.ledger(), bench.session())
            .orElseThrow(() -> Environment.missing(project));
  }

  /** The sources and models, in build order; none if production has them all already. */
  static List<Item> of(Warehouse environment) {
    Environment.view(environment);
    try (Bench bench = environment.bench("promote")) {
      return new PromotionPlan(environment, bench).items();
    }
  }

  private List<Item> items() {
    last.sample()
        .ifPresent(
            sample ->
                refusals.add(
                    "it is a sample, "
                        + sample
                        + "; build all of it with: "
                        + run()
                        + " --sample "
                        + sample.entity()
                        + "=100%"));
    refuseIfAny();
    Sources sources = environment.sources().at(project.places().production());
    Set<Ref> differing =
        OwnedNodes.of(
                project,
                production,
                source -> sources.differs(source, bench.session()),
                Optional.empty())
            .own();
    List<Node> own =
        project.graph().order().stream().filter(last.own()::contains).map(project::node).toList();
    differing.stream()
        .filter(ref -> !last.own().contains(ref))
        .sorted()
        .forEach(this::refuseAsEdited);
    // A promotion that was killed at its very end has moved the tables, and not yet said so here.
    if (differing.isEmpty()
        && own.stream().noneMatch(node -> isEdited(node) || isUnfinished(node))) {
      return List.of();
    }
    own.stream()
        .filter(node -> isEdited(node) || isGone(node))
        .map(Node::ref)
        .forEach(this::refuseAsEdited);
    refuseIfAny();
    refuseUntested(own);
    refuseIfAny();

    Trail.Position now = Trail.end(bench.session(), project.places().production());
    environment.states().borrow(new Loan(Map.of(), last.floors(), Map.of()));
    new LedgerAlignment(
            environment,
            bench,
            Optional.of(last),
            new EnvironmentRecord(
                now, last.unsettled(), last.own(), last.from(), last.floors(), Optional.empty()),
            false)
        .markChanges(last);
    List<Item> items = own.stream().map(this::item).toList();
    refuseIfAny();
    return items;
  }

  private boolean isEdited(Node node) {
    return node instanceof ModelNode model
        ? Edit.of(model, environment.states()) != Edit.NONE
        : environment.sources().differs(((SourceNode) node).declared(), bench.session());
  }

  /** Without transactions, a kill leaves the later models stale in production, and here whole. */
  private boolean isUnfinished(Node node) {
    return !node.ref().isSource() && !production.get(node.ref()).stale().isEmpty() && !isGone(node);
  }

  private boolean isGone(Node node) {
    return environment
        .states()
        .get(node.ref())
        .published()
        .filter(table -> !bench.session().exists(table.storage()))
        .isPresent();
  }

  private void refuseAsEdited(Ref ref) {
    refusals.add(name(ref) + " is not built there as its files now define it; first: " + run());
  }

  private void refuseUntested(List<Node> own) {
    Map<Ref, Boolean> hasFailed = new HashMap<>();
    for (Entry.Recorded tests :
        environment.ledger().entries(bench.session(), Entry.TESTS, Optional.empty())) {
      hasFailed.put(
          tests.entry().node(),
          tests.entry().body().getAsJsonArray("tests").asList().stream()
              .anyMatch(
                  test -> test.getAsJsonObject().get("status").getAsString().equals("failed")));
    }
    for (Node node : own) {
      NodeState state = environment.states().get(node.ref());
      boolean isUntested =
          !node.checks().isEmpty()
              && (!state.tests().equals(Audits.fingerprint(node))
                  || (node.calendar().isEmpty() && !state.stale().isEmpty()));
      if (!state.failed().isEmpty()
          || isUntested
          || (!node.lateChecks().isEmpty() && hasFailed.getOrDefault(node.ref(), true))) {
        refusals.add(
            name(node.ref())
                + " has failed there, or a test of it has not passed; put that right, and: "
                + run());
      }
    }
  }

  private Item item(Node node) {
    NodeState built = environment.states().get(node.ref());
    if (!(node instanceof ModelNode model)) {
      return new Item(node, built, built, Optional.empty());
    }
    NodeState theirs = production.get(model.ref());
    if (Edit.goesForward(model)
        && theirs
            .published()
            .filter(table -> table.hasPartitions() && !table.definition().isEmpty())
            .isPresent()
        && !theirs.built().isEmpty()) {
      refusals.add(
          model.name()
              + " keeps its history (on_change: forward), which the environment computed anew; apply this change with: grainline run");
    }
    if (model.calendar().isEmpty()) {
      if (model.timing().form() == Timing.Form.TABLE
          && ModelStarts.readsRecentOnly(environment, model.ref())) {
        refusals.add(
            model.name()
                + " has read only the partitions since --from; build the rest with: "
                + runFromStart());
      }
      return new Item(node, built, built, Optional.empty());
    }
    Calendar calendar = model.calendar().get();
    IntervalSet had =
        calendar.within(
            theirs
                .built()
                .minus(theirs.expired())
                .minus(Availability.open(model, theirs.open()))
                .intersect(model.timing().span()));
    had = theirs.published().filter(Published::hasPartitions).isPresent() ? had : IntervalSet.EMPTY;
    NodeState arriving = observesOtherwise(model) ? built.staleAt(built.built()) : built;
    Optional<LocalDateTime> floor = Optional.ofNullable(last.floors().get(model.ref()));
    Optional<LocalDateTime> kept =
        floor.filter(
            unused ->
                Edit.of(model, production) == Edit.NONE
                    && theirs
                        .published()
                        .orElseThrow()
                        .shape()
                        .equals(built.published().orElseThrow().shape()));
    if (kept.isPresent()) {
      Interval earlier = Interval.until(kept.get());
      arriving =
          arriving
              .touched(theirs.built().intersect(earlier))
              .expiredAt(theirs.expired().intersect(earlier))
              .staleAt(model.recipe().isSequential() ? built.built() : IntervalSet.EMPTY);
    }
    IntervalSet lacking = had.minus(arriving.built());
    if (!lacking.isEmpty()) {
      boolean isEarlier = floor.filter(lacking.start()::isBefore).isPresent();
      refusals.add(
          "production has "
              + calendar.describe(lacking)
              + " of "
              + model.name()
              + ", and the environment has not; build the rest with: "
              + (isEarlier ? runFromStart() : run()));
    }
    return new Item(node, built, arriving, kept.filter(unused -> !model.timing().keepsVersions()));
  }

  /** Production's observations stay, so rows that were built from others must be built again. */
  private boolean observesOtherwise(ModelNode model) {
    Session session = bench.session();
    TableName theirs =
        project
            .places()
            .production()
            .internal(InputChanges.OBSERVATIONS, production.identity(model.ref()));
    return model.observed().isPresent()
        && session.exists(theirs)
        && !digest(theirs).equals(digest(bench.internal(InputChanges.OBSERVATIONS, model.ref())));
  }

  private Optional<List<Row>> digest(TableName table) {
    Session session = bench.session();
    return session
        .columns(table)
        .map(
            columns ->
                session.query(
                    "SELECT "
                        + session.dialect().digestOfValues(columns)
                        + " FROM "
                        + table.sql()));
  }

  private void refuseIfAny() {
    if (!refusals.isEmpty()) {
      throw GrainlineException.invalid(
          "cannot promote "
              + project.places().environmentName()
              + ", and nothing was changed:"
              + refusals.stream().map(each -> "\n  " + each).collect(joining()));
    }
  }

  private String run() {
    return "grainline run --env " + project.places().environmentName();
  }

  private String runFromStart() {
    return run() + " --from " + project.start().toLocalDate();
  }

  private static String name(Ref ref) {
    return ref.isSource() ? ref.toString() : ref.name();
  }
}
