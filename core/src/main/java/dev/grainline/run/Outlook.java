package dev.grainline.run;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.ingest.Preview;
import dev.grainline.ledger.NodeState;
import dev.grainline.ledger.States;
import dev.grainline.ledger.Update;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.SourceNode;
import dev.grainline.model.Ref;
import dev.grainline.plan.Demand;
import dev.grainline.plan.Edit;
import dev.grainline.plan.Forecast;
import dev.grainline.plan.Request;
import dev.grainline.plan.Status;
import dev.grainline.plan.Step;
import dev.grainline.plan.Undecided;
import dev.grainline.plan.Work;
import dev.grainline.plan.internal.Imprints;
import dev.grainline.project.Project;
import dev.grainline.run.internal.build.Attempts;
import dev.grainline.run.internal.compare.WarehouseColumns;
import dev.grainline.run.internal.report.FailureMessages;
import dev.grainline.run.internal.session.SourceSensors;
import dev.grainline.run.internal.table.HousekeepingPlan;
import dev.grainline.run.internal.table.MissingTables;
import dev.grainline.run.internal.table.TableOwnership;
import dev.grainline.run.internal.table.ZoneChange;
import dev.grainline.time.Calendar;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import dev.grainline.time.PartitionSize;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a run would do, and where each model stands. Making it changes nothing.
 *
 * @param statuses of the models that the request involves, in build order
 * @param problems why sources could not be imported; they are taken as they were last imported
 */
public record Outlook(List<Step> steps, List<Status> statuses, List<String> problems) {
  /** Its steps are what the run would build or drop. */
  public static Outlook of(Warehouse warehouse, Request request) {
    return of(warehouse, request, false);
  }

  /**
   * The same, with more steps at the end: moves, tests, failures for want of a parent, and blocked
   * models. A source that cannot be imported blocks its readers, as in a run.
   */
  public static Outlook inFull(Warehouse warehouse, Request request) {
    return of(warehouse, request, true);
  }

  private static Outlook of(Warehouse warehouse, Request request, boolean isFull) {
    Project project = warehouse.project();
    States states = warehouse.states().copy();
    try (Bench bench = warehouse.bench("plan")) {
      states.apply(TableOwnership.preview(warehouse, bench));
      states.apply(Edit.renames(project, states));
      MissingTables dropped = MissingTables.find(project, states, bench);
      states.apply(dropped.updates());
      states.apply(ZoneChange.foresee(warehouse, states, bench));
      WarehouseColumns stored = new WarehouseColumns(states, bench);
      states.apply(new Imprints(project, states, stored).ofAll());
      Demand demand = new Demand(project, request, states);
      Map<Ref, String> problems = new LinkedHashMap<>();
      Map<Ref, Preview> previews = new HashMap<>();
      Function<SourceNode, Preview> preview =
          source ->
              previews.computeIfAbsent(
                  source.ref(), unused -> preview(warehouse, bench, source, problems));
      Function<States, Forecast> forecaster =
          ledger ->
              new Forecast(
                  project,
                  ledger,
                  demand,
                  source -> preview.apply(source).changed(),
                  source -> isFull && problems.containsKey(source.ref()),
                  source ->
                      isFull
                          && preview.apply(source).changed().isEmpty()
                          && warehouse
                              .sources()
                              .relation(source.declared(), bench.session())
                              .isEmpty(),
                  stored,
                  (source, size) ->
                      preview
                          .apply(source)
                          .ready(
                              size,
                              SourceSensors.sql(bench, project, source, size),
                              () -> Undecided.of(project, demand, states, source.ref())),
                  warehouse.now());
      Forecast forecast = forecaster.apply(states);
      Map<Ref, IntervalSet> planned = new HashMap<>();
      forecast
          .steps()
          .forEach(step -> planned.merge(step.model(), step.ranges(), IntervalSet::union));
      List<Status> statuses =
          project.models().stream()
              .filter(model -> request.models().contains(model.ref()))
              .map(
                  model ->
                      status(
                          warehouse,
                          model,
                          states,
                          planned.getOrDefault(model.ref(), IntervalSet.EMPTY),
                          forecast.work(model.ref())))
              .toList();
      Set<Ref> gone =
          dropped.updates().stream()
              .map(Update::ref)
              .filter(ref -> states.get(ref).published().isEmpty())
              .collect(Collectors.toSet());
      List<Step> steps = new ArrayList<>(steps(forecast, dropped, gone));
      if (isFull) {
        steps = withRefusals(warehouse, states, bench, steps);
        steps.addAll(
            new HousekeepingPlan(project, states, demand, forecast, gone).steps(forecaster));
      }
      return new Outlook(List.copyOf(steps), statuses, List.copyOf(problems.values()));
    }
  }

