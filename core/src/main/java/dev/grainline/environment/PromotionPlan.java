package dev.grainline.environment;

import static java.util.stream.Collectors.joining;

import com.google.gson.JsonObject;
import dev.grainline.check.Check;
import dev.grainline.check.Finding;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.engine.Row;
import dev.grainline.engine.Session;
import dev.grainline.environment.internal.Promoted;
import dev.grainline.ingest.Sources;
import dev.grainline.ledger.Entry;
import dev.grainline.ledger.Ledger;
import dev.grainline.ledger.Loan;
import dev.grainline.ledger.NodeState;
import dev.grainline.ledger.Published;
import dev.grainline.ledger.StateJson;
import dev.grainline.ledger.States;
import dev.grainline.ledger.Trail;
import dev.grainline.ledger.internal.change.Imprint;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Node;
import dev.grainline.materialization.SourceNode;
import dev.grainline.materialization.Timing;
import dev.grainline.model.Ref;
import dev.grainline.model.SourceKeys;
import dev.grainline.plan.Availability;
import dev.grainline.plan.Edit;
import dev.grainline.plan.internal.Assumptions;
import dev.grainline.project.Project;
import dev.grainline.run.Bench;
import dev.grainline.run.Warehouse;
import dev.grainline.run.internal.build.InputChanges;
import dev.grainline.run.internal.test.Audits;
import dev.grainline.run.internal.test.TestableRows;
import dev.grainline.sql.TableName;
import dev.grainline.time.Calendar;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import java.time.LocalDateTime;
import java.util.ArrayList;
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
        project.graph().order().stream()
            .filter(last.own()::contains)
            .map(project::node)
            .filter(node -> !isIdle(node))
            .toList();
    differing.stream()
        .filter(ref -> !last.own().contains(ref) && !isUnread(ref))
        .sorted()
        .forEach(this::refuseAsEdited);
    // A promotion that was killed at its very end has moved the tables, and not yet said so here.
    if (own.stream().map(Node::ref).noneMatch(differing::contains)
        && refusals.isEmpty()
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
    Map<Ref, IntervalSet> moved =
        new LedgerAlignment(
                environment,
                bench,
                Optional.of(last),
                new EnvironmentRecord(
                    now,
                    last.unsettled(),
                    last.own(),
                    last.from(),
                    last.floors(),
                    Optional.empty()),
                false)
            .markChanges(last);
    // The environment read these sources itself, and may not have seen what production has since.
    own.stream()
        .map(Node::ref)
        .filter(Ref::isSource)
        .forEach(
            source ->
                environment
                    .states()
                    .apply(
                        environment
                            .states()
                            .changing(
                                source,
                                keepsCaptures(project.node(source))
                                    ? IntervalSet.ALL
                                    : moved.getOrDefault(source, IntervalSet.EMPTY),
                                project.zone())));
    List<Item> items = own.stream().map(this::item).toList();
    refuseIfAny();
    return items;
  }

  /**
   * Whether a source has no rows to give: no run has imported it, or it has had no files so far.
   */
  private boolean isIdle(Node node) {
    if (!(node instanceof SourceNode source)) {
      return false;
    }
    Sources here = environment.sources();
    boolean isMissing =
        here.at(project.places().production())
            .relation(source.declared(), bench.session())
            .isEmpty();
    return isUnread(source.ref())
        ? isEdited(source)
        : isMissing && here.relation(source.declared(), bench.session()).isEmpty();
  }

  private boolean isUnread(Ref ref) {
    return ref.isSource() && project.graph().children(ref).isEmpty();
  }

  private boolean isEdited(Node node) {
    return node instanceof ModelNode model
        ? Edit.of(model, environment.states()) != Edit.NONE || assumesOtherwise(model)
        : environment.sources().differs(((SourceNode) node).declared(), bench.session());
  }

  /** Whether an input now declares something else that the model's query takes over. */
  private boolean assumesOtherwise(ModelNode model) {
    Imprint imprint = environment.states().get(model.ref()).published().orElseThrow().imprint();
    return !imprint.exact().isEmpty() && !imprint.assumed().equals(Assumptions.of(model));
  }

  /** Whether production has captured versions of a mutable source, which stay as they are. */
  private boolean keepsCaptures(Node source) {
    return source.declared().settings().has(SourceKeys.UPDATED_AT)
        && bench.session().exists(project.places().production().internal("log", source.ref()));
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
    Availability availability =
        new Availability(project, environment.states(), (source, size) -> IntervalSet.ALL);
    for (Node node : own) {
      NodeState state = environment.states().get(node.ref());
      boolean isUntested =
          !node.checks().isEmpty()
              && (!state.tests().equals(Audits.fingerprint(node))
                  || (node.calendar().isEmpty() && !state.stale().isEmpty()));
      if (!state.failed().isEmpty() || isUntested || failsLate(node, availability)) {
        refusals.add(
            name(node.ref())
                + " has failed there, or a test of it has not passed; put that right, and: "
                + run());
      }
    }
  }

  /** The tests that wait for what is downstream hold nothing back, so no state tells of them. */
  private boolean failsLate(Node node, Availability availability) {
    States states = environment.states();
    for (Check check : node.lateChecks()) {
      IntervalSet times = TestableRows.times(node, check, states, availability);
      if (!times.isEmpty()
          && Audits.published(bench, node, states.get(node.ref()), List.of(check), times).stream()
              .anyMatch(Finding::blocks)) {
        return true;
      }
    }
    return false;
  }

  /** Whether production has partitions that an earlier definition built, and that are to stay. */
  private boolean keepsOlderHistory(ModelNode model, NodeState theirs) {
    Edit edit = Edit.of(model, production);
    if (edit != Edit.NONE || !Edit.goesForward(model)) {
      return edit == Edit.FORWARD || edit == Edit.UNKEEPABLE;
    }
    String definition = theirs.published().orElseThrow().definition();
    Ledger ledger =
        new Ledger(bench.session(), project.places().production(), "", environment.clock(), false);
    IntervalSet current = IntervalSet.EMPTY;
    for (Entry.Recorded publish :
        ledger.entries(bench.session(), Entry.PUBLISH, Optional.of(model.ref()))) {
      JsonObject body = publish.entry().body();
      IntervalSet ranges = StateJson.intervals(body.get("ranges"));
      current =
          body.get("definition").getAsString().equals(definition) && !body.has("restored")
              ? current.union(ranges)
              : current.minus(ranges);
    }
    return !current.covers(theirs.built().minus(theirs.expired()));
  }

  private void refuseToLoseFiles(SourceNode source) {
    Sources here = environment.sources();
    here
        .at(project.places().production())
        .filesLostTo(here, source.declared(), bench.session())
        .stream()
        .findFirst()
        .ifPresent(
            file ->
                refusals.add(
                    "production has the rows of %s in %s, and the environment has not; import that file with: %s, or if it is gone, apply this change with: grainline run"
                        .formatted(file, source.ref(), run())));
  }

  private Item item(Node node) {
    NodeState built = environment.states().get(node.ref());
    if (!(node instanceof ModelNode model)) {
      refuseToLoseFiles((SourceNode) node);
      return new Item(node, built, built, Optional.empty());
    }
    NodeState theirs = production.get(model.ref());
    if (keepsOlderHistory(model, theirs)) {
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
                .minus(
                    model.isPartial() ? IntervalSet.EMPTY : Availability.open(model, theirs.open()))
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
    LocalDateTime start =
        project.models().stream()
            .filter(model -> model.calendar().isPresent())
            .map(model -> model.timing().span().start())
            .reduce(project.start(), Interval::earlier);
    return run() + " --from " + start.toLocalDate();
  }

  private static String name(Ref ref) {
    return ref.isSource() ? ref.toString() : ref.name();
  }
}
