package dev.grainline.run.internal.publish;

import dev.grainline.check.Quarantine;
import dev.grainline.engine.Layout;
import dev.grainline.engine.TimeSql;
import dev.grainline.engine.Write;
import dev.grainline.engine.internal.Buckets;
import dev.grainline.ledger.NodeState;
import dev.grainline.ledger.Published;
import dev.grainline.ledger.States;
import dev.grainline.ledger.Update;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.RejectsNode;
import dev.grainline.materialization.Rows;
import dev.grainline.materialization.Timing;
import dev.grainline.materialization.Versions;
import dev.grainline.model.ModelKeys;
import dev.grainline.model.Ref;
import dev.grainline.project.Project;
import dev.grainline.run.internal.build.Scatter;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.TableName;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import dev.grainline.time.PartitionSize;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Where a model's rows are being written: its own table, or the one that will replace it.
 *
 * @param key the name under which the ledger knows that table
 */
public record Destination(ModelNode model, Ref key, TableName table) {
  public static Destination own(ModelNode model, Project project) {
    return new Destination(model, model.ref(), project.table(model));
  }

  public static Destination replacement(ModelNode model, Project project) {
    return new Destination(
        model, States.rebuildOf(model.ref()), States.rebuildOf(project.table(model)));
  }

  public boolean isReplacement() {
    return !key.equals(model.ref());
  }

  public TableName storage() {
    return Published.storage(table, model.timing().form());
  }

  public TableName rejects() {
    return table.withSuffix(RejectsNode.SUFFIX);
  }

  public static List<Column> rejectColumns(List<Column> columns) {
    return Stream.concat(columns.stream(), Stream.of(Quarantine.FAILED_TESTS)).toList();
  }

  /** What the model's readers would read of a relation that has the stored columns. */
  public String visible(String stored, List<Column> columns) {
    return model.timing().form() == Timing.Form.CURRENT
        ? Sql.subquery(Versions.current(stored, columns))
        : stored;
  }

  public Layout layout(Rows rows) {
    Timing timing = model.timing();
    List<Layout.Order> order =
        model.declared().get(ModelKeys.SORT_BY).stream().map(Layout.Order::parse).toList();
    order.forEach(each -> rows.require(each.column(), model.declared().at(ModelKeys.SORT_BY)));
    return new Layout(
        timing.calendar().map(unused -> slicedBy()),
        timing.size().orElse(PartitionSize.DAY),
        order,
        model.recipe().isGrid(),
        buckets(rows));
  }

  /** The stored rows that building a range replaces. */
  public Write.Scope scope(TimeSql time, List<Column> columns, Interval range) {
    Timing timing = model.timing();
    if (timing.calendar().isEmpty()) {
      return new Write.Whole();
    }
    return timing.keepsVersions()
        ? new Write.Slice(
            slicedBy(),
            // The first range also holds versions that ended before it, if it took any over.
            range.start().isAfter(timing.span().start())
                ? Versions.endsFrom(time, columns, range.start())
                : "TRUE",
            range.start().isAfter(timing.span().start()))
        : new Write.Slice(
            slicedBy(),
            time.within(TimeSql.dsColumn(timing.size().orElseThrow()), range),
            false,
            timing.calendar().get().partitionAt(range.start()).equals(range));
  }

  /** The same for some partitions, which need not be neighbours. */
  public Write.Scope scope(TimeSql time, List<Column> columns, IntervalSet times) {
    return times.intervals().size() == 1
        ? scope(time, columns, Scatter.around(times))
        : new Write.Slice(
            slicedBy(), Scatter.holds(time, model.calendar().orElseThrow(), times), false);
  }

  public Update update(UnaryOperator<NodeState> change) {
    return new Update(key, change);
  }

  private Optional<Buckets> buckets(Rows rows) {
    return model
        .declared()
        .find(ModelKeys.BUCKET_BY)
        .map(
            given ->
                new Buckets(
                    Column.names(
                        rows.require(
                            given.get(ModelKeys.BUCKET_COLUMNS),
                            given.at(ModelKeys.BUCKET_COLUMNS))),
                    given.get(ModelKeys.BUCKETS).intValue()));
  }

  private String slicedBy() {
    return model.timing().keepsVersions() ? Versions.VALID_TO : TimeSql.DS;
  }
}