  /** A model whose table is another ledger's builds nothing, and fails. */
  private static List<Step> withRefusals(
      Warehouse warehouse, States states, Bench bench, List<Step> planned) {
    Set<Ref> built = planned.stream().map(Step::model).collect(Collectors.toSet());
    List<Step> steps = new ArrayList<>(planned);
    for (ModelNode model : warehouse.project().models()) {
      if (built.contains(model.ref())) {
        TableOwnership.foresee(warehouse, states, bench, model)
            .ifPresent(
                why -> {
                  steps.removeIf(step -> step.model().equals(model.ref()));
                  steps.add(
                      new Step(
                          model.ref(), model.calendar(), IntervalSet.EMPTY, 0, "fails: " + why));
                });
      }
    }
    return steps;
  }

  /** To the forecast, a model whose table was dropped is a new one. */
  private static List<Step> steps(Forecast forecast, MissingTables dropped, Set<Ref> gone) {
    return Stream.concat(
            dropped.views().stream()
                .map(
                    model ->
                        new Step(
                            model.ref(),
                            model.calendar(),
                            IntervalSet.EMPTY,
                            0,
                            "its view was dropped")),
            forecast.steps().stream()
                .map(
                    step ->
                        gone.contains(step.model()) && step.partitions() > 0
                            ? new Step(
                                step.model(),
                                step.calendar(),
                                step.ranges(),
                                step.partitions(),
                                "its table was dropped")
                            : step))
        .toList();
  }

  private static Preview preview(
      Warehouse warehouse, Bench bench, SourceNode source, Map<Ref, String> problems) {
    try {
      return warehouse.sources().preview(source.declared(), bench.session());
    } catch (GrainlineException error) {
      if (Attempts.endsTheRun(error)) {
        throw error;
      }
      problems.put(source.ref(), error.getMessage());
    }
    return new Preview() {
      @Override
      public IntervalSet changed() {
        return IntervalSet.EMPTY;
      }

      @Override
      public IntervalSet ready(PartitionSize size, Function<Interval, String> readySql) {
        return warehouse.sources().relation(source.declared(), bench.session()).isEmpty()
            ? IntervalSet.EMPTY
            : warehouse.sources().ready(source.declared(), size, bench.session(), readySql);
      }
    };
  }

  private static Status status(
      Warehouse warehouse,
      ModelNode model,
      States states,
      IntervalSet planned,
      Optional<Work> work) {
    NodeState state = states.get(model.ref());
    Optional<Calendar> calendar = model.calendar();
    IntervalSet universe =
        IntervalSet.of(calendar.isPresent() ? model.timing().span() : Interval.ALL);
    UnaryOperator<IntervalSet> whole =
        times ->
            calendar
                .map(each -> each.cover(times).intersect(universe))
                .orElse(times.isEmpty() ? times : IntervalSet.ALL);
    boolean isAlike =
        state
            .published()
            .filter(published -> published.hasPartitions() == calendar.isPresent())
            .isPresent();
    IntervalSet built = isAlike ? whole.apply(state.built()) : IntervalSet.EMPTY;
    IntervalSet failed =
        whole.apply(state.failed().union(states.get(States.rebuildOf(model.ref())).failed()));
    IntervalSet expired = whole.apply(state.expired());
    IntervalSet outdated =
        Edit.of(model, states) == Edit.REBUILD
            ? universe
            : planned.union(whole.apply(state.stale()));
    IntervalSet stale = built.intersect(outdated).minus(failed).minus(expired);
    IntervalSet missing = (calendar.isPresent() ? planned : universe).minus(built).minus(failed);
    Optional<String> waitingFor =
        work.flatMap(each -> each.obstacles().stream().findFirst())
            .map(obstacle -> FailureMessages.of(obstacle, calendar.orElseThrow(), warehouse));
    return new Status(
        model.ref(),
        calendar,
        built.minus(stale).minus(failed).minus(expired),
        missing,
        stale,
        failed,
        expired,
        waitingFor);
  }
}
