package dev.grainline.run.internal.build;

import static java.util.Objects.requireNonNull;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.engine.Publication;
import dev.grainline.engine.Session;
import dev.grainline.engine.TimeSql;
import dev.grainline.engine.Write;
import dev.grainline.ledger.Loan;
import dev.grainline.materialization.Context;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Rows;
import dev.grainline.materialization.Versions;
import dev.grainline.run.internal.publish.Destination;
import dev.grainline.run.internal.session.BuildContext;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.TableName;
import dev.grainline.time.Calendar;
import dev.grainline.time.Interval;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Gives a model that an environment builds from some partition on its state up to there. */
final class EnvironmentSeeds {
  private EnvironmentSeeds() {}

  /** Copies production's rows, if the work begins where the environment's partitions do. */
  static void plant(BuildContext build, Destination to, Rows shape, LocalDateTime start) {
    ModelNode model = to.model();
    Session session = build.bench().session();
    TableName seed = requireNonNull(build.states().loan().seeds().get(model.ref()));
    List<Column> columns = session.columns(to.storage()).orElseThrow();
    if (!session.columns(seed).map(Set::copyOf).equals(Optional.of(Set.copyOf(columns)))) {
      throw GrainlineException.failed(
          model.declared().origin(),
          model.name() + " cannot be seeded from production, where it has other columns",
          "build all of it, with --from "
              + model.calendar().orElseThrow().name(model.timing().span().start()));
    }
    Context context = build.bench().context();
    Write.Scope scope;
    String rows;
    if (model.timing().keepsVersions()) {
      scope = new Write.Whole();
      rows = Versions.knownAt(context, seed.sql(), columns, start);
    } else {
      Calendar calendar = model.calendar().orElseThrow();
      Interval needed =
          model.recipe().isEntityHistory() && !model.recipe().hasStateAsOf()
              ? Interval.until(start)
              : calendar.partitionAt(start.minusSeconds(1));
      scope = to.scope(context.time(), columns, needed);
      rows =
          Sql.select(columns.stream().map(Column::sql).toList(), seed.sql())
              + Sql.where(context.time().within(TimeSql.dsColumn(calendar.size()), needed));
    }
    try (Publication publication = session.begin()) {
      publication.stage(new Write(to.storage(), columns, to.layout(shape), scope, List.of(rows)));
      publication.publish();
      publication.commit();
    }
  }

  static boolean isDue(BuildContext build, ModelNode model, LocalDateTime start) {
    Loan loan = build.states().loan();
    return loan.seeds().containsKey(model.ref()) && start.equals(loan.floors().get(model.ref()));
  }
}
