package dev.grainline.run.internal.session;

import dev.grainline.engine.TimeSql;
import dev.grainline.materialization.Context;
import dev.grainline.materialization.SourceNode;
import dev.grainline.materialization.internal.input.RelationNames;
import dev.grainline.model.Ref;
import dev.grainline.plan.Demand;
import dev.grainline.plan.Sensors;
import dev.grainline.plan.Undecided;
import dev.grainline.project.Project;
import dev.grainline.run.Bench;
import dev.grainline.run.Warehouse;
import dev.grainline.template.Template;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import dev.grainline.time.PartitionSize;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Asks each source's sensor once. */
public final class SourceSensors implements Sensors {
  private final Warehouse warehouse;
  private final Map<String, IntervalSet> answers = new ConcurrentHashMap<>();

  private final Function<Ref, IntervalSet> among;

  public SourceSensors(Warehouse warehouse) {
    this.warehouse = warehouse;
    this.among = source -> IntervalSet.ALL;
  }

  /** A query is asked only about the windows that matter to a request; the others are not ready. */
  public SourceSensors(Warehouse warehouse, Demand demand) {
    this.warehouse = warehouse;
    this.among = source -> Undecided.of(warehouse.project(), demand, warehouse.states(), source);
  }

  @Override
  public IntervalSet ready(SourceNode source, PartitionSize size) {
    return answers.computeIfAbsent(
        source.name() + " " + size,
        unused -> {
          try (Bench bench = warehouse.bench(source.ref().toString())) {
            // A sample is ready when all of the source is, which a query may tell by counting.
            bench.readUnsampled();
            return warehouse
                .sources()
                .ready(
                    source.declared(),
                    size,
                    bench.session(),
                    sql(bench, warehouse.project(), source, size),
                    () -> among.apply(source.ref()));
          }
        });
  }

  /** Renders the sensor's SQL for a window, to which timed relations are cut. */
  public static Function<Interval, String> sql(
      Bench bench, Project project, SourceNode source, PartitionSize size) {
    Context context = bench.context();
    Optional<Template> sql = project.readySql(source);
    return window ->
        RelationNames.render(
            sql.orElseThrow(),
            context,
            Optional.of(source.name()),
            hole ->
                switch (hole.kind()) {
                  case DS -> context.time().ds(window.start(), size);
                  case NEXT_DS ->
                      context.time().boundary(window.end(), TimeSql.dsColumn(size).type());
                  default -> context.cut(hole.ref().map(project::node).orElse(source), window);
                });
  }
}
