package dev.grainline.run.internal.table;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.engine.Session;
import dev.grainline.ledger.Published;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Rows;
import dev.grainline.materialization.Timing;
import dev.grainline.materialization.internal.input.StoredTypes;
import dev.grainline.plan.Edit;
import dev.grainline.run.internal.publish.Destination;
import dev.grainline.run.internal.session.BuildContext;
import dev.grainline.sql.Column;
import dev.grainline.sql.SqlType;
import dev.grainline.sql.TableName;
import dev.grainline.time.IntervalSet;
import java.util.List;
import java.util.Optional;

/** Alters the table of a model whose history goes forward under a changed definition. */
public final class SchemaEvolution {
  private SchemaEvolution() {}

  /**
   * Takes on a changed definition and keeps the rows: columns are added and widened, never dropped.
   */
  public static void evolve(BuildContext build, Destination to, Rows shape) {
    ModelNode model = to.model();
    String known = build.state(model).published().orElseThrow().shape();
    alter(build, model, to.storage(), shape.columns(), known);
    if (model.quarantines()) {
      ModelTables.createRejects(build, to, shape);
      alter(build, model, to.rejects(), shape.columns(), known);
    }
    if (model.timing().form() == Timing.Form.CURRENT) {
      ModelTables.showCurrent(build.bench(), to.table());
    }
    build.bench().forgetColumns();
    Published published =
        Edit.published(model, to.table(), shape.columns().toString(), build.states());
    build
        .bench()
        .changing(
            model.ref(),
            known.equals(published.shape()) ? IntervalSet.EMPTY : IntervalSet.UNDATED,
            to.update(state -> state.with(published)));
  }

  /**
   * Widens the columns that are stored in one of the engine's own types, where the rows now come in
   * another: a {@code float} would round the doubles that are written to it.
   */
  public static void loosen(BuildContext build, Destination to, Rows shape) {
    Session session = build.bench().session();
    List<Column> present = session.columns(to.storage()).orElse(List.of());
    for (Column column : shape.columns()) {
      Column kept = Column.find(present, column.name()).orElse(column);
      Column both = StoredTypes.holding(session.dialect(), kept, column);
      if (!kept.isPlain() && kept.equals(column) && !both.stored().equals(kept.stored())) {
        session.widenColumn(to.storage(), both);
        if (to.model().quarantines()) {
          session.widenColumn(to.rejects(), both);
        }
        build.bench().forgetColumns();
      }
    }
  }

  private static void alter(
      BuildContext build, ModelNode model, TableName table, List<Column> columns, String known) {
    Session session = build.bench().session();
    List<Column> present = session.columns(table).orElseThrow();
    for (Column column : columns) {
      Optional<SqlType> type = Column.find(present, column.name()).map(Column::type);
      boolean isAsBefore =
          (", " + known.substring(1, known.length() - 1) + ", ").contains(", " + column + ", ");
      if (type.isEmpty()) {
        session.addColumn(table, column);
      } else if (!isAsBefore && !type.get().holds(column.type())) {
        if (!column.type().holds(type.get())) {
          throw GrainlineException.failed(
              model.declared().origin(),
              "the column \""
                  + column.name()
                  + "\" was "
                  + type.get()
                  + " and is now "
                  + column.type()
                  + ", so its history cannot be kept",
              "declare type: "
                  + type.get()
                  + " for it, give it a new name, or set on_change: rebuild");
        }
        session.widenColumn(table, column);
      }
    }
  }
}
